/** The client's settings. */
import { MASK_LEVELS } from '../base/mask-level.js';
import type { Settings } from './protocol.js';
import type { Server } from './server.js';

/** Those that are left out stay as they are. */
export function applySettings(server: Server, given: Settings | null | undefined): void {
  if (!given) return;
  const { sitting, settings: before, connection } = server;
  const settings = { ...before, ...given };
  server.settings = settings;
  // The user may have chosen another minion since, which an unrelated change must not undo.
  if (settings.minion !== before.minion) sitting.minion = settings.minion || undefined;
  const mask = MASK_LEVELS.find((level) => level === (settings.mask ?? 'secrets'));
  if (!mask) connection.console.warn(`the setting mask must be one of ${MASK_LEVELS.join(', ')}`);
  // A slip must not show more than was meant.
  const level = mask ?? 'all';
  if (level !== sitting.mask) {
    sitting.mask = level;
    server.checking?.changed();
  }
  server.events.emit('preferred');
}

/** As the flag `--python` has it. */
export function pythonOf(settings: Settings | null | undefined): string | undefined {
  const python = settings?.python;
  return typeof python === 'boolean' || (typeof python === 'string' && python !== '')
    ? String(python)
    : undefined;
}
