/** The Saltfile, and the config of a master or a masterless minion that a repository keeps. */
import { posix } from 'node:path';
import { Fault } from '../../base/fault.js';
import { withIncludes } from '../../config/includes.js';
import { RENDER_KEYS } from '../../config/master.js';
import { Dict } from '../../semantics/values/dict.js';
import { textOf } from '../../semantics/values/types.js';
import type { Reason } from './discovery.js';
import { isAside, type Survey } from './survey.js';

const SALTFILE = 'Saltfile';
/** The commands whose sections of a Saltfile say where the tree is, and the config that each reads. */
const COMMANDS = [
  ['salt-ssh', 'master'],
  ['salt-call', 'minion'],
  ['salt', 'master'],
  ['salt-run', 'master'],
] as const;
/** Also `vagrant-minion`, `master.conf` and `master.example`. */
const CONFIG_NAME = /^(?:\w+[-_.])?(master|minion)(?:\.(?:conf|cfg|ya?ml|in|example|sample|dist))?$/;
const CONFIG_FOLDER = /(?:^|\/)(master|minion)\.d$/;
const ROOT_KEYS = ['file_roots', 'pillar_roots'];
const OTHER_KEYS = ['ext_pillar', 'gitfs_remotes', 'roster_file', 'roster_defaults', 'ssh_minion_opts'];
const MOST_CONFIGS = 8;

type Kind = 'master' | 'minion';

export interface SaltConfig {
  /** With its includes, and the Saltfile's options laid over it. */
  readonly keys: Dict;
  /** Whether a master reads it, so that only some of it reaches the states. salt-ssh uses all of it. */
  readonly isMasters: boolean;
  /** Whether the Saltfile leads to it. */
  readonly isNamed: boolean;
  /** Whether the Saltfile gives it to salt-ssh. */
  readonly isSsh: boolean;
  /** Its folder. */
  readonly folder: string;
  /** Why `key` has its value. */
  reasonFor(key: string): Reason;
}

interface Candidate {
  readonly file: string;
  readonly kind: Kind;
  /** The section of the Saltfile that leads to it. */
  readonly command?: string;
  readonly options?: Dict;
}

/** The likeliest first. With `isFormula`, only what a Saltfile names: any other config is a file that it manages. */
export function findSaltConfigs(survey: Survey, isFormula: boolean): SaltConfig[] {
  const named = namedConfigs(survey).flatMap((candidate) => readConfig(survey, candidate) ?? []);
  const hasRoots = ({ keys }: SaltConfig): boolean => keys.has('file_roots');
  if (isFormula || named.some(hasRoots))
    return [...named.filter(hasRoots), ...named.filter((one) => !hasRoots(one))];
  const found = otherConfigs(survey).flatMap((candidate) => readConfig(survey, candidate) ?? []);
  return [...found.filter(hasRoots), ...named, ...found.filter((one) => !hasRoots(one))];
}

function namedConfigs(survey: Survey): Candidate[] {
  const saltfile = survey.mapping(SALTFILE);
  return COMMANDS.flatMap(([command, kind]) => {
    const options = saltfile?.get(command);
    if (!(options instanceof Dict)) return [];
    const folder = survey.relative(textOf(options.get('config_dir')) ?? '.');
    if (survey.holds(folder)) return { file: posix.join(folder, kind), kind, command, options };
    survey.leaveOut(`the config_dir of ${command}`, {
      sign: 'saltfile',
      text: 'it lies outside the checkout',
      file: SALTFILE,
    });
    return { file: kind, kind, command, options };
  });
}

function otherConfigs(survey: Survey): Candidate[] {
  const folders = survey.folders().filter((folder) => !isAside(folder.replace(/^bootstrap[^/]*/, 'etc')));
  const kinds = new Map<string, Kind>();
  for (const folder of folders) {
    const owner = CONFIG_FOLDER.exec(folder)?.[1];
    if (owner) kinds.set(folder.slice(0, -'.d'.length), owner as Kind);
    for (const name of owner ? [] : survey.filesIn(folder)) {
      const kind = CONFIG_NAME.exec(name)?.[1];
      if (kind) kinds.set(posix.join(folder, name), kind as Kind);
    }
  }
  const all = [...kinds].map(([file, kind]) => ({ file, kind }));
  return all.sort((a, b) => a.kind.localeCompare(b.kind)).slice(0, MOST_CONFIGS);
}

/** Nothing if it has no key that bears on a render. */
function readConfig(survey: Survey, candidate: Candidate): SaltConfig | undefined {
  const { file, kind, command, options = new Dict() } = candidate;
  const own = command
    ? survey.attempt(file, () => withAllIncludes(survey, candidate))
    : ifPlain(survey, candidate);
  const overrides = optionsOfSaltfile(options);
  const keys = (own ?? new Dict()).update(overrides);
  const bears = (key: unknown): boolean =>
    typeof key === 'string' && (RENDER_KEYS.has(key) || ROOT_KEYS.includes(key) || OTHER_KEYS.includes(key));
  if (!keys.keys().some(bears) && command !== 'salt-ssh') return undefined;
  const source = survey.isFile(file) ? file : `${file}.d`;
  return {
    keys,
    isMasters: kind === 'master' && command !== 'salt-ssh',
    isNamed: command !== undefined,
    isSsh: command === 'salt-ssh',
    folder: posix.dirname(file),
    reasonFor: (key) =>
      overrides.has(key)
        ? { sign: 'saltfile', text: `${SALTFILE} gives it to ${command}`, file: SALTFILE }
        : { sign: 'salt_config', text: `${source} sets ${key}`, file: source },
  };
}

/** A file that only has a config's name may be a script or a template, which is no news. */
function ifPlain(survey: Survey, candidate: Candidate): Dict | undefined {
  if (/\{[{%]/.test(survey.text(candidate.file).replace(/^\s*#.*/gm, ''))) return undefined;
  try {
    return withAllIncludes(survey, candidate);
  } catch (error) {
    if (error instanceof Fault) return undefined;
    throw error;
  }
}

/** Fails with a Fault if a file cannot be read. */
function withAllIncludes(survey: Survey, { file, kind }: Candidate): Dict {
  const isOut = (path: string): boolean => {
    if (survey.holds(path)) return false;
    survey.leaveOut(`an include of ${file}`, {
      sign: 'salt_config',
      text: 'it lies outside the checkout',
      file,
    });
    return true;
  };
  const own = Dict.of({ default_include: `${kind}.d/*.conf` }).update(survey.config(file));
  return withIncludes(own, survey.absolute(file), (path) => !isOut(path));
}

/** The options of the command line that stand for a key of the config. */
function optionsOfSaltfile(options: Dict): Dict {
  const inBase = (key: string): Dict | undefined => {
    const folder = options.get(key);
    return folder ? Dict.of({ base: Array.isArray(folder) ? folder : [folder] }) : undefined;
  };
  return Dict.of({
    file_roots: inBase('file_root'),
    pillar_roots: inBase('pillar_root'),
    roster_file: options.get('roster_file'),
    extra_filerefs: options.get('extra_filerefs'),
  });
}
