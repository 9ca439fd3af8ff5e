/** The setting `python`: the interpreter that runs a tree's own Python. */
import { existsSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import { Fault } from '../base/fault.js';
import type { Launch } from '../bridge/interpreter.js';
import { Dict } from '../semantics/values/dict.js';
import type { Variables } from './read-settings.js';
import type { Settings } from './settings.js';

export interface PythonConfig {
  readonly launch: Launch;
  /** The master's `ext_pillar` and `master_tops`, whose arguments the tree's modules get. */
  readonly master: Dict;
}

/** What finds an interpreter and its libraries. The other variables may hold tokens and git credentials. */
const PASSED_VARIABLES = ['PATH', 'HOME', 'LD_LIBRARY_PATH', 'PYTHONHOME', 'PYTHONPATH', 'PYENV_VERSION'];

/** Nothing if it is off. A program's relative path starts at `baseDir`, and a bare name is looked for in PATH. */
export function readPythonConfig(
  settings: Settings,
  master: Dict,
  baseDir: string,
  env: Variables,
): PythonConfig | undefined {
  // A flag or a variable gives true and false as text.
  const given = settings.python;
  if (given === false || given === 'false') return undefined;
  const [program, ...args] = given === true || given === 'true' ? ['python3'] : [given].flat();
  if (!program) throw new Fault('bad_request', '"saltern.python" must name a program');
  const folders = program.includes('/') ? [baseDir] : (env.PATH?.split(delimiter) ?? []);
  const path = folders.map((folder) => resolve(folder, program)).find((candidate) => existsSync(candidate));
  if (!path)
    throw new Fault('bad_request', `the program that "saltern.python" names was not found: ${program}`);
  const sources = master.get('ext_pillar');
  return {
    launch: {
      command: [path, ...args],
      env: Object.fromEntries(PASSED_VARIABLES.map((name) => [name, env[name]])),
      memory: settings['limits.memory'],
    },
    master: Dict.of({
      // A git remote's credentials are no module's business.
      ext_pillar: Array.isArray(sources)
        ? sources.filter((entry) => !(entry instanceof Dict && entry.has('git')))
        : [],
      master_tops: master.get('master_tops'),
    }),
  };
}

/** Whether the tree's modules may honour this setting. A request that finds no module for it needs an answer. */
export function isLeftToPython(setting: string): boolean {
  return /^(master_tops$|ext_pillar\[\d+\]: )/.test(setting);
}
