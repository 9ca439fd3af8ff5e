import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { type Cache, removeOlderThan } from '../cache.js';
import { sha256 } from '../manifest.js';
import type { Address } from './address.js';
import { type GitCall, GitError, runGit } from './run.js';

/** A remote's branches and tags at one moment. */
export interface Refs {
  /** Commits by full ref name. */
  readonly commits: ReadonlyMap<string, string>;
  /** The remote's default branch. */
  readonly head?: string;
  /** When the remote was last seen so, as `Date.now()`. */
  readonly time: number;
}

/** The last good fetch, in a file that is replaced in one step. */
interface Saved {
  /** What the remote advertised. While that stays the same there is nothing to fetch. */
  readonly advertised: string;
  readonly commits: [string, string][];
  readonly head?: string;
}

interface GitObject {
  readonly id: string;
  readonly type: string;
  readonly size: number;
}

type ObjectFormat = 'sha1' | 'sha256';

const SHORTEST_ID = 40;
const MOST_GIT_PACKS = 20;
const UNUSED_MIRROR_AGE = 30 * 24 * 60 * 60_000;
const LOGIN_HELPER = `!f() { printf 'username=%s\\npassword=%s\\n' "$SALTERN_LOGIN_USER" "$SALTERN_LOGIN_PASSWORD"; }; f`;
// Nothing may prune objects or pack refs behind the back of another process.
const MIRROR_CONFIG = [
  'gc.auto=0',
  'maintenance.auto=false',
  'fetch.unpackLimit=1',
  'core.hooksPath=/dev/null',
];

/**
 * A bare copy of one remote, which processes share without a lock. Each fetch writes refs under a name of its
 * own and objects are never dropped, so a fetch that is killed or overtaken leaves nothing in another's way.
 */
export class Mirror {
  private readonly folder: string;
  private readonly savedFile: string;

  constructor(
    private readonly address: Address,
    private readonly cache: Cache,
    private readonly limits: Pick<GitCall, 'timeout' | 'signal'>,
  ) {
    this.folder = join(cache.folder, 'git', sha256(address.url).slice(0, 32));
    this.savedFile = join(this.folder, 'saltern-refs.json');
  }

  /** The refs of the last fetch that any process completed. */
  lastGood(): Refs | undefined {
    const saved = this.readSaved();
    return saved && refsOf(saved, fs.statSync(this.savedFile).mtimeMs);
  }

  /** Brings the mirror up to date with the remote. */
  async fetch(): Promise<Refs> {
    const time = Date.now();
    if (!this.format()) await this.create('sha1');
    fs.utimesSync(this.folder, new Date(time), new Date(time));
    removeOlderThan(dirname(this.folder), UNUSED_MIRROR_AGE);
    const wanted = ['HEAD', 'refs/heads/*', 'refs/tags/*'];
    const listing = (await this.remote(['ls-remote', '--symref'], wanted)).toString();
    const format = /^[0-9a-f]{64}\t/m.test(listing) ? 'sha256' : 'sha1';
    if (format !== this.format()) {
      // The remote was made anew with the other hash, and no object is of use any more.
      if (this.readSaved()) this.drop();
      await this.create(format);
    }
    const advertised = sha256(listing);
    let saved = this.readSaved();
    if (saved?.advertised !== advertised) {
      const commits = await this.fetchRefs();
      const head = /^ref: refs\/heads\/(.+)\tHEAD$/m.exec(listing)?.[1];
      // A push between the two calls makes them disagree, and the next round must then fetch again.
      const ids = new Set(listing.split(/\s/));
      const agree = commits.every(([, commit]) => ids.has(commit));
      saved = { advertised: agree ? advertised : '', commits, head };
      const draft = join(this.folder, `tmp_${randomUUID()}`);
      fs.writeFileSync(draft, JSON.stringify(saved), { flush: true });
      fs.renameSync(draft, this.savedFile);
    }
    fs.utimesSync(this.savedFile, new Date(time), new Date(time));
    return refsOf(saved, time);
  }

  /** Deletes the mirror if files of its last fetch are gone or cut short. Says whether it did. */
  async dropIfDamaged(): Promise<boolean> {
    const input = this.readSaved()?.commits.map(([, commit]) => `${commit}\n`);
    const isDamaged =
      this.hasTornFile() ||
      (await this.local(['rev-list', '--objects', '--quiet', '--stdin'], input?.join('')).then(
        () => false,
        (error: GitError) =>
          /bad (object|.*config)|missing|corrupt|not a git repository|unable to read/i.test(error.message),
      ));
    if (isDamaged) this.drop();
    return isDamaged;
  }

  /** The commit that a whole or abbreviated id names. */
  async commit(id: string): Promise<string | undefined> {
    const find = async () => (await this.describe([`${id}^{commit}`]))[0]?.id;
    const found = await find();
    if (found || this.address.shown || id.length < SHORTEST_ID) return found;
    // A checkout on this machine has commits on no branch, such as a detached HEAD or origin/main.
    return this.fetchInto([id]).then(find, () => undefined);
  }

  /** Looks up objects by names such as `COMMIT:PATH`. */
  async describe(names: readonly string[]): Promise<(GitObject | undefined)[]> {
    if (names.length === 0) return [];
    const lines = (await this.local(['cat-file', '--batch-check'], `${names.join('\n')}\n`)).toString();
    return lines.split('\n', names.length).map(parseHeader);
  }

  async read(ids: readonly string[]): Promise<Buffer[]> {
    const output = await this.local(['cat-file', '--batch', '--buffer'], `${ids.join('\n')}\n`);
    let position = 0;
    return ids.map((id) => {
      const start = output.indexOf('\n', position) + 1;
      const header = parseHeader(output.toString('latin1', position, start - 1));
      if (!header) throw new GitError(`the mirror lacks the object ${id}`);
      position = start + header.size + 1;
      return output.subarray(start, start + header.size);
    });
  }

  /** Refs and the saved file are put in place whole, so a short one is damage and not another process's work. */
  private hasTornFile(): boolean {
    if (fs.existsSync(this.savedFile) && !this.readSaved()) return true;
    const refs = join(this.folder, 'refs');
    try {
      return fs.readdirSync(refs, { recursive: true, encoding: 'utf8' }).some((name) => {
        const stats = fs.statSync(join(refs, name));
        return stats.isFile() && !name.endsWith('.lock') && stats.size < SHORTEST_ID;
      });
    } catch {
      // Another process is removing old refs.
      return false;
    }
  }

  private drop(): void {
    fs.rmSync(this.folder, { recursive: true, force: true, maxRetries: 3 });
  }

  /** The hash that names the mirror's objects. Nothing if there is no whole mirror. */
  private format(): ObjectFormat | undefined {
    if (!['HEAD', 'config', 'objects', 'refs'].every((name) => fs.existsSync(join(this.folder, name))))
      return undefined;
    return fs.readFileSync(join(this.folder, 'config'), 'utf8').includes('sha256') ? 'sha256' : 'sha1';
  }

  private async create(format: ObjectFormat): Promise<void> {
    this.cache.prepare();
    const draft = `${this.folder}.${randomUUID()}`;
    try {
      const options = ['--quiet', '--bare', '--template=', `--object-format=${format}`];
      await runGit({ ...this.limits, args: ['init', ...options, '--', draft] });
      // Copying over what is there lets two processes do this at once, and mends a half-deleted mirror.
      for (const name of ['objects/pack', 'refs/fetches'])
        fs.mkdirSync(join(this.folder, name), { recursive: true });
      for (const name of ['config', 'HEAD']) fs.renameSync(join(draft, name), join(this.folder, name));
    } finally {
      fs.rmSync(draft, { recursive: true, force: true });
    }
  }

  private async fetchRefs(): Promise<[string, string][]> {
    const name = randomUUID();
    const prefix = `refs/fetches/${name}`;
    await this.fetchInto([`+refs/heads/*:${prefix}/heads/*`, `+refs/tags/*:${prefix}/tags/*`]);
    const listing = await this.local(['for-each-ref', '--format=%(refname)', prefix]);
    const refs = listing.toString().split('\n').slice(0, -1);
    const commits = await this.describe(refs.map((ref) => `${ref}^{commit}`));
    await this.tidy(name);
    return refs.flatMap((ref, index): [string, string][] => {
      const commit = commits[index]?.id;
      return commit ? [[ref.replace(prefix, 'refs'), commit]] : [];
    });
  }

  private fetchInto(refspecs: readonly string[]): Promise<Buffer> {
    const options = ['--quiet', '--no-tags', '--no-write-fetch-head', '--no-recurse-submodules'];
    return this.remote(['fetch', ...options, '--update-shallow'], refspecs);
  }

  /** Removes what earlier fetches left, once none of them can be running. The last one's refs speed the next. */
  private async tidy(lastFetch: string): Promise<void> {
    const age = 3 * this.limits.timeout;
    const packs = join(this.folder, 'objects/pack');
    removeOlderThan(join(this.folder, 'refs/fetches'), age, (name) => name !== lastFetch);
    for (const folder of [this.folder, packs])
      removeOlderThan(folder, age, (name) => /^\.?tmp|\.lock$/.test(name));
    if (fs.readdirSync(packs).filter((name) => name.endsWith('.pack')).length > MOST_GIT_PACKS) {
      // It only saves space and time, and another process may be at it too.
      await this.local(['repack', '-a', '-d', '-q', '--keep-unreachable']).catch(() => {});
    }
  }

  private readSaved(): Saved | undefined {
    try {
      return JSON.parse(fs.readFileSync(this.savedFile, 'utf8')) as Saved;
    } catch {
      return undefined;
    }
  }

  private local(args: readonly string[], input?: string): Promise<Buffer> {
    return runGit({
      ...this.limits,
      args: [`--git-dir=${this.folder}`, ...args],
      input,
      secrets: [this.folder],
    });
  }

  private remote(command: readonly string[], refs: readonly string[]): Promise<Buffer> {
    const { url, shown, login, privkey, sslVerify } = this.address;
    const config = [...MIRROR_CONFIG];
    const env: Record<string, string> = {};
    const secrets = [this.folder, privkey ?? '', shown ? '' : url.replace(/^file:\/\//, '')];
    if (!sslVerify) config.push('http.sslVerify=false');
    if (login) {
      // For this origin alone, so that a redirect elsewhere gets no password.
      const scope = `credential.${login.origin}`;
      if (login.password) config.push(`${scope}.helper=`);
      config.push(`${scope}.helper=${LOGIN_HELPER}`);
      Object.assign(env, { SALTERN_LOGIN_USER: login.user, SALTERN_LOGIN_PASSWORD: login.password });
      secrets.push(login.password || login.user);
    }
    if (privkey) {
      env.SALTERN_LOGIN_KEY = privkey;
      env.GIT_SSH_COMMAND = `${process.env.GIT_SSH_COMMAND ?? 'ssh'} -o IdentitiesOnly=yes -i "$SALTERN_LOGIN_KEY"`;
    }
    const args = [`--git-dir=${this.folder}`, ...command, '--', url, ...refs];
    return runGit({ ...this.limits, args, config, env, secrets });
  }
}

function refsOf(saved: Saved, time: number): Refs {
  return { commits: new Map(saved.commits), head: saved.head, time };
}

function parseHeader(line: string): GitObject | undefined {
  const match = /^([0-9a-f]+) (\w+) (\d+)$/.exec(line);
  return match ? { id: match[1], type: match[2], size: Number(match[3]) } : undefined;
}
