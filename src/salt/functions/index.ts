/** The execution functions whose result follows from the request and the roots. */

import { type Builtin, type Builtins, builtin } from '../../semantics/values/builtin.js';
import type { FunctionProvider, RenderContext } from '../context/render-context.js';
import { CONFIG_FUNCTIONS } from './config.js';
import { CP_FUNCTIONS } from './cp.js';
import { DEFAULTS_FUNCTIONS } from './defaults.js';
import { FILE_FUNCTIONS } from './file.js';
import { GRAINS_FUNCTIONS } from './grains.js';
import { HASHUTIL_FUNCTIONS } from './hashutil.js';
import { INTERFACE_FUNCTIONS } from './interfaces.js';
import { LOG_FUNCTIONS } from './log.js';
import { MATCH_FUNCTIONS } from './match.js';
import { NETADDRESS_FUNCTIONS } from './netaddress.js';
import { NETWORK_FUNCTIONS } from './network.js';
import { PILLAR_FUNCTIONS } from './pillar.js';
import { PKG_FUNCTIONS } from './pkg.js';
import { SLSUTIL_FUNCTIONS } from './slsutil.js';
import { TEMPLATE_FUNCTIONS } from './templates.js';

const FUNCTIONS: Builtins<RenderContext> = {
  ...CONFIG_FUNCTIONS,
  ...CP_FUNCTIONS,
  ...DEFAULTS_FUNCTIONS,
  ...FILE_FUNCTIONS,
  ...GRAINS_FUNCTIONS,
  ...HASHUTIL_FUNCTIONS,
  ...INTERFACE_FUNCTIONS,
  ...LOG_FUNCTIONS,
  ...MATCH_FUNCTIONS,
  ...NETADDRESS_FUNCTIONS,
  ...NETWORK_FUNCTIONS,
  ...PILLAR_FUNCTIONS,
  ...PKG_FUNCTIONS,
  ...SLSUTIL_FUNCTIONS,
  ...TEMPLATE_FUNCTIONS,
  'test.echo': builtin('text', (_, text) => text),
  'test.true': builtin('', () => true),
  'test.false': builtin('', () => false),
};

export const BUILT_IN_FUNCTIONS: ReadonlyMap<string, Builtin<RenderContext>> = new Map(
  Object.entries(FUNCTIONS),
);

export const BUILT_IN: FunctionProvider = { pure: true, find: (name) => BUILT_IN_FUNCTIONS.get(name) };
