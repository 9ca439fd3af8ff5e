/** Filters that turn values into text, or change its letters. */

import { say } from '../../base/message.js';
import { pformat } from '../../semantics/library/pprint.js';
import { modulo } from '../../semantics/operations/arithmetic.js';
import { toIndex } from '../../semantics/operations/convert.js';
import { toList } from '../../semantics/operations/iterate.js';
import { str } from '../../semantics/operations/print.js';
import { capitalize } from '../../semantics/text/casing.js';
import { join, replace, strip, WHITESPACE, WORD } from '../../semantics/text/strings.js';
import { type Builtin, type Builtins, builtin } from '../../semantics/values/builtin.js';
import type { Dict } from '../../semantics/values/dict.js';
import { escape as escapeHtml, isSafe } from '../../semantics/values/markup.js';
import type { Value } from '../../semantics/values/object.js';
import { Markup, Tuple } from '../../semantics/values/types.js';
import { requireText } from '../arguments.js';
import type { EvalContext } from '../eval-context.js';
import { argumentError, attributeGetter, counted, softStr, textLike } from './arguments.js';

const TITLE_WORD = new RegExp(`([^-${WHITESPACE}({[<])([^-${WHITESPACE}({[<]*)`, 'gu');
const WORDS = new RegExp(`[${WORD}]+`, 'gu');

function recasing(convert: (text: string) => string): Builtin<EvalContext> {
  return builtin('s', (_, value) => textLike(value, convert(str(value))));
}

export const TEXT_FILTERS: Builtins<EvalContext> = {
  // 'hello WORLD' | capitalize -> 'Hello world'
  capitalize: recasing(capitalize),
  // 'Ab' | lower -> 'ab'
  lower: recasing((text) => text.toLowerCase()),
  // 'Ab' | upper -> 'AB'
  upper: recasing((text) => text.toUpperCase()),
  // "it's a-b" | title -> "It's A-B"
  title: builtin('s', (_, value) =>
    counted(str(value)).replace(
      TITLE_WORD,
      (_word, first: string, rest: string) => first.toUpperCase() + rest.toLowerCase(),
    ),
  ),

  // 1.0 | string -> '1.0'
  string: builtin('s, /', (_, value) => softStr(value)),
  // {'b': 1, 'a': 2} | pprint -> "{'a': 2, 'b': 1}"
  pprint: builtin('value', (_, value) => pformat(value)),

  // '%s:%d' | format('web', 80) -> 'web:80'
  format: builtin('value, *args, **kwargs', (_, value, args: Value[], kwargs: Dict) => {
    if (args.length > 0 && kwargs.size > 0) {
      throw argumentError(say`format takes positional or keyword arguments, but not both`);
    }
    return modulo(softStr(value), kwargs.size > 0 ? kwargs : new Tuple(args));
  }),

  // [1, 2] | join(', ') -> '1, 2'
  join: builtin('value, d?, attribute?', (context, value, separator = '', attribute = null) => {
    const items = attribute === null ? toList(value) : toList(value).map(attributeGetter(context, attribute));
    if (context.autoescape && [separator, ...items].some(isSafe)) {
      const parts = items.map((item) => escapeHtml(item).text);
      return new Markup(join(escapeHtml(separator).text, parts));
    }
    return join(str(separator), items.map(str));
  }),

  // 'a.b.c' | replace('.', '/', 1) -> 'a/b.c'
  replace: builtin('s, old, new, count?', (context, value, old, replacement, count = null) => {
    const escapes = context.autoescape && [value, old, replacement].some((part) => part instanceof Markup);
    const text = escapes ? (part: Value): string => escapeHtml(part).text : str;
    const result = replace(text(value), str(old), text(replacement), count === null ? -1 : toIndex(count));
    return escapes ? new Markup(result) : result;
  }),

  // ' a ' | trim -> 'a'
  trim: builtin('value, chars?', (_, value, chars = null) =>
    textLike(value, strip(str(value), chars === null ? null : requireText(chars, say`what trim removes`))),
  ),

  // 'two words' | wordcount -> 2
  wordcount: builtin('s', (_, value) => str(value).match(WORDS)?.length ?? 0),
};
