/** The regular expressions and replacements that Python refuses. */
import { Fault } from '../../../../../base/fault.js';
import { type Message, say, term } from '../../../../../base/message.js';
import { str } from '../../../../../semantics/operations/print.js';
import { compileRegex } from '../../../../../semantics/regex/index.js';
import { VERBOSE } from '../../../../../semantics/regex/tree.js';
import { typeName } from '../../../../../semantics/values/object.js';
import { itemsOf, numberOf, textOf } from '../../../../../semantics/values/types.js';
import type { State } from '../run.js';
import { exclusive, isNotNone, type Opening, when, wordsOf } from './opening.js';

const FLAGS = 'ascii debug dotall ignorecase locale multiline template unicode verbose a i l m s t u x';

/** Whether these are valid depends on the minion's Python, or on whether Salt makes bytes of the pattern. */
const UNCERTAIN = /[*+?}]\+|\(\?>|.\(\?[a-zA-Z]+\)|\(\?\w*L|\\z|[^\0-\x7f]-|-[^\0-\x7f]/;

/** Why Python raises in `work`. What only we cannot do is no reason. */
function reasonIn(work: () => unknown): Message | undefined {
  try {
    work();
    return undefined;
  } catch (error) {
    if (!(error instanceof Fault) || error.code === 'limit') throw error;
    return error.code === 'runtime' ? error.detail : undefined;
  }
}

/** Of the flags, only VERBOSE bears on what is valid. Nothing if they are unknown. */
function flagsOf(state: State): number | undefined {
  const flags = itemsOf(state.get('flags')) ?? [state.get('flags')];
  if (flags.some((flag) => state.isUnseen(flag))) return undefined;
  const isVerbose = flags.some(
    (flag) => /^(x|verbose)$/i.test(str(flag)) || Number(numberOf(flag)) & VERBOSE,
  );
  return isVerbose ? VERBOSE : 0;
}

/** An argument that is a pattern, or a list of them. `compose` is what the state makes of it before it compiles it. */
function regex(key: string, compose = (pattern: string, _state: State) => pattern): Opening {
  return (state) => {
    const flags = flagsOf(state);
    if (flags === undefined) return undefined;
    for (const given of itemsOf(state.get(key)) ?? [state.get(key)]) {
      const pattern = textOf(given);
      if (!pattern || state.isUnseen(pattern)) continue;
      const whole = compose(pattern, state);
      if (UNCERTAIN.test(whole) || state.isUnseen(whole)) continue;
      const reason = reasonIn(() => compileRegex(whole, flags));
      if (reason)
        return {
          key,
          detail: say`Salt takes ${term(key)} for a regular expression, and it is none: ${reason}`,
        };
    }
    return undefined;
  };
}

function text(key: string): Opening {
  return (state) =>
    state.chunk.has(key) && textOf(state.get(key)) === undefined
      ? {
          key,
          detail: say`${term(key)} must be a text, not a ${term(typeName(state.get(key)))}: put it in quotes`,
        }
      : undefined;
}

const replacement: Opening = (state) => {
  const [pattern, repl, flags] = [state.text('pattern'), state.text('repl'), flagsOf(state)];
  if (pattern === undefined || !repl || flags === undefined || state.isSet('backslash_literal'))
    return undefined;
  if (reasonIn(() => compileRegex(pattern, flags))) return undefined;
  const reason = reasonIn(() => compileRegex(pattern, flags).sub(repl, ''));
  const advice = say`double each backslash that is meant as such, or set backslash_literal: True`;
  return reason && { key: 'repl', detail: say`Python refuses repl (${reason}): ${advice}` };
};

/** With `ignore_if_missing`, the state ends before it looks at its pattern if the file is not there. */
function ifPresent(opening: Opening): Opening {
  return (state, context) => {
    const refusal = opening(state, context);
    return refusal && state.isSet('ignore_if_missing') ? { ...refusal, guard: 'ignore_if_missing' } : refusal;
  };
}

const commentSign = (state: State): string => str(state.get('char') ?? '#');

export const PATTERN_REFUSALS: Record<string, readonly Opening[]> = {
  'file.replace': [
    text('pattern'),
    regex('pattern'),
    replacement,
    when((state) => numberOf(state.get('flags')) === undefined, wordsOf('flags', FLAGS.split(' '), true)),
    exclusive(['append_if_not_found', 'prepend_if_not_found']),
  ].map(ifPresent),
  'file.comment': [
    text('regex'),
    regex('regex', (pattern, state) => {
      const unanchored = pattern.replace(/^(\(\?[iLmsux]\))?\^?/, '').replace(/\$$/, '');
      return String.raw`^(?!\s*${commentSign(state)})\s*${unanchored}`;
    }),
  ],
  'file.uncomment': [
    text('regex'),
    regex('regex', (pattern, state) => `${commentSign(state)}[ \t]*${pattern.replace(/^\^+/, '')}`),
  ],
  'file.line': [
    ...['match', 'before', 'after'].map((key) => regex(key)),
    when(
      (state) => !state.isSet('match') && !isNotNone(state, 'before') && !isNotNone(state, 'after'),
      regex('content'),
    ),
  ],
  'file.blockreplace': [
    exclusive(['append_if_not_found', 'prepend_if_not_found', 'insert_before_match', 'insert_after_match']),
  ],
  'file.tidied': [regex('matches'), regex('exclude')],
  'http.query': [
    when((state) => state.get('match_type') === 'pcre', regex('match')),
    when((state) => state.get('status_type') === 'pcre', regex('status')),
  ],
};
