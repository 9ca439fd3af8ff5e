import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { DEFAULT_LIMITS } from '../base/limits.js';
import { MASK_LEVELS, type MaskLevel } from '../base/mask-level.js';
import { PROFILES } from '../salt/releases/profiles.js';
import type { Shape } from './shape.js';

export const SCOPES = ['render', 'pillar', 'admin'] as const;
export type Scope = (typeof SCOPES)[number];

export interface Token {
  readonly name?: string;
  readonly token: string;
  readonly scopes: readonly Scope[];
}

interface Setting<T> {
  readonly shape: Shape;
  readonly fallback: T;
  /** A `path` in the file starts at the file. A `size` is bytes, or a number with kB, MB or GB. */
  readonly unit?: 'path' | 'size';
}

const KB = 1024;
const MB = KB * KB;
const SIZE_PATTERN = /^(\d{1,7}) ?([kKMG])i?B?$/;
const TEXT: Shape = { type: 'string', minLength: 1 };

function setting<T>(fallback: T, shape: Shape): Setting<T> {
  return { shape, fallback };
}

function count(fallback: number, minimum = 1, maximum = 2 ** 31 - 1): Setting<number> {
  return setting(fallback, { type: 'integer', minimum, maximum });
}

function size(fallback: number, minimum = 1, maximum = 256 * MB): Setting<number> {
  return { ...count(fallback, minimum, maximum), unit: 'size' };
}

function path<T extends string | undefined = string | undefined>(fallback: T): Setting<T> {
  return { shape: TEXT, fallback, unit: 'path' };
}

function records(properties: Record<string, Shape>, more: Shape = {}): Shape {
  return { type: 'array', items: { type: 'object', properties, additionalProperties: false, ...more } };
}

export const TOKENS_SHAPE = records(
  {
    name: TEXT,
    token: { type: 'string', minLength: 16, pattern: '^[!-~]+$', title: 'ASCII with no spaces' },
    scopes: { type: 'array', items: { type: 'string', enum: SCOPES } },
  },
  { required: ['token', 'scopes'], hasSecrets: true },
);

/** The keys under `saltern:`. `limits.time` is also the variable SALTERN_LIMITS_TIME. */
export const SETTINGS = {
  role: setting<'master' | 'minion' | undefined>(undefined, { type: 'string', enum: ['master', 'minion'] }),
  host: setting('127.0.0.1', TEXT),
  port: count(8080, 0, 65535),
  log_level: setting('info', { type: 'string', enum: ['debug', 'info', 'warn', 'error', 'silent'] }),
  workers: count(availableParallelism(), 1, 1024),
  queue: count(256, 0),
  drain_time: count(25_000, 0),
  cache_dir: path<string>(join(tmpdir(), 'saltern')),
  cache_size: size(24 * MB, 0, 64 * KB * MB),
  file_cache_size: size(24 * MB, 0, 64 * KB * MB),
  tokens: setting<readonly Token[]>([], TOKENS_SHAPE),
  tokens_file: path<string | undefined>(undefined),
  minions: path<string | undefined>(undefined),
  webhook_secret: setting<string | undefined>(undefined, { type: 'string', minLength: 16 }),
  allow_unauthenticated: setting(false, { type: 'boolean' }),
  allowed_hosts: setting<readonly string[]>([], { type: 'array', items: TEXT }),
  'tls.cert': path<string | undefined>(undefined),
  'tls.key': path<string | undefined>(undefined),
  modules: setting<readonly string[]>([], {
    type: 'array',
    items: { type: 'string', pattern: '^[\\w-]+(\\.\\w+)?$', title: 'a module, or module.function' },
  }),
  answers: {
    ...setting<string | readonly object[]>([], { anyOf: [TEXT, { type: 'array' }] }),
    unit: 'path' as const,
  },
  profile: setting('default', { type: 'string', enum: PROFILES }),
  private_files: setting<readonly string[]>([], { type: 'array', items: TEXT }),
  private_pillar: setting<readonly string[]>([], { type: 'array', items: TEXT }),
  python: setting<boolean | string | readonly string[]>(false, {
    anyOf: [{ type: 'boolean' }, TEXT, { type: 'array', items: { type: 'string' } }],
  }),
  mask: setting<MaskLevel>('all', { type: 'string', enum: MASK_LEVELS }),
  secrets: setting<readonly string[]>([], { type: 'array', items: TEXT }),
  'check.rendered_by': setting('salt', { type: 'string', enum: ['salt', 'saltern'] }),
  'check.ignore': setting<readonly object[]>([], records({ code: TEXT, path: TEXT })),
  'limits.body': size(8 * MB),
  'limits.fleet_body': size(64 * MB),
  'limits.in_flight': size(128 * MB, 1, 64 * KB * MB),
  'limits.file': size(8 * MB),
  'limits.memory': size(768 * MB, 128 * MB, 64 * KB * MB),
  'limits.time': count(DEFAULT_LIMITS.time),
  'limits.steps': count(DEFAULT_LIMITS.steps, 1, Number.MAX_SAFE_INTEGER),
  'limits.output': size(DEFAULT_LIMITS.output),
  'limits.recursion': count(DEFAULT_LIMITS.recursion),
  'limits.nesting': count(DEFAULT_LIMITS.nesting),
  'limits.aliases': count(DEFAULT_LIMITS.aliases),
};

export type Settings = { readonly [K in keyof typeof SETTINGS]: (typeof SETTINGS)[K]['fallback'] };

export function variableOf(key: string): string {
  return `SALTERN_${key.replaceAll('.', '_').toUpperCase()}`;
}

/** The bytes of a size such as `8MB`. */
export function readSize(text: string): number | undefined {
  const [, digits, prefix] = SIZE_PATTERN.exec(text) ?? [];
  return digits === undefined ? undefined : Number(digits) * KB ** ('KMG'.indexOf(prefix.toUpperCase()) + 1);
}
