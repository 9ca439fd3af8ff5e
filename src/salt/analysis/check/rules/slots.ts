/** Slots that Salt cannot fill. It only logs a malformed one, and the state gets the slot's own text. */
import { type Message, say, term } from '../../../../base/message.js';
import { Dict } from '../../../../semantics/values/dict.js';
import type { Value } from '../../../../semantics/values/object.js';
import { itemsOf } from '../../../../semantics/values/types.js';
import type { RenderContext } from '../../../context/render-context.js';
import { mentions } from '../../../data/texts.js';
import { checkCall } from '../../../functions/call-check.js';
import { fillSlots, parseSlot, SLOT, slotsIn } from '../../../states/slots.js';
import type { Finding } from '../findings.js';
import { CONDITIONS, conditionsOf } from './guards.js';
import type { Rule, State } from './run.js';

/** Each slot that Salt fills for a state, with the argument that holds it. */
export function slotsOf(state: State): [key: string, slot: string][] {
  return state.keys().flatMap((key) => {
    const values = CONDITIONS.includes(key) ? argumentsOfConditions(state, key) : [state.get(key)];
    return values.flatMap(slotsIn).map((slot): [string, string] => [key, slot]);
  });
}

function argumentsOfConditions(state: State, key: string): Value[] {
  return conditionsOf(state, key)
    .filter((condition) => condition instanceof Dict)
    .flatMap((call) => call.entries())
    .flatMap(([name, value]) => (name === 'args' && itemsOf(value)) || [value]);
}

export const slots: Rule = (state, { context }) =>
  mentionsSlot(state)
    ? [...slotsOf(state).flatMap(([key, slot]) => checkSlot(context, state, key, slot)), ...outOfReach(state)]
    : [];

function mentionsSlot(state: State): boolean {
  return state.keys().some((key) => mentions(state.get(key), SLOT));
}

function checkSlot(context: RenderContext, state: State, key: string, slot: string): Finding[] {
  const refuse = (detail: Message): Finding[] => [state.errorIfRun('bad_slot', { value: key }, detail)];
  if (state.isComputed(slot)) return [];
  const call = parseSlot(slot);
  if (!call) {
    return refuse(
      say`this slot is malformed, so ${key} gets its very text: write __slot__:salt:module.function(arguments)`,
    );
  }
  const given = { positional: call.args.length, keywords: [...call.kwargs.keys()] };
  const misfit = checkCall(context, 'modules', call.fun, given);
  if (misfit) return [state.errorIfRun(misfit.code, { value: key }, say`in a slot, ${misfit.detail}`)];
  if (call.path === '' || call.path.includes('.') || context.release.passesSlotTail) return [];
  return refuse(
    say`Salt ${term(context.release.name)} fails on anything but '.key' or '~' right after a slot's ')', even on a space`,
  );
}

/** An orchestration hands its arguments on to other states, and a file's contents may be an SLS. */
function outOfReach(state: State): Finding[] {
  if (state.call.startsWith('salt.')) return [];
  return state
    .keys()
    .filter((key) => !CONDITIONS.includes(key) && !key.startsWith('content'))
    .filter((key) =>
      mentions(
        fillSlots(state.get(key), () => null),
        `${SLOT}salt:`,
      ),
    )
    .map((key) => {
      const detail = say`Salt fills a slot only at the start of an argument, of its items or of its values, so this one stays a text`;
      return state.warning('bad_slot', { value: key }, detail);
    });
}
