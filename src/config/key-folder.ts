import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { textSetting } from '../roots/settings.js';
import { expandGlob } from '../roots/volumes/patterns.js';
import type { Dict } from '../semantics/values/dict.js';

/**
 * `gpg_keydir`, or else `gpgkeys` beside the config `file`, if it has a secret key. Many repositories keep a
 * folder of that name with the public keys alone, and gpg would write into it. `notes` hears of one that is no use.
 */
export function findKeyFolder(
  master: Dict,
  baseDir: string,
  file: string | undefined,
  notes: string[],
): string | undefined {
  const given = master.get('gpg_keydir') || undefined;
  if (given === undefined && file === undefined) return undefined;
  const folder = resolve(baseDir, textSetting('gpg_keydir', given ?? 'gpgkeys'));
  const hasKey = expandGlob(join(folder, 'private-keys-v1.d', '*.key')).length > 0;
  if (hasKey || existsSync(join(folder, 'secring.gpg'))) return folder;
  if (given !== undefined)
    notes.push('gpg_keydir has no secret key that can be read, so each ciphertext needs an answer');
  return undefined;
}
