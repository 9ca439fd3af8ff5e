import { Fault } from '../../base/fault.js';
import { say, term } from '../../base/message.js';
import { str } from '../../semantics/operations/print.js';
import type { Value } from '../../semantics/values/object.js';
import {
  EXACT_RELEASES,
  type Release,
  SALT_3000,
  SALT_3004,
  SALT_3006,
  SALT_3007,
  SALT_3008,
} from './release.js';

/** What a request's `profile` stands for. */
export interface Profile {
  readonly release: Release;
  /** Whether we also fill in the variables that Salt leaves blank. */
  readonly withAdditions: boolean;
}

const BY_NAME = {
  default: { release: SALT_3007, withAdditions: true },
  'salt-3008': { release: SALT_3008, withAdditions: false },
  'salt-3007': { release: SALT_3007, withAdditions: false },
  'salt-3006': { release: SALT_3006, withAdditions: false },
  'salt-3004': { release: SALT_3004, withAdditions: false },
  'salt-3000': { release: SALT_3000, withAdditions: false },
} satisfies Record<string, Profile>;

/** `minion` stands for the release that the minion runs. */
export type ProfileName = keyof typeof BY_NAME | 'minion';

/** Those that mean the same for every minion. */
export const FIXED_PROFILES = Object.keys(BY_NAME) as readonly ProfileName[];

export const PROFILES: readonly ProfileName[] = [...FIXED_PROFILES, 'minion'];

/** `saltversion` is the minion's grain. For `minion` it must name a release that we reproduce in everything. */
export function profileNamed(name: ProfileName, saltversion: Value | undefined): Profile {
  if (name !== 'minion') return BY_NAME[name];
  if (saltversion === undefined) {
    throw new Fault(
      'bad_request',
      say`the profile 'minion' needs the grain 'saltversion': send it, or name a release in \`profile\``,
    );
  }
  const major = /^\d{4}(?!\d)/.exec(str(saltversion))?.[0];
  const release = new Map(Object.entries(EXACT_RELEASES)).get(major ?? '');
  if (release) return { release, withAdditions: false };
  const known = Object.keys(EXACT_RELEASES).join(', ');
  throw new Fault(
    'unsupported',
    say`the grain 'saltversion' names ${major ? say`Salt ${major}` : say`no release`}, and saltern knows only ${term(known)}`,
  );
}
