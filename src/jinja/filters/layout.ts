/** Filters that fit text to a width. */

import { say } from '../../base/message.js';
import { wrap } from '../../semantics/library/textwrap.js';
import { add, multiply, subtract } from '../../semantics/operations/arithmetic.js';
import { less } from '../../semantics/operations/compare.js';
import { toIndex } from '../../semantics/operations/convert.js';
import { len, toList } from '../../semantics/operations/iterate.js';
import { str } from '../../semantics/operations/print.js';
import { getItem, getSlice } from '../../semantics/operations/subscript.js';
import { truthy } from '../../semantics/operations/truth.js';
import { center, join, split, splitlines } from '../../semantics/text/strings.js';
import { type Builtins, builtin } from '../../semantics/values/builtin.js';
import { pyError } from '../../semantics/values/exceptions.js';
import { escape as escapeHtml } from '../../semantics/values/markup.js';
import type { Value } from '../../semantics/values/object.js';
import { Markup, textOf } from '../../semantics/values/types.js';
import { callMethod, requireText } from '../arguments.js';
import type { EvalContext } from '../eval-context.js';
import { textLike } from './arguments.js';

const TRUNCATE_LEEWAY = 5;

const OTHER_BREAK = new RegExp(`[\\v-\\r${'\\x1c-\\x1e'}\\x85\\u2028\\u2029]`);

function indentLines(text: string, margin: string, first: boolean, blank: boolean): string {
  const lines = split(text, '\n');
  return join(
    '\n',
    lines.map((line, i) => ((i === 0 ? first : blank || line !== '') ? margin + line : line)),
  );
}

export const LAYOUT_FILTERS: Builtins<EvalContext> = {
  // 'a' | center(3) -> ' a '
  center: builtin('value, width?', (_, value, width = 80) =>
    textLike(value, center(str(value), toIndex(width))),
  ),

  // 'a\nb' | indent(2) -> 'a\n  b'
  indent: builtin('s, width?, first?, blank?', (_, value, width = 4, first = false, blank = false) => {
    const margin = textOf(width) ?? str(multiply(' ', width));
    const text = requireText(value, say`the value of indent`);
    const escapesNothing = value instanceof Markup || !(width instanceof Markup);
    if (escapesNothing && !OTHER_BREAK.test(text))
      return textLike(value, indentLines(text, margin, truthy(first), truthy(blank)));
    const lines = splitlines(`${text}\n`);
    // Adding a Markup margin to plain text escapes the text, so it goes through Python's `+`.
    const indentation = value instanceof Markup || width instanceof Markup ? new Markup(margin) : margin;
    const newline = textLike(value, '\n');
    const [head, ...rest] = lines.map((line) => textLike(value, line));
    let result: Value = head;
    if (truthy(blank)) result = callMethod(add(newline, indentation), 'join', [head, ...rest]);
    else if (rest.length > 0) {
      const indented = rest.map((line) => (truthy(line) ? add(indentation, line) : line));
      result = callMethod(newline, 'join', [head, ...indented]);
    }
    return truthy(first) ? add(indentation, result) : result;
  }),

  // 'one two three four' | truncate(9) -> 'one...'
  truncate: builtin(
    's, length?, killwords?, end?, leeway?',
    (_, value, length = 255, killwords = false, end = '...', leeway = null) => {
      if (!less('>=', length, len(end)) || !less('>=', leeway ?? TRUNCATE_LEEWAY, 0)) {
        throw pyError(
          'AssertionError',
          say`truncate needs a length no less than its end, and a leeway of 0 or more`,
        );
      }
      if (less('<=', len(value), add(length, leeway ?? TRUNCATE_LEEWAY))) return value;
      const kept = getSlice(value, null, subtract(length, len(end)), null);
      return add(truthy(killwords) ? kept : (getItem(callMethod(kept, 'rsplit', ' ', 1), 0) as Value), end);
    },
  ),

  // 'one two three' | wordwrap(7) -> 'one two\nthree'
  wordwrap: builtin(
    's, width?, break_long_words?, wrapstring?, break_on_hyphens?',
    (context, value, width = 79, breakLongWords = true, wrapstring = null, breakOnHyphens = true) => {
      const newline = requireText(wrapstring ?? context.newlineSequence, say`wrapstring`);
      const lines = toList(callMethod(value, 'splitlines')).flatMap((line) => {
        const text = requireText(line, say`the value of wordwrap`);
        const wrapped = wrap(text, width, truthy(breakLongWords), breakOnHyphens);
        return wrapped.length > 0 ? wrapped : [''];
      });
      const parts = wrapstring instanceof Markup ? lines.map((line) => escapeHtml(line).text) : lines;
      return textLike(wrapstring, join(newline, parts));
    },
  ),
};
