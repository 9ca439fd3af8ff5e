/** The conditions of `onlyif` and `unless`: commands, or calls such as `{fun: file.file_exists, path: /a}`. */
import { say, term } from '../../../../base/message.js';
import { str } from '../../../../semantics/operations/print.js';
import { Dict } from '../../../../semantics/values/dict.js';
import { typeName, type Value } from '../../../../semantics/values/object.js';
import { itemsOf, textOf } from '../../../../semantics/values/types.js';
import type { RenderContext } from '../../../context/render-context.js';
import { placeOf, valuePlaceOf } from '../../../files/faults.js';
import { checkCall } from '../../../functions/call-check.js';
import { splitName } from '../../../releases/tables.js';
import type { Finding } from '../findings.js';
import type { Rule, State } from './run.js';

export const CONDITIONS = ['onlyif', 'unless'];

/** What `_run_check_onlyif` takes for itself. The other keys are the function's. */
const OF_THE_CHECK = ['fun', 'args', 'get_return'];

export function conditionsOf(state: State, key: string): readonly Value[] {
  return itemsOf(state.get(key)) ?? [state.get(key)];
}

export const guards: Rule = (state, { context, known }) =>
  CONDITIONS.filter((key) => state.chunk.has(key)).flatMap((key) => {
    if (known.has(`${splitName(state.call)[0]}.mod_run_check`)) return [];
    return conditionsOf(state, key).flatMap((condition, index) =>
      condition instanceof Dict
        ? checkFunction(context, state, key, condition, index > 0)
        : checkCommand(state, key, condition),
    );
  });

function checkCommand(state: State, key: string, condition: Value): Finding[] {
  if (condition === null || textOf(condition) !== undefined) return [];
  const advice =
    typeof condition === 'boolean'
      ? say`: put the state in an {% if %}, or write the command 'true' or 'false' in quotes`
      : '';
  const detail = say`Salt takes no ${term(typeName(condition))} as ${term(key)}, and runs the state whatever its value${advice}`;
  return [state.warning('ignored_condition', { value: key }, detail)];
}

function checkFunction(
  context: RenderContext,
  state: State,
  key: string,
  call: Dict,
  followsOther: boolean,
): Finding[] {
  const keys = call.keys().map(str);
  const hasUnseenKey = keys.some((name) => state.isUnseen(name));
  if (!call.has('fun')) {
    const detail = say`${term(key)} has a mapping without 'fun', so Salt runs the state anyway: put a command that holds ': ' in quotes`;
    return hasUnseenKey ? [] : [state.warning('ignored_condition', key, detail)];
  }
  const [fun = null, args = []] = [call.get('fun'), call.get('args')];
  if (state.isUnseen(fun)) return [];
  const items = itemsOf(args);
  const misfit = checkCall(context, 'modules', str(fun), {
    positional: items?.length ?? 0,
    keywords: keys.filter((name) => !OF_THE_CHECK.includes(name) && !state.isUnseen(name)),
    isOpen: hasUnseenKey || !items,
  });
  const guard = followsOther ? 'earlier condition' : '';
  if (misfit) {
    const finding = state.errorIfRun(misfit.code, key, say`in ${term(key)}, ${misfit.detail}`, guard);
    const place = misfit.keyword ? placeOf(call, misfit.keyword) : valuePlaceOf(call, 'fun');
    return [{ ...finding, place: place ?? finding.place }];
  }
  if (items || state.isUnseen(args)) return [];
  const detail = say`the args of ${term(key)} must be a list, not a ${term(typeName(args))}`;
  return [state.errorIfRun('bad_argument', key, detail, guard)];
}
