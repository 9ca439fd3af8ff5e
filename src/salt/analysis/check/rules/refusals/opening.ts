/** The checks that several states open with. */
import { didYouMean, type Message, say, term } from '../../../../../base/message.js';
import { nearMatches } from '../../../../../base/near.js';
import { str } from '../../../../../semantics/operations/print.js';
import { Dict } from '../../../../../semantics/values/dict.js';
import { typeName } from '../../../../../semantics/values/object.js';
import { itemsOf } from '../../../../../semantics/values/types.js';
import type { Question, RenderContext } from '../../../../context/render-context.js';
import type { State } from '../run.js';

export interface Refusal {
  /** The argument at fault. */
  readonly key: string;
  readonly detail: Message;
  /** Whether it depends on the minion, or on a program that Salt calls. */
  readonly isGuess?: boolean;
  /** An argument of this function that may end it before the check, as `onlyif` would. */
  readonly guard?: string;
}

export type Opening = (state: State, context: RenderContext) => Refusal | undefined;

/** Refuses `key` with `detail` where `isWrong` says so. */
export function refuse(
  key: string,
  detail: Message,
  isWrong: (state: State, minion: RenderContext) => boolean,
): Opening {
  return (state, minion) => (isWrong(state, minion) ? { key, detail } : undefined);
}

/** `opening`, for the states that `applies` to. */
export function when(applies: (state: State) => boolean, opening: Opening): Opening {
  return (state, minion) => (applies(state) ? opening(state, minion) : undefined);
}

export function guess(opening: Opening): Opening {
  return (state, minion) => {
    const refusal = opening(state, minion);
    return refusal && { ...refusal, isGuess: true };
  };
}

const runsWindows: Question<boolean> = ({ grains }) =>
  grains.get('kernel') === 'Windows' || grains.get('os') === 'Windows';

/** A kept verdict depends only on the answer, and so serves all other systems. */
export function isWindows(minion: RenderContext): boolean {
  return minion.learn(runsWindows, '');
}

/** `os.path.isabs`. A minion whose kernel we don't know may run Windows. */
export function isAbsolute(path: string, minion: RenderContext): boolean {
  if (path.startsWith('/')) return true;
  return /^([a-z]:)?[\\/]/i.test(path) && (isWindows(minion) || !minion.grains.has('kernel'));
}

/** `expanded` matches the paths that Salt expands before it looks, such as `~/x`. */
export function absolute(key: string, expanded?: RegExp): Opening {
  return (state, minion) => {
    const path = state.text(key);
    if (path === undefined || isAbsolute(path, minion) || expanded?.test(path)) return undefined;
    if (path === '' && key !== 'name') return undefined;
    const isId = key === 'name' && path === state.get('__id__');
    const advice = isId && !path.includes('/') ? say`give the state a name` : say`start it with '/'`;
    return { key, detail: say`${term(state.call)} needs an absolute path as its ${term(key)}: ${advice}` };
  };
}

/** An argument that has a default in the signature, or that may be given empty, but that the function needs. */
export function needs(key: string): Opening {
  return (state) =>
    state.isSet(key) ? undefined : { key, detail: say`${term(state.call)} needs a value for '${term(key)}'` };
}

/** `isGiven` is how Salt asks for each: most often by truth, sometimes by `is not None`. */
export function exclusive(
  keys: readonly string[],
  isGiven = (state: State, key: string) => state.isSet(key),
): Opening {
  return (state) => {
    const [first, key] = keys.filter((name) => isGiven(state, name) && !state.isUnseen(state.get(name)));
    return key
      ? {
          key,
          detail: say`${term(state.call)} takes '${term(first)}' or '${term(key)}', but not both: remove one`,
        }
      : undefined;
  };
}

export function isNotNone(state: State, key: string): boolean {
  return state.get(key) !== null;
}

/** An argument that is one of `choices`, in any case, if it is a text. */
export function oneOf(key: string, choices: readonly string[]): Opening {
  return when((state) => Boolean(state.text(key)), wordsOf(key, choices, true));
}

/** An argument that is one of `choices`, or a list of them, if it is set. */
export function wordsOf(key: string, choices: readonly string[], inAnyCase = false): Opening {
  return (state) => {
    const wrong = (itemsOf(state.get(key)) ?? (state.isSet(key) ? [state.get(key)] : []))
      .filter((word) => !state.isUnseen(word))
      .map((word) => (inAnyCase ? str(word).toLowerCase() : str(word)))
      .find((word) => !choices.includes(word));
    if (wrong === undefined) return undefined;
    return {
      key,
      detail: say`${term(key)} must be one of ${term(choices.join(', '))}${didYouMean(nearMatches(wrong, choices).map(term))}`,
    };
  };
}

/** An argument that must be a list or a mapping, if it is set. */
export function shaped(key: string, ...shapes: readonly ('list' | 'mapping')[]): Opening {
  return (state) => {
    const value = state.get(key);
    const shape = value instanceof Dict ? 'mapping' : Array.isArray(value) ? 'list' : undefined;
    if (!state.isSet(key) || state.isUnseen(value) || (shape && shapes.includes(shape))) return undefined;
    const advice =
      shapes[0] === 'list' && !shape ? say`: put each item on a line that starts with a dash` : '';
    return {
      key,
      detail: say`${term(key)} must be a ${term(shapes.join(' or a '))}, not a ${term(shape ?? typeName(value))}${advice}`,
    };
  };
}

/** `normalize_mode`, and then `int(mode, 8)`. `words` are the other values that the state takes. */
export function octal(key: string, ...words: readonly string[]): Opening {
  return (state) => {
    const value = state.get(key);
    if (value === null || state.isUnseen(value) || words.includes(str(value).toLowerCase())) return undefined;
    if (/^\s*["']*[0oO]*[0-7]*["']*\s*$/.test(str(value).replaceAll('0o', '0'))) return undefined;
    return { key, detail: say`${term(key)} must be an octal number, such as '0644'` };
  };
}
