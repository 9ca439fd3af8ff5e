/** The calls that `module.run` makes, in its two styles. */
import { didYouMean, say, term } from '../../../../base/message.js';
import { nearMatches } from '../../../../base/near.js';
import { str } from '../../../../semantics/operations/print.js';
import { Dict } from '../../../../semantics/values/dict.js';
import { typeName, type Value } from '../../../../semantics/values/object.js';
import { itemsOf } from '../../../../semantics/values/types.js';
import type { RenderContext } from '../../../context/render-context.js';
import { type Binding, bind, checkCall, lacks } from '../../../functions/call-check.js';
import { knownFunctions } from '../../../functions/known.js';
import { reachedDefault, type Signature } from '../../../releases/signature.js';
import type { Finding } from '../findings.js';
import type { Rule, State } from './run.js';

const CALLS = new Set(['module.run', 'module.wait', 'module.watch']);

/** The old style takes these with `m_` before them, since a state has arguments of these names itself. */
const PREFIXED = new Set(['name', 'names', 'fun', 'state', 'saltenv']);

export const moduleRuns: Rule = (state, { context, known }) => {
  if (!CALLS.has(state.call) || known.isReplaced(state.call)) return [];
  const keys = state.ownKeys(context);
  const seen = keys.filter((key) => !state.isUnseen(key));
  // One argument without a dot makes it the old style, in which `name` is the function.
  if (keys.length > 0 && seen.every((key) => key.includes('.')))
    return seen.flatMap((key) => newStyle(context, state, key));
  return oldStyle(context, state, keys);
};

function newStyle(context: RenderContext, state: State, key: string): Finding[] {
  const [name] = key.split(':');
  const given = state.get(key) ?? [];
  const items = itemsOf(given);
  const misfit = checkCall(context, 'modules', name, items && byCallFunction(state, items));
  if (misfit) return [state.errorIfRun(misfit.code, key, misfit.detail)];
  if (items || state.isUnseen(given) || !state.isSet(key)) return [];
  const detail = say`the arguments of ${name} must be a list, not a ${term(typeName(given))}: put each on a line that starts with a dash`;
  // Salt passes a mapping's keys, or a text's letters, and a function may well take those.
  const mayPass = given instanceof Dict || typeof given === 'string';
  return [
    mayPass ? state.warning('bad_argument', key, detail) : state.errorIfRun('bad_argument', key, detail),
  ];
}

/** As `salt.utils.functools.call_function` calls: required arguments by position, and every other by name. */
function byCallFunction(state: State, items: readonly Value[]): Binding {
  const mappings = items.filter((item) => item instanceof Dict).map((item) => item.keys().map(str));
  const positional = items.filter((item) => !(item instanceof Dict) && !state.isUnseen(item)).length;
  const isOpen = [...items, ...mappings.flat()].some((item) => state.isUnseen(item));
  const keywords = mappings.flat().filter((keyword) => !state.isUnseen(keyword));
  return (signature) => {
    const reached = reachedDefault(signature, positional);
    if (reached !== undefined) {
      const detail = say`gets two values for '${reached}', since Salt passes each default as a keyword: write '- ${reached}: VALUE'`;
      return { code: 'unknown_argument', detail };
    }
    const isRequired = (keyword: string): boolean => signature.required.includes(keyword);
    const mixed = mappings.find((keys) => keys.some(isRequired) && !keys.every(isRequired));
    if (mixed && !isOpen) {
      const detail = say`gets '${mixed.find(isRequired) ?? ''}' twice, since it shares an item with other arguments: give each a dash of its own`;
      return { code: 'unknown_argument', detail };
    }
    return bind(signature, { positional, keywords, isOpen });
  };
}

function oldStyle(context: RenderContext, state: State, keys: readonly string[]): Finding[] {
  const name = state.text('name');
  if (name === undefined) return [];
  if (!/^\w+\.\w+$/.test(name) && !knownFunctions(context).has(name)) {
    const plain = keys.find((key) => !key.includes('.') && !state.isUnseen(key)) ?? '';
    const detail = keys.some((key) => key.includes('.'))
      ? say`'${plain}' has no dot, so Salt takes the state's name for the function: indent it under its function`
      : say`${term(state.call)} names no function: give one as its name, or as an argument such as '- test.ping:'`;
    return [state.errorIfRun('missing_argument', plain || 'name', detail)];
  }
  const isOpen = keys.some((key) => state.isUnseen(key));
  const misfit = checkCall(context, 'modules', name, isOpen ? undefined : byLegacyRun(state, keys));
  if (misfit) return [state.errorIfRun(misfit.code, misfit.keyword ?? { value: 'name' }, misfit.detail)];
  return droppedArguments(state, name, keys, knownFunctions(context).signatures(name));
}

function spelt(parameter: string): string {
  return PREFIXED.has(parameter) ? `m_${parameter}` : parameter;
}

/** As `_legacy_run` calls. The values of `*args` and `**kwargs` stand under the names of these two parameters. */
function byLegacyRun(state: State, keys: readonly string[]): Binding {
  const isWrong = (key: string, fits: (value: Value) => boolean): boolean =>
    keys.includes(key) && !state.isUnseen(state.get(key)) && !fits(state.get(key));
  return ({ names, required, varargs = '', kwargs = '' }) => {
    const missing = required.map(spelt).find((key) => !keys.includes(key));
    if (missing !== undefined) return lacks(missing);
    if (names.length === 0) return undefined;
    if (isWrong(spelt(varargs), Array.isArray))
      return {
        code: 'bad_argument',
        keyword: spelt(varargs),
        detail: say`needs a list as '${spelt(varargs)}'`,
      };
    if (isWrong(kwargs, (value) => value instanceof Dict))
      return { code: 'bad_argument', keyword: kwargs, detail: say`needs a mapping as '${kwargs}'` };
    return undefined;
  };
}

/** The old style hands on only what the function names, also where that has `**kwargs`. */
function droppedArguments(
  state: State,
  name: string,
  keys: readonly string[],
  signatures: readonly Signature[],
): Finding[] {
  // The tables give this signature to a decorated function, whose real one Salt sees.
  const isHidden = ({ names, varargs, kwargs }: Signature): boolean =>
    names.length === 0 && varargs === 'args' && kwargs === 'kwargs';
  if (signatures.length === 0 || signatures.some(isHidden)) return [];
  const taken = signatures
    .flatMap(({ names, varargs, kwargs }) => [...names, varargs ?? [], kwargs ?? []].flat())
    .map(spelt);
  const rest = signatures.find(({ kwargs }) => kwargs)?.kwargs;
  return keys
    .filter(
      (key) => !taken.includes(key) && key !== 'returner' && !state.isUnseen(key) && !state.isForGuard(key),
    )
    .map((key) => {
      const near = nearMatches(key, taken, 2);
      const advice = rest && near.length === 0 ? say`: put it under '${rest}'` : didYouMean(near);
      return state.warning('ignored_argument', key, say`Salt does not hand '${key}' on to ${name}${advice}`);
    });
}
