/** The project of the current folder, for one command. */
import type { OpenProject } from '../project/open.js';
import { BRIEF_FLAGS, RenderProcess } from '../service/pool/render-process.js';
import type { Options } from './options.js';

/** The launcher that started this process starts a render process from saved bytecode too. */
const PROGRAM = [process.argv[1], 'render-process'];

export interface Opening {
  /** Whether it follows the files until it is interrupted. */
  readonly isLasting?: boolean;
  readonly comparesFiles?: boolean;
  readonly env?: NodeJS.ProcessEnv;
  /** Whether it prints no notes. */
  readonly isQuiet?: boolean;
}

export async function openHere(
  options: Options,
  { comparesFiles, isLasting, env = process.env, isQuiet }: Opening = {},
): Promise<OpenProject> {
  // The command will wait for this process, so it starts before all else is even loaded.
  const first = isLasting ? undefined : new RenderProcess([...BRIEF_FLAGS, ...PROGRAM]);
  try {
    const [{ discoverConfig }, { notesOn, openFolder }, { note, Progress }] = await Promise.all([
      import('../project/discover/layout.js'),
      import('../project/open.js'),
      import('./terminal.js'),
    ]);
    const folder = process.cwd();
    const config = discoverConfig(options, folder, env);
    const onNote = isQuiet ? () => {} : note;
    notesOn(config).forEach(onNote);
    return await openFolder(config, {
      folder,
      program: PROGRAM,
      first,
      isBrief: !isLasting,
      comparesFiles,
      onNote,
      progress: (label, total) => new Progress(label, total),
    });
  } catch (error) {
    first?.kill();
    throw error;
  }
}
