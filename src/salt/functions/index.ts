/** The execution functions whose result follows from the request and the roots, without rendering or matching. */
import { type Builtins, builtin } from '../../python/values/builtin.js';
import type { Minion } from '../context/minion.js';
import { CONFIG_FUNCTIONS } from './config.js';
import { CP_FUNCTIONS } from './cp.js';
import { DEFAULTS_FUNCTIONS } from './defaults.js';
import { FILE_FUNCTIONS } from './file.js';
import { GRAINS_FUNCTIONS } from './grains.js';
import { HASHUTIL_FUNCTIONS } from './hashutil.js';
import { LOG_FUNCTIONS } from './log.js';
import { NETWORK_FUNCTIONS } from './network.js';
import { PILLAR_FUNCTIONS } from './pillar.js';
import { SLSUTIL_FUNCTIONS } from './slsutil.js';

export { shipsWithSalt } from '../releases/shipped.js';

export const FUNCTIONS: Builtins<Minion> = {
  ...CONFIG_FUNCTIONS,
  ...CP_FUNCTIONS,
  ...DEFAULTS_FUNCTIONS,
  ...FILE_FUNCTIONS,
  ...GRAINS_FUNCTIONS,
  ...HASHUTIL_FUNCTIONS,
  ...LOG_FUNCTIONS,
  ...NETWORK_FUNCTIONS,
  ...PILLAR_FUNCTIONS,
  ...SLSUTIL_FUNCTIONS,
  'test.echo': builtin('text', (_, text) => text),
  'test.true': builtin('', () => true),
  'test.false': builtin('', () => false),
};
