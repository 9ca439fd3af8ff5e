/** What a check of a project is asked, and how that is read from a request. */
import type { MaskLevel } from '../../base/mask-level.js';
import { checkShape } from '../../config/shape.js';
import { check } from '../../salt/operations/check.js';
import { MASK, MINION_FIELDS, SLS_LIST } from '../../salt/operations/request-fields.js';
import { choice, flag, listOf, name, only, readerOf } from '../../salt/operations/schema.js';
import { PLATFORM_NAMES } from '../../salt/releases/platforms.js';
import { Dict } from '../../semantics/values/dict.js';
import { toPlain } from '../../semantics/values/plain.js';
import type { Host } from '../../service/host.js';
import { type Body, parseBody } from '../../service/request.js';
import { type Scope, scopeOf } from '../view.js';
import type { Loads } from './loads.js';
import type { Minion } from './plan.js';
import type { Run } from './result.js';

export interface CheckQuestion {
  readonly scope: Scope;
  /** SLS names, globs or paths. With none, the highstate, or with no top file each SLS. */
  readonly sls?: readonly string[];
  /** Checks each SLS on its own, though there is a top file. */
  readonly each?: boolean;
  readonly ignore?: readonly { readonly code?: string; readonly path?: string }[];
  readonly mask?: MaskLevel;
  /** Adds each file's `arms` to the coverage. */
  readonly arms?: boolean;
  /** A git revision, whose own findings are left out. */
  readonly since?: string;
  readonly listener?: CheckListener;
}

/** Hears of a check while it goes on. */
export interface CheckListener {
  planned(minions: readonly Minion[]): void;
  /** In the order of the minions. */
  ran(run: Run, loads: Loads): void;
}

const { 'platform?': _platform, 'cache?': _cache, ...SHARED } = MINION_FIELDS;

const CHOICES = {
  'target?': name('Only these minions of the inventory, such as `web* and G@os:Debian`.'),
  'platforms?': {
    ...listOf(choice(PLATFORM_NAMES), 'Each minion that names no platform is checked on each of these.'),
    client: { type: 'string[]' },
  },
};

/** The fields that say which minions are meant, and what is laid over the roots. */
export const FLEET_SCOPE = { ...CHOICES, ...SHARED };

const OWN = {
  'sls?': { ...SLS_LIST, description: 'Absent: the highstate, or with no top file each SLS on its own.' },
  'each?': flag('Checks each SLS on its own, though there is a top file.'),
  ...CHOICES,
  'ignore?': check.request['ignore?'],
  'mask?': MASK,
  'arms?': flag("Adds each file's `arms` to the coverage."),
};

export const PROJECT_CHECK_REQUEST = only({ ...OWN, ...SHARED });

/** Fails with `bad_request`. */
export function readCheck(body: Body, host: Host): CheckQuestion {
  const request = parseBody(body, host);
  checkShape(PROJECT_CHECK_REQUEST, request);
  const { sls, each, ignore, mask, arms } = readerOf(OWN)(request as Dict);
  return {
    scope: readScope(request as Dict),
    sls,
    each,
    ignore: ignore ? (toPlain(ignore as Dict[]) as CheckQuestion['ignore']) : undefined,
    mask,
    arms,
  };
}

/** `request` fits a schema that has FLEET_SCOPE. */
export function readScope(request: Dict): Scope {
  const { target, platforms } = readerOf(CHOICES)(request);
  const shared = Dict.from(request.entries().filter(([field]) => `${field}?` in SHARED));
  return scopeOf(shared, { target, platforms: [...new Set(platforms)] });
}
