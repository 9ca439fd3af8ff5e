import { posix } from 'node:path';
import type { Exposure } from '../manifest.js';
import { badSetting, flagSetting, isMapping, listSetting, namesSetting, textSetting } from '../settings.js';
import { type Address, readAddress } from './address.js';

export type RefType = 'branch' | 'tag' | 'sha';

/** What gitfs and git_pillar remotes have in common. */
export interface Remote {
  /** Its `name`, or its place in the config. It is safe to show. */
  readonly name: string;
  readonly address: Address;
  /** Seconds between fetches. */
  readonly updateInterval: number;
  readonly base: string;
  readonly root: string;
  readonly mountpoint: string;
  readonly fallback?: string;
  readonly allSaltenvs?: string;
}

export interface SaltenvSettings {
  readonly ref?: string;
  readonly root?: string;
  readonly mountpoint?: string;
}

export interface GitfsRemote extends Remote {
  readonly saltenvs: ReadonlyMap<string, SaltenvSettings>;
  readonly exposure: Exposure;
  readonly refTypes: readonly RefType[];
  readonly disableSaltenvMapping: boolean;
}

export interface GitPillarRemote extends Remote {
  /** It may be `__env__`. */
  readonly branch: string;
  readonly env?: string;
}

/** The `base` of a remote given by its URL alone, as with `--git`. No ref can have this name. */
export const USUAL_BASE = 'master, or else HEAD';

const REF_TYPES: readonly RefType[] = ['branch', 'tag', 'sha'];
const AUTH = ['user', 'password', 'pubkey', 'privkey', 'passphrase', 'insecure_auth'];
const FETCHING = ['ssl_verify', 'refspecs', 'update_interval', 'proxy', 'depth', ...AUTH];
const SHARED = ['base', 'fallback', 'root', 'disable_saltenv_mapping', 'ref_types', ...FETCHING];
const GITFS = ['mountpoint', 'saltenv_whitelist', 'saltenv_blacklist'];

/** The parameters of a remote: those with a global `ROLE_NAME` form, and those without. */
const PARAMETERS = {
  gitfs: { global: [...SHARED, ...GITFS], own: ['name', 'all_saltenvs', 'saltenv'] },
  git_pillar: { global: [...SHARED, 'env'], own: ['name', 'all_saltenvs', 'mountpoint'] },
};

/** The parameters of one remote, over the global ones. Messages name its place, as its URL may be secret. */
class Parameters {
  readonly id: string;
  private readonly values = new Map<string, unknown>();

  constructor(
    role: keyof typeof PARAMETERS,
    readonly where: string,
    item: unknown,
    master: Record<string, unknown>,
  ) {
    const entries = isMapping(item) ? Object.entries(item) : [[item, []]];
    if (entries.length !== 1)
      throw badSetting(where, 'must be one URL, with its parameters indented below it');
    const [[id, parameters]] = entries;
    this.id = textSetting(where, id).trim();
    const { global, own } = PARAMETERS[role];
    for (const name of global) this.values.set(name, master[`${role}_${name}`]);
    for (const [name, value] of dictList(where, parameters)) {
      if (!global.includes(name) && !own.includes(name)) {
        const known = [...global, ...own].sort().join(', ');
        throw badSetting(where, `has the unknown parameter "${leadingWord(name)}" (known: ${known})`);
      }
      this.values.set(name, value);
    }
  }

  get<T>(name: string, read: (key: string, value: unknown) => T): T | undefined {
    const value = this.values.get(name);
    return value === undefined || value === null ? undefined : read(`${this.where}: ${name}`, value);
  }

  text(name: string): string | undefined {
    return this.get(name, textSetting) || undefined;
  }
}

export function readGitfsRemotes(
  master: Record<string, unknown>,
  baseDir: string,
  unhonoured: string[],
): GitfsRemote[] {
  const globalSaltenvs = readSaltenvs('gitfs_saltenv', master.gitfs_saltenv ?? []);
  return listSetting('gitfs_remotes', master.gitfs_remotes).map((item, index) => {
    const parameters = new Parameters('gitfs', `gitfs_remotes[${index}]`, item, master);
    const remote = readRemote(parameters, parameters.id, baseDir, unhonoured);
    const own = parameters.get('saltenv', readSaltenvs) ?? new Map<string, SaltenvSettings>();
    const saltenvs = new Map(globalSaltenvs);
    for (const [name, settings] of own) saltenvs.set(name, { ...saltenvs.get(name), ...settings });
    return {
      ...remote,
      // GitBase.init_remotes: only the remote's own ref for base replaces `base`.
      base: own.get('base')?.ref ?? remote.base,
      saltenvs,
      exposure: {
        whitelist: parameters.get('saltenv_whitelist', namesSetting) ?? [],
        blacklist: parameters.get('saltenv_blacklist', namesSetting) ?? [],
      },
      refTypes: parameters.get('ref_types', readRefTypes) ?? REF_TYPES,
      disableSaltenvMapping: parameters.get('disable_saltenv_mapping', flagSetting) ?? false,
    };
  });
}

export function readGitPillar(
  where: string,
  given: unknown,
  master: Record<string, unknown>,
  baseDir: string,
  unhonoured: string[],
): GitPillarRemote[] {
  const defaultBranch = textSetting('git_pillar_branch', master.git_pillar_branch ?? 'master');
  return listSetting(where, typeof given === 'string' ? [given] : given).map((item, index) => {
    const parameters = new Parameters('git_pillar', `${where}[${index}]`, item, master);
    const [, branch = defaultBranch, url = parameters.id] = /^(\S+)\s+(.+)$/.exec(parameters.id) ?? [];
    const remote = readRemote(parameters, url, baseDir, unhonoured);
    const env = parameters.text('env');
    if (branch === '__env__' && env && !remote.allSaltenvs) {
      throw badSetting(parameters.where, 'has both the branch __env__ and an env, which is not supported');
    }
    const refTypes = parameters.get('ref_types', readRefTypes) ?? REF_TYPES;
    if (String(refTypes) !== String(REF_TYPES) || parameters.get('disable_saltenv_mapping', flagSetting))
      throw badSetting(
        parameters.where,
        'has ref_types or disable_saltenv_mapping, which only gitfs supports',
      );
    return { ...remote, branch, env };
  });
}

function readRemote(parameters: Parameters, url: string, baseDir: string, unhonoured: string[]): Remote {
  const { where } = parameters;
  if (parameters.text('passphrase')) unhonoured.push(`${where}: passphrase (load the key into ssh-agent)`);
  if (parameters.get('refspecs', namesSetting)?.some((spec) => !/^\+?refs\/(heads|tags)\/\*:/.test(spec))) {
    throw badSetting(where, 'has refspecs that are not supported: only all branches and tags are fetched');
  }
  if (parameters.text('proxy')) unhonoured.push(`${where}: proxy (set it in git's own config)`);
  return {
    name: parameters.text('name') ?? where,
    address: readAddress(where, url, baseDir, {
      user: parameters.text('user'),
      password: parameters.text('password'),
      privkey: parameters.text('privkey'),
      insecureAuth: parameters.get('insecure_auth', readConsent) ?? false,
      sslVerify: parameters.get('ssl_verify', flagSetting) ?? true,
    }),
    updateInterval: parameters.get('update_interval', readInterval) ?? 60,
    base: parameters.text('base') ?? 'master',
    root: parameters.get('root', readFolder) ?? '',
    mountpoint: parameters.get('mountpoint', readFolder) ?? '',
    fallback: parameters.text('fallback'),
    allSaltenvs: parameters.text('all_saltenvs'),
  };
}

function readSaltenvs(key: string, value: unknown): Map<string, SaltenvSettings> {
  const saltenvs = new Map<string, SaltenvSettings>();
  for (const [saltenv, list] of dictList(key, value)) {
    const where = `${key}:${saltenv}`;
    const settings = dictList(where, list).map(([name, item]) => {
      if (name === 'ref') return [name, textSetting(`${where}:ref`, item)];
      if (name === 'root' || name === 'mountpoint') return [name, readFolder(`${where}:${name}`, item)];
      throw badSetting(where, `has the unknown parameter "${name}" (known: mountpoint, ref, root)`);
    });
    saltenvs.set(saltenv, Object.fromEntries(settings));
  }
  return saltenvs;
}

/** A name that is safe to show. A missing space after a colon can join a password to it. */
export function leadingWord(name: string): string {
  return name.split(/[^\w-]/)[0];
}

/** Salt's list of one-key dicts. */
function dictList(key: string, value: unknown): [string, unknown][] {
  return listSetting(key, isMapping(value) ? [value] : value).flatMap((item) => {
    if (!isMapping(item)) throw badSetting(key, 'must be a list of "name: value" items');
    return Object.entries(item);
  });
}

/** A relative path with no slash at either end, or nothing for the top. */
function readFolder(key: string, value: unknown): string {
  const path = textSetting(key, value).replace(/^salt:\/\//, '');
  if (path.split('/').includes('..')) throw badSetting(key, 'must not hold ".."');
  return posix.join('/', path, '/').slice(1, -1);
}

/** To Salt the text 'false' is true. That must not send a password in the clear. */
function readConsent(key: string, value: unknown): boolean {
  return typeof value === 'string' ? /^(true|yes|on|1)$/i.test(value) : flagSetting(key, value);
}

/** With 0, Salt fetches without a pause. */
function readInterval(key: string, value: unknown): number {
  const seconds = Number(textSetting(key, value));
  if (!(seconds >= 0 && Number.isFinite(seconds))) throw badSetting(key, 'must be a number of seconds');
  return seconds || 1;
}

function readRefTypes(key: string, value: unknown): RefType[] {
  return namesSetting(key, value).map((name) => {
    const type = REF_TYPES.find((known) => known === name.toLowerCase());
    if (!type) throw badSetting(key, `must hold only ${REF_TYPES.join(', ')}`);
    return type;
  });
}
