import { actions } from './actions.js';
import { completion } from './completion.js';
import { definition } from './definition.js';
import { diagnostics } from './diagnostics.js';
import type { Feature } from './feature.js';
import { hints } from './hints.js';
import { hover } from './hover.js';
import { lenses } from './lenses.js';
import { minions } from './minions.js';
import { preview } from './preview.js';
import { references } from './references.js';
import { rename } from './rename.js';
import { symbols } from './symbols.js';
import { tests } from './tests.js';

export const FEATURES: readonly Feature[] = [
  // Each has a file of its own.
  minions,
  diagnostics,
  actions,
  hover,
  hints,
  preview,
  tests,
  lenses,
  completion,
  definition,
  references,
  rename,
  symbols,
];
