/** What stands in for `salt.utils` where the interpreter has no Salt. stand_ins.py maps its names to these. */

import { readStr } from '../../semantics/operations/convert.js';
import { type Builtin, type Builtins, builtin, invoke } from '../../semantics/values/builtin.js';
import type { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { dumpYaml } from '../../yaml/dump.js';
import { loadYaml } from '../../yaml/load.js';
import type { SaltContext } from '../context/minion.js';
import type { RenderContext } from '../context/render-context.js';
import { BUILT_IN_FUNCTIONS } from '../functions/index.js';
import { SALT_FILTERS } from '../renderers/jinja/filters/index.js';

const YAML: Builtins<RenderContext> = {
  'yaml.load': builtin('stream', (_, text) => loadYaml(readStr(text))),
  'yaml.dump': builtin('data, flow_style', (_, data, flow) =>
    dumpYaml(data, { flowStyle: flow as boolean | null }),
  ),
};

/** `name` is a built-in function, which no answer or module of the tree replaces here, or one of Salt's filters. */
export function utility(context: RenderContext, name: string, args: Value[], kwargs?: Dict): Value {
  const target = YAML[name] ?? BUILT_IN_FUNCTIONS.get(name);
  if (target) return invoke(name, target, context, args, kwargs);
  // These filters are plain functions in Salt, which ask nothing of a template.
  const filter = SALT_FILTERS[name] as Builtin<Pick<SaltContext, 'minion' | 'random'>>;
  return invoke(name, filter, { minion: context, random: () => context.random() }, args, kwargs);
}
