import { unsupported } from '../../../base/fault.js';
import { type Message, say } from '../../../base/message.js';
import { str } from '../../../semantics/operations/print.js';
import { truthy } from '../../../semantics/operations/truth.js';
import { Dict } from '../../../semantics/values/dict.js';
import type { Value } from '../../../semantics/values/object.js';
import type { RenderContext } from '../../context/render-context.js';
import { MATCHERS } from '../../match/matchers.js';
import { argumentsOf, type PillarSource } from './source.js';

/** `salt.pillar.nodegroups`: the names of the groups that the minion is in. */
export const nodegroups: PillarSource = {
  name: 'nodegroups',
  load(entry, context, soFar) {
    const key = (argumentsOf(entry) as Dict).get('pillar_name') ?? null;
    const groups = context.opts.get('nodegroups');
    const minion = context.forPillar(soFar, context.opts);
    const names = groups instanceof Dict ? groups.keys().filter((name) => isInNodegroup(minion, name)) : [];
    return Dict.from([[truthy(key) ? key : 'nodegroups', names]]);
  },
};

/** The master takes a group's definition as a compound target, so a mere list of ids matches nothing here. */
export function isInNodegroup(minion: RenderContext, name: Value): boolean {
  const groups = minion.opts.get('nodegroups');
  const target = groups instanceof Dict ? groups.get(name) : undefined;
  if (target === undefined) return false;
  // Such a master puts every minion in every group, or since 3008 none in any.
  if (!truthy(minion.opts.get('minion_data_cache') ?? true))
    throw unsupported(say`a master cannot tell who is in a nodegroup while minion_data_cache is off`);
  const complain = (reason: Message): void =>
    minion.warn('bad_target', say`the master matches no minion to the nodegroup ${str(name)}: ${reason}`);
  return MATCHERS.compound({ minion, complain, onMaster: true }, target) === true;
}
