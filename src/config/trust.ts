/**
 * What a config may set if it was found in a checkout, and not named by the operator. Each table here lists what is
 * allowed, so a setting or a key that nobody has thought about is refused. Every failure is a `bad_request` Fault.
 */
import { basename, isAbsolute } from 'node:path';
import { Fault } from '../base/fault.js';
import type { RootsConfig, VolumeRoots } from '../roots/config.js';
import { leadingWord, type Remote } from '../roots/git/config.js';
import { foldersOf, placesOf } from '../roots/volumes/folders.js';
import type { Dict } from '../semantics/values/dict.js';
import type { Checkout } from './checkout.js';
import type { Config } from './load.js';
import { ROOTS_KEY } from './master.js';
import { SETTINGS, type Settings, variableOf } from './settings.js';

/** What a command found for itself. */
export interface Found {
  /** Where it looked. */
  readonly folder: string;
  readonly checkout: Checkout;
  /** The config to read, unless one is named. */
  readonly file?: string;
  /** A master's keys that were worked out from the checkout, with absolute paths. They are laid over the config. */
  readonly keys?: Dict;
  /** Whether `keys` are a master's, and there is no config to say otherwise. */
  readonly role?: 'master';
  /** Whether the command's options bring a pillar, answers or minions that are not the checkout's. */
  readonly hasOperatorsData?: boolean;
}

/**
 * - `free`: it is only data for a render.
 * - `inside`: if it is a path, the checkout must hold it.
 * - `lower`: a limit, which may not be raised.
 * - `capped`: as `lower`, but its default depends on the machine, so that a higher value only has no effect.
 * - `ignored`: only a server has a use for it, and a server's config is always named.
 * - `off`: it keeps its default, with a note.
 * - `own_pillar`: as `off`, where the pillar may be the operator's.
 */
type Rule = 'free' | 'inside' | 'lower' | 'capped' | 'ignored' | 'off' | 'own_pillar' | 'refused';

const SETTING_RULES: Record<keyof Settings, Rule> = {
  role: 'free',
  host: 'ignored',
  port: 'ignored',
  log_level: 'ignored',
  workers: 'capped',
  queue: 'ignored',
  drain_time: 'ignored',
  cache_dir: 'refused',
  cache_size: 'ignored',
  file_cache_size: 'lower',
  tokens: 'ignored',
  tokens_file: 'inside',
  minions: 'inside',
  webhook_secret: 'ignored',
  allow_unauthenticated: 'ignored',
  allowed_hosts: 'ignored',
  'tls.cert': 'inside',
  'tls.key': 'inside',
  modules: 'free',
  answers: 'inside',
  profile: 'free',
  private_files: 'free',
  private_pillar: 'free',
  python: 'off',
  mask: 'own_pillar',
  secrets: 'free',
  'check.rendered_by': 'free',
  'check.ignore': 'free',
  'limits.body': 'ignored',
  'limits.fleet_body': 'lower',
  'limits.in_flight': 'ignored',
  'limits.file': 'lower',
  'limits.memory': 'lower',
  'limits.time': 'lower',
  'limits.steps': 'lower',
  'limits.output': 'lower',
  'limits.recursion': 'lower',
  'limits.nesting': 'lower',
  'limits.aliases': 'lower',
};

/** The keys of `ROOTS_KEY` that are allowed. `admitRoots` then looks at the folders that they name. */
const HARMLESS_KEY = /^(file_roots|pillar_roots|ext_pillar|(file_ignore|fileserver)_\w+)$/;

/** The keys by which the operator gives a pillar, or the means to decrypt one. */
const PILLAR_KEYS = ['pillar_roots', 'ext_pillar', 'gpg_keydir'];

const FLAG_OF_ROOTS: Readonly<Record<string, string>> = {
  file_roots: '--root',
  pillar_roots: '--pillar-root',
};

/** The parts of a Config that are only data, or are made of settings. The compiler asks for a check of any new one. */
type NeedsNoCheck =
  | (
      | 'settings'
      | 'roots'
      | 'opts'
      | 'masterOpts'
      | 'notes'
      | 'answers'
      | 'limits'
      | 'python'
      | 'examples'
      | 'file'
    )
  | ('backends' | 'ignoreRegex' | 'ignoreGlob' | 'symlinks' | 'gitPillarIncludes' | 'unhonoured' | 'minions');

/** The gate through which all that was found becomes a Config. */
export class Trust {
  private readonly notes: string[] = [];
  private readonly forOwnPillar: (keyof Settings)[] = [];
  private readonly checkout: Checkout;
  /** Whether the config file was found. */
  private readonly isFound: boolean;

  /** `file` is the config that is read. `named` has the master's keys that flags and variables give. */
  constructor(
    private readonly found: Found,
    private readonly file: string | undefined,
    isNamed: boolean,
    private readonly named: Dict,
  ) {
    this.isFound = file !== undefined && !isNamed;
    this.checkout = file !== undefined && isNamed ? found.checkout.withNamedConfig(file) : found.checkout;
  }

  /** For the config itself, and each file or pattern that it includes. */
  admitFile(path: string, what: string): void {
    if (this.isFound) this.checkout.require(path, what, this.remedy());
  }

  /** The value that a setting gets, where the config gives it `value`. */
  admitSetting(key: keyof Settings, value: unknown): unknown {
    const { fallback } = SETTINGS[key];
    if (!this.isFound || value === fallback) return value;
    const what = `"saltern.${key}"`;
    const remedy = this.remedy(variableOf(key));
    switch (SETTING_RULES[key]) {
      case 'free':
        return value;
      case 'inside':
        if (typeof value === 'string') this.checkout.require(value, what, remedy);
        return value;
      case 'lower':
        if ((value as number) > (fallback as number))
          throw refusal(`raise ${what} above ${fallback}`, remedy);
        return value;
      case 'capped':
        return Math.min(value as number, fallback as number);
      case 'ignored':
        return fallback;
      case 'own_pillar':
        this.forOwnPillar.push(key);
        return value;
      case 'off':
        this.notes.push(`${what} stays off in a config that was only found: ${this.remedy(`--${key}`)}`);
        return fallback;
      default:
        throw refusal(`set ${what}`, remedy);
    }
  }

  /** For the path that a setting ends up with, whoever gave it. */
  admitPath(key: keyof Settings, path: string): void {
    if (SETTING_RULES[key] === 'inside') this.checkout.refuseLinkOut(path);
  }

  /** Call it before flags and variables are laid over `master`. Keys that we never act on are only data. */
  admitKeys(master: Dict): void {
    const refused = master.entries().flatMap(([key, value]) => {
      if (typeof key !== 'string' || !ROOTS_KEY.test(key) || HARMLESS_KEY.test(key)) return [];
      const isEmpty = value === null || (Array.isArray(value) && value.length === 0);
      return isEmpty || this.isNamed(key) ? [] : [leadingWord(key)];
    });
    if (refused.length > 0) throw refusal(`set ${refused.join(', ')}`, this.remedy());
  }

  /** The last step. It looks at all that would be mounted, by whatever key, default or pattern that came. */
  admit(config: Config): Config {
    this.admitRoots(config.roots);
    const withdrawn = this.forOwnPillar.filter(() => this.isOperatorsPillar(config.roots));
    const notes = withdrawn.map(
      (key) => `"saltern.${key}" does not hold for a pillar from elsewhere: ${this.remedy(`--${key}`)}`,
    );
    const defaults = Object.fromEntries(withdrawn.map((key) => [key, SETTINGS[key].fallback]));
    return {
      ...config,
      settings: { ...config.settings, ...defaults },
      notes: [...this.notes, ...notes, ...config.notes],
    };
  }

  /** A submodule or a second clone inside the checkout may be closed to the stranger too. */
  private isOperatorsPillar({ pillarRoots, extPillar }: RootsConfig): boolean {
    if (this.found.hasOperatorsData || PILLAR_KEYS.some((key) => this.named.has(key))) return true;
    const sets = [pillarRoots, ...extPillar.flatMap(({ folders }) => folders.map(({ roots }) => roots))];
    return sets.flatMap(foldersOf).some((folder) => this.checkout.isInOtherRepository(folder));
  }

  private admitRoots(roots: RootsConfig): void {
    const checks: Record<Exclude<keyof Config | keyof RootsConfig, NeedsNoCheck>, () => void> = {
      fileRoots: () => this.admitFolders('file_roots', roots.fileRoots),
      pillarRoots: () => this.admitFolders('pillar_roots', roots.pillarRoots),
      extensions: () => {
        for (const [key, folders] of roots.extensions ?? [])
          this.admitFolders(key, new Map([[key, folders]]));
      },
      gitfsRemotes: () => this.admitRemotes('gitfs_remotes', roots.gitfsRemotes),
      extPillar: () => {
        for (const { remotes, folders } of roots.extPillar) {
          this.admitRemotes('ext_pillar', remotes);
          for (const folder of folders) this.admitFolders('ext_pillar', folder.roots);
        }
      },
      // Not even inside the checkout, since a gpg.conf there can name a program.
      keyFolder: () => {
        if (roots.keyFolder && !this.isNamed('gpg_keydir'))
          throw refusal('use the keys in gpgkeys', this.remedy());
      },
    };
    for (const check of Object.values(checks)) check();
  }

  private admitFolders(key: string, roots: VolumeRoots): void {
    const isWorkedOut = this.found.keys?.has(key);
    const remedy = isWorkedOut
      ? `if you trust it, name it with ${FLAG_OF_ROOTS[key] ?? '--config'}`
      : this.remedy();
    for (const place of placesOf(roots)) {
      if (this.isNamed(key)) this.checkout.refuseLinkOut(place);
      else this.checkout.require(place, `a folder of ${key}`, remedy);
    }
  }

  private admitRemotes(key: string, remotes: readonly Remote[]): void {
    for (const { address } of remotes) {
      if (!this.isNamed(key)) throw refusal(`name a git remote in ${key}`, this.remedy());
      if (isAbsolute(address.url)) this.checkout.refuseLinkOut(address.url);
    }
  }

  private isNamed(key: string): boolean {
    return this.named.has(key) || !(this.isFound || this.found.keys?.has(key));
  }

  private remedy(other?: string): string {
    const naming = `pass --config ${basename(this.file ?? 'FILE')}`;
    return `if you trust this checkout, ${naming}${other ? `, or give ${other}` : ''}`;
  }
}

function refusal(what: string, remedy: string): Fault {
  return new Fault('bad_request', `a config that was only found may not ${what}: ${remedy}`);
}
