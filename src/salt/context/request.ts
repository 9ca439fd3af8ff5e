import type { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import type { ProfileName } from '../releases/profiles.js';

/** The fields that every rendering request has. Templates may change its dicts. */
export interface MinionRequest {
  readonly saltenv?: string;
  readonly pillarenv?: string;
  readonly id?: string;
  readonly platform?: string;
  readonly grains?: Dict;
  readonly pillar?: Dict;
  readonly pillarOverride?: Dict;
  readonly opts?: Dict;
  readonly withheldOpts: readonly Value[];
  readonly overridden: readonly Value[];
  readonly answers: readonly Dict[];
  readonly onUnanswered?: 'fail' | 'unknown';
  readonly files?: Dict;
  readonly pillarFiles?: Dict;
  readonly profile: ProfileName;
  /** An ISO 8601 time, or seconds since 1970. */
  readonly now?: Value;
  readonly seed?: Value;
  readonly cache: boolean;
  /** Whether a ciphertext that would be unknown gives a stand-in. No route takes this field, and only a preview sets it. */
  readonly unseals: boolean;
}
