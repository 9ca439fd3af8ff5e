import { type Release, SALT_3000, SALT_3004, SALT_3007 } from './release.js';

/** What a request's `profile` stands for. */
export interface Profile {
  readonly release: Release;
  /** Whether we also fill in the variables that Salt leaves blank. */
  readonly withAdditions: boolean;
}

const BY_NAME = {
  default: { release: SALT_3007, withAdditions: true },
  'salt-3007': { release: SALT_3007, withAdditions: false },
  'salt-3004': { release: SALT_3004, withAdditions: false },
  'salt-3000': { release: SALT_3000, withAdditions: false },
} satisfies Record<string, Profile>;

export type ProfileName = keyof typeof BY_NAME;

export const PROFILES = Object.keys(BY_NAME) as readonly ProfileName[];

export function profileNamed(name: ProfileName): Profile {
  return BY_NAME[name];
}
