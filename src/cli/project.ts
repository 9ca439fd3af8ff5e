/** The project of the current folder, for one command. */
import type { OpenProject } from '../project/open.js';
import { PROGRAM, takeFirstProcess } from './first-process.js';
import type { Options } from './options.js';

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
  const first = takeFirstProcess();
  // One that lasts needs other flags.
  if (isLasting) first?.child.kill('SIGKILL');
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
      first: isLasting ? undefined : first,
      isBrief: !isLasting,
      comparesFiles,
      onNote,
      progress: (label, total) => new Progress(label, total),
    });
  } catch (error) {
    first?.child.kill('SIGKILL');
    throw error;
  }
}
