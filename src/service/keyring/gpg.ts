/** The `gpg` program, run on the master's key folder as Salt's renderer runs it. Plaintext stays in memory. */
import { execFile } from 'node:child_process';
import { LRUCache } from 'lru-cache';
import { DEFAULT_LIMITS, offTheClock } from '../../base/limits.js';
import type { Config } from '../../config/load.js';
import type { Decryption, Keyring } from '../../salt/files/site.js';
import { homeFor } from './home.js';

/** Characters of ciphertext whose outcomes a process keeps. */
const MEMORY_SIZE = 32 * 1024 * 1024;
const OVERHEAD = 256;

export const RUN_OPTIONS = {
  encoding: 'buffer',
  timeout: 30_000,
  maxBuffer: DEFAULT_LIMITS.output,
  // Its complaint about the agent has no status line, and is known by its English words.
  env: { ...process.env, LC_ALL: 'C' },
} as const;

const FLAGS = ['--status-fd', '2', '--no-tty', '--batch', '--pinentry-mode', 'error', '--decrypt'];
const NOT_STARTED: Decryption = { trouble: 'gpg could not be started' };

/** Gives gpg's arguments, and prepares its home at the first call. Nothing if there are no keys. */
export function argumentsFor({
  roots: { keyFolder },
  settings,
}: Pick<Config, 'roots' | 'settings'>): (() => string[]) | undefined {
  if (keyFolder === undefined) return undefined;
  let home: string | undefined;
  return () => {
    home ??= homeFor(keyFolder, settings.cache_dir);
    return ['--homedir', home, ...FLAGS];
  };
}

/** Salt goes by the output alone. gpg's own words name the key folder, so none is passed on. */
export function outcomeOf(
  error: Error | null | undefined,
  output: Buffer | null,
  status: string,
): Decryption {
  const { code, killed } = (error ?? {}) as { code?: unknown; killed?: boolean };
  if (code === 'ENOENT') return { trouble: 'the program gpg is not installed' };
  if (killed || typeof code === 'string') return { trouble: 'gpg did not finish' };
  if (output?.length) return { plaintext: output };
  if (status.includes("can't connect to the agent")) return { trouble: 'gpg cannot start gpg-agent' };
  if (/^\[GNUPG:] ERROR pkdecrypt_failed/m.test(status) && /pinentry/i.test(status))
    return { trouble: 'the key needs a passphrase' };
  const isBroken = /^\[GNUPG:] (NODATA|BADARMOR|BADMDC)/m.test(status);
  return { failure: status.includes('[GNUPG:] NO_SECKEY') && !isBroken ? 'other key' : 'broken' };
}

function memory<T extends object>(): LRUCache<string, T> {
  return new LRUCache({ maxSize: MEMORY_SIZE, sizeCalculation: (_, key) => key.length + OVERHEAD });
}

/** Asks `decrypt` once for each ciphertext, but again after trouble. A render's time stands still meanwhile. */
export function remembering(decrypt: Keyring): Keyring {
  const known = memory<Decryption>();
  return (ciphertext) => {
    let outcome = known.get(ciphertext);
    if (outcome) return outcome;
    outcome = offTheClock(() => decrypt(ciphertext));
    // A slice would keep the whole rendered file alive, so the text is copied.
    if (!('trouble' in outcome)) known.set(structuredClone(ciphertext), outcome);
    return outcome;
  };
}

/** It never rejects. */
export type SharedKeyring = (ciphertext: string) => Promise<Decryption>;

/** For the pool, which decrypts for all its render processes. Nothing if there are no keys. */
export function sharedKeyring(config: Config): SharedKeyring | undefined {
  const args = argumentsFor(config);
  if (!args) return undefined;
  const known = memory<Promise<Decryption>>();
  const run = (ciphertext: string): Promise<Decryption> =>
    new Promise<Decryption>((resolve) => {
      const gpg = execFile('gpg', args(), RUN_OPTIONS, (error, output, status) =>
        resolve(outcomeOf(error, output, String(status))),
      );
      gpg.stdin?.on('error', () => {}).end(ciphertext);
    }).catch(() => NOT_STARTED);
  return async (ciphertext) => {
    const pending = known.get(ciphertext) ?? run(ciphertext);
    known.set(ciphertext, pending);
    const outcome = await pending;
    if ('trouble' in outcome) known.delete(ciphertext);
    return outcome;
  };
}
