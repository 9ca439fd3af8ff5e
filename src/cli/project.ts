/** The project of the current folder, for one command. */
import { discoverConfig } from '../project/discover/layout.js';
import { notesOn, type OpenProject, openFolder } from '../project/open.js';
import type { Options } from './options.js';
import { note, Progress } from './terminal.js';

/** The launcher that started this process starts a render process from saved bytecode too. */
const PROGRAM = [process.argv[1], 'render-process'];

export function openHere(options: Options): Promise<OpenProject> {
  const folder = process.cwd();
  const config = discoverConfig(options, folder, process.env);
  notesOn(config).forEach(note);
  const progress = (label: string, total: number): Progress => new Progress(label, total);
  return openFolder(config, { folder, program: PROGRAM, isBrief: true, onNote: note, progress });
}
