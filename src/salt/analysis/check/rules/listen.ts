/** `listen` and `listen_in`, which `call_listen` follows after the last state has run. */
import { say, term } from '../../../../base/message.js';
import { str } from '../../../../semantics/operations/print.js';
import { Dict } from '../../../../semantics/values/dict.js';
import { itemsOf } from '../../../../semantics/values/types.js';
import type { RenderContext } from '../../../context/render-context.js';
import { itemPlace } from '../../../files/faults.js';
import { knownStates } from '../../../functions/known.js';
import { splitName } from '../../../releases/tables.js';
import type { Finding } from '../findings.js';
import type { Rule, State } from './run.js';

export const listeners: Rule = (state, { context }) => [
  ...(state.isSet('listen') ? deaf(context, state, 'listen', splitName(state.call)[0]) : []),
  ...(state.chunk.has('listen_in') ? checkListenIn(context, state) : []),
];

/** Unlike `watch`, `listen` does not turn into `require` for a module that cannot react. */
function deaf(context: RenderContext, state: State, key: string, module: string): Finding[] {
  const known = knownStates(context);
  if (!known.hasModule(module) || known.has(`${module}.mod_watch`)) return [];
  const instead = key === 'listen' ? 'onchanges' : 'onchanges_in';
  const detail = say`${module} states have no mod_watch, so ${term(key)} fails as soon as there is a change: use ${term(instead)}`;
  return [state.error('bad_requisite', key, detail)];
}

function checkListenIn(context: RenderContext, state: State): Finding[] {
  const given = state.get('listen_in');
  const malformed = state.error(
    'bad_requisite',
    'listen_in',
    say`listen_in takes only a list of 'module: ID', and anything else makes the whole run fail at its end`,
  );
  const items = itemsOf(given);
  if (!items) return state.isUnseen(given) ? [] : [malformed];
  return items.flatMap((item, index) => {
    if (state.isUnseen(item)) return [];
    const findings =
      item instanceof Dict
        ? item.keys().flatMap((module) => deaf(context, state, 'listen_in', str(module)))
        : [malformed];
    return findings.map((finding) => ({ ...finding, place: itemPlace(items, index) ?? finding.place }));
  });
}
