/** Settings from flags, variables and a Salt master's config file. Every failure is a `bad_request` Fault. */

import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Fault } from '../base/fault.js';
import type { Limits } from '../base/limits.js';
import { type RootsConfig, readRootsConfig } from '../roots/config.js';
import { readExtensionFolders } from '../roots/extension-folders.js';
import { USUAL_BASE } from '../roots/git/config.js';
import { follow } from '../salt/data/traverse.js';
import { Dict } from '../semantics/values/dict.js';
import type { Value } from '../semantics/values/object.js';
import { fromPlain, toPlain } from '../semantics/values/plain.js';
import { readAnswers } from './answers.js';
import { loadDocument } from './document.js';
import { includedFiles, readConfigFile, withIncludes } from './includes.js';
import { minionsConfig } from './inventory.js';
import { findKeyFolder } from './key-folder.js';
import {
  masterTopsOf,
  RENDER_KEYS,
  ROOTS_KEY,
  refuseUnfollowed,
  shapeOfRootsKey,
  unhonouredKeys,
} from './master.js';
import { readAsSalt, readRootsAsSalt } from './master-values.js';
import { isLeftToPython, type PythonConfig, readPythonConfig } from './python.js';
import {
  misplacedSettings,
  readSettings,
  readText,
  type SettingFlags,
  type Variables,
} from './read-settings.js';
import { addMasterDefaults, masterOptsOf, otherReading, sentToMinions } from './role.js';
import { refuseSdb } from './sdb.js';
import type { Settings } from './settings.js';
import { type Found, Trust } from './trust.js';

export interface Flags {
  readonly config?: string;
  /** A config that is read as a master's. */
  readonly master?: string;
  /** Each is `[ENV=]DIR`. */
  readonly root?: readonly string[];
  readonly pillarRoot?: readonly string[];
  readonly git?: readonly string[];
  readonly python?: string;
  readonly mask?: string;
  readonly settings?: SettingFlags;
}

export interface Config {
  readonly settings: Settings;
  readonly roots: RootsConfig;
  /** What becomes `Site.opts`. */
  readonly opts: Dict;
  /** What becomes `Site.masterOpts`. */
  readonly masterOpts?: Dict;
  /** What the operator should know at start, besides the settings that are not honoured. */
  readonly notes: readonly string[];
  readonly answers: Dict[];
  readonly limits: Limits;
  /** Absent while the tree's own Python is off. */
  readonly python?: PythonConfig;
  /** True if no root was given. A server then serves the bundled examples, and a command looks for roots. */
  readonly examples: boolean;
  /** The config file's absolute path, if there is one. */
  readonly file?: string;
}

const EXAMPLES = fileURLToPath(new URL('../../examples/saltern.yaml', import.meta.url));

/** A command also gives what it `found`, which is not trusted. A server finds nothing. */
export function loadConfig(flags: Flags = {}, env: Variables = process.env, found?: Found): Config {
  const { file, master, isMaster, trust } = readChosenFile(flags, env, found);
  const baseDir = file === undefined ? resolve(found?.folder ?? '.') : dirname(resolve(file));
  const settingFlags = { ...flags.settings, python: flags.python, mask: flags.mask };
  const settings = readSettings(master.get('saltern') ?? null, baseDir, env, settingFlags, trust);
  const misplaced = misplacedSettings(master);
  const unread = isMaster ? undefined : file;
  if (found?.keys) master.update(found.keys);
  if (found?.keys?.has('file_roots')) useBackend(master, 'roots');
  trust?.admitKeys(master);
  applyVariables(master, env);
  const misread = readRootsAsSalt(master, isMaster);
  // This machine's own /srv/pillar is no part of a checkout.
  if (found?.role && !master.has('pillar_roots')) master.set('pillar_roots', new Dict());
  if (isMaster) addMasterDefaults(master);
  if (isMaster) refuseUnfollowed(master);
  applyRootFlags(master, flags, env);
  refuseSdb(master);
  misread.push(...readAsSalt(master));
  const notes = unread === undefined || settings.role ? [] : otherReading(master, unread);
  const keyFolder = findKeyFolder(master, baseDir, file, notes);
  const examples = ['file_roots', 'gitfs_remotes'].every((key) => (master.get(key) ?? null) === null);
  if (examples && !found) addExamples(master);
  const roots = readRootsConfig(
    toPlain(master) as Record<string, unknown>,
    baseDir,
    master.get('ext_pillar'),
  );
  const python = readPythonConfig(settings, master, flags.python || env.SALTERN_PYTHON ? '.' : baseDir, env);
  const unhonoured = [...roots.unhonoured, ...unhonouredKeys(master, unread), ...misplaced];
  const config: Config = {
    settings,
    roots: {
      ...roots,
      keyFolder,
      extensions: python && readExtensionFolders(toPlain(master) as Record<string, unknown>, baseDir),
      minions: minionsConfig(settings),
      unhonoured: python ? unhonoured.filter((key) => !isLeftToPython(key)) : unhonoured,
    },
    python,
    opts: renderOpts(master, settings, isMaster),
    masterOpts: isMaster ? masterOptsOf(master) : undefined,
    notes: [...misread, ...notes],
    answers: readAnswers(answersOf(master, settings, env)),
    limits: {
      steps: settings['limits.steps'],
      time: settings['limits.time'],
      output: settings['limits.output'],
      recursion: settings['limits.recursion'],
      nesting: settings['limits.nesting'],
      aliases: settings['limits.aliases'],
    },
    examples,
    file: file && resolve(file),
  };
  return trust?.admit(config) ?? config;
}

interface ChosenFile {
  readonly file?: string;
  readonly master: Dict;
  readonly isMaster: boolean;
  readonly trust?: Trust;
}

/** The config file's content, with its includes if it is a master's. A flag wins over both variables. */
function readChosenFile(flags: Flags, env: Variables, found: Found | undefined): ChosenFile {
  const byFlag = flags.master !== undefined || flags.config !== undefined;
  const named = byFlag
    ? flags
    : { master: env.SALTERN_MASTER || undefined, config: env.SALTERN_CONFIG || undefined };
  if (named.master !== undefined && named.config !== undefined)
    throw new Fault('bad_request', 'give --master or --config, not both');
  const namedFile = named.master ?? named.config;
  const file = namedFile ?? found?.file;
  const trust = found && new Trust(found, file, namedFile !== undefined, namedKeys(flags, env));
  if (file !== undefined) trust?.admitFile(file, 'the config');
  const own = file === undefined ? new Dict() : readConfigFile(file);
  const isMaster =
    named.master !== undefined ||
    (env.SALTERN_ROLE || follow(own, ['saltern', 'role']) || found?.role) === 'master';
  if (file === undefined) return { master: own, isMaster, trust };
  const admit = (path: string): void => trust?.admitFile(path, 'an include of the config');
  // A minion's includes are not read, but they are looked for.
  if (!isMaster && namedFile === undefined) includedFiles(own, file, admit);
  return { file, isMaster, trust, master: isMaster ? withIncludes(own, file, admit) : own };
}

/** The master's keys that flags and variables give. */
function namedKeys(flags: Flags, env: Variables): Dict {
  const keys = new Dict();
  applyVariables(keys, env);
  applyRootFlags(keys, flags, env);
  return keys;
}

/** A list is taken as it was written, since `settings` has lost `1.0` and the order of keys. */
function answersOf(master: Dict, { answers }: Settings, env: Variables): Value {
  if (typeof answers === 'string') return answers;
  if (env.SALTERN_ANSWERS) return loadDocument(env.SALTERN_ANSWERS, 'SALTERN_ANSWERS');
  return follow(master, ['saltern', 'answers']) ?? null;
}

function applyVariables(master: Dict, env: Variables): void {
  for (const [name, text] of Object.entries(env)) {
    if (!text || !name.startsWith('SALTERN_')) continue;
    const key = name.slice('SALTERN_'.length).toLowerCase();
    const shape = RENDER_KEYS.get(key) ?? (ROOTS_KEY.test(key) ? shapeOfRootsKey(key) : undefined);
    if (shape) master.set(key, readText(text, shape, name));
  }
}

function applyRootFlags(master: Dict, flags: Flags, env: Variables): void {
  const listed = (flag?: readonly string[], variable?: string): readonly string[] =>
    flag?.length ? flag : (variable?.split(',').filter(Boolean) ?? []);
  const roots = listed(flags.root, env.SALTERN_ROOT);
  const pillarRoots = listed(flags.pillarRoot, env.SALTERN_PILLAR_ROOT);
  const remotes = listed(flags.git, env.SALTERN_GIT).map((url) => (existsSync(url) ? resolve(url) : url));
  if (roots.length > 0) useBackend(master.set('file_roots', volumes(roots)), 'roots');
  if (pillarRoots.length > 0) master.set('pillar_roots', volumes(pillarRoots));
  if (remotes.length > 0) useBackend(master.set('gitfs_remotes', remotes), 'gitfs');
  if (remotes.length > 0 && !master.has('gitfs_base')) master.set('gitfs_base', USUAL_BASE);
}

/** A root given by flag is served even if the file's `fileserver_backend` leaves its kind out. */
function useBackend(master: Dict, name: string): void {
  const backends = master.get('fileserver_backend');
  if (Array.isArray(backends)) backends.push(name);
  else if (typeof backends === 'string') master.set('fileserver_backend', `${backends},${name}`);
}

function volumes(given: readonly string[]): Dict {
  const folders = new Dict();
  for (const text of given) {
    const [, saltenv = 'base', folder = text] =
      /^([^=.][^=]*)=(.+)$/.exec(existsSync(text) ? '' : text) ?? [];
    folders.set(saltenv, [...((folders.get(saltenv) ?? []) as Value[]), resolve(folder)]);
  }
  return folders;
}

function addExamples(master: Dict): void {
  const { fileRoots, pillarRoots } = readRootsConfig(
    toPlain(readConfigFile(EXAMPLES)) as Record<string, unknown>,
    dirname(EXAMPLES),
  );
  master.set('file_roots', fromPlain(Object.fromEntries(fileRoots)));
  if (master.has('pillar_roots') || master.has('ext_pillar')) return;
  master.set('pillar_roots', fromPlain(Object.fromEntries(pillarRoots)));
}

function renderOpts(master: Dict, settings: Settings, isMaster: boolean): Dict {
  const honoured = new Dict();
  for (const key of RENDER_KEYS.keys()) {
    const value = master.get(key) ?? null;
    if (value !== null) honoured.set(key, value);
  }
  const opts = isMaster ? sentToMinions(master) : honoured;
  const tops = masterTopsOf(master);
  if (tops.length > 0) opts.set('saltern_master_tops', tops);
  if (settings.modules.length > 0) opts.set('saltern_modules', [...settings.modules]);
  if (settings['check.rendered_by'] === 'saltern') opts.set('saltern_renders', true);
  const ignore = settings['check.ignore'];
  return ignore.length > 0 ? opts.set('saltern_check_ignore', fromPlain(ignore)) : opts;
}
