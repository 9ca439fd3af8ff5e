import { completion } from './completion.js';
import type { Feature } from './feature.js';
import { minions } from './minions.js';

export const FEATURES: readonly Feature[] = [
  // Each has a file of its own.
  minions,
  completion,
];
