/** Notices changes on disk: of the files in the roots, and of those that say where the roots are. */
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { Fault } from '../../base/fault.js';
import { ownFiles } from '../../config/own-files.js';
import { setupOf } from '../../service/setup.js';
import { type FoundConfig, OWN_CONFIG } from '../discover/layout.js';
import type { Project } from '../project.js';

/** These may lie outside the roots. */
const TELLING = [OWN_CONFIG, 'kitchen.yml', '.kitchen.yml'];

/** Tells one state of the disk from another. It is cheap, since the roots walk their folders by themselves. */
export function stampOf(folder: string, project: Project | undefined): string {
  const paths = [
    ...TELLING.map((name) => join(folder, name)),
    ...(project ? configFiles(project.config) : []),
  ];
  const stamps = paths.map((path) => {
    try {
      const { mtimeMs, size } = statSync(path);
      return [mtimeMs, size];
    } catch {
      return undefined;
    }
  });
  return JSON.stringify([project?.roots.status().revision, stamps]);
}

const found = new WeakMap<FoundConfig, readonly string[]>();

function configFiles(config: FoundConfig): readonly string[] {
  if (!found.has(config)) {
    const roster = config.layout?.roster?.value;
    found.set(config, [...ownFiles(config).map(({ path }) => path), ...(roster ? [roster] : [])]);
  }
  return found.get(config) ?? [];
}

/** Whether a project that was opened with one would do for the other. */
export function isSameConfig(a: FoundConfig, b: FoundConfig): boolean {
  const platforms = ({ layout }: FoundConfig): unknown => layout?.systems?.map(({ value }) => value);
  const essence = (config: FoundConfig): unknown => [
    // `admit` is a new function each time.
    { ...config.roots, minions: { ...config.roots.minions, admit: undefined } },
    config.settings,
    setupOf(config),
    platforms(config),
  ];
  return isDeepStrictEqual(essence(a), essence(b));
}

/** Makes the roots look at the disk now. Those with a git remote do so within two seconds, and are spared a fetch. */
export async function lookAgain({ roots, config }: Project): Promise<void> {
  const { gitfsRemotes, extPillar } = config.roots;
  const hasRemotes = gitfsRemotes.length > 0 || extPillar.some(({ remotes }) => remotes.length > 0);
  await (hasRemotes ? roots.current() : roots.refresh()).catch(unlessFault);
}

/** The roots walk their folders each second only while they are asked for. */
export async function keepLooking({ roots }: Project): Promise<void> {
  await roots.current().catch(unlessFault);
}

/** The next check meets the same fault, and reports it. */
function unlessFault(error: unknown): void {
  if (!(error instanceof Fault)) throw error;
}
