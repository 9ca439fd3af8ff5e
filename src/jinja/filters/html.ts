/** Filters that make text safe for HTML, or take HTML out of it. */

import { say } from '../../base/message.js';
import { htmlSafe } from '../../semantics/json/dump.js';
import { dumpJson } from '../../semantics/json/index.js';
import { multiply } from '../../semantics/operations/arithmetic.js';
import { toList } from '../../semantics/operations/iterate.js';
import { str } from '../../semantics/operations/print.js';
import { truthy } from '../../semantics/operations/truth.js';
import { join } from '../../semantics/text/strings.js';
import { type Builtins, builtin } from '../../semantics/values/builtin.js';
import { valueError } from '../../semantics/values/exceptions.js';
import { escape as escapeHtml, stripTags } from '../../semantics/values/markup.js';
import { Markup, textOf } from '../../semantics/values/types.js';
import { callMethod, requireText } from '../arguments.js';
import type { EvalContext } from '../eval-context.js';
import { Undefined } from '../undefined.js';
import { requirePair } from './arguments.js';

// '<b>' | escape -> '&lt;b&gt;'
const escapeFilter = builtin<EvalContext>('s, /', (_, value) => escapeHtml(value));

export const HTML_FILTERS: Builtins<EvalContext> = {
  escape: escapeFilter,
  e: escapeFilter,
  // '<b>' | safe | forceescape -> '&lt;b&gt;'
  forceescape: builtin('value', (_, value) => escapeHtml(str(value))),
  // '<b>' | safe | escape -> '<b>'
  safe: builtin('value', (_, value) => new Markup(str(value))),

  // '<b>a  &amp; b</b>' | striptags -> 'a & b'
  striptags: builtin('value', (_, value) => stripTags(str(value))),

  // {'b': '<', 'a': 1} | tojson -> '{"a": 1, "b": "\u003c"}'
  tojson: builtin('value, indent?', (_, value, indent = null) => {
    const margin =
      indent === null || textOf(value) !== undefined ? null : (textOf(indent) ?? str(multiply(' ', indent)));
    return new Markup(htmlSafe(dumpJson(value, { sortKeys: true, indent: margin })));
  }),

  // {'id': 'a', 'class': none} | xmlattr -> ' id="a"'
  xmlattr: builtin('d, autospace?', (context, mapping, autospace = true) => {
    const attributes = toList(callMethod(mapping, 'items')).flatMap((item) => {
      const [name, value] = requirePair(item, 'xmlattr');
      if (value === null || value instanceof Undefined) return [];
      if (/[\t-\r />=]/.test(requireText(name, say`an attribute's name`))) {
        throw valueError(say`an attribute's name cannot hold whitespace, '/', '>' or '='`);
      }
      return [`${escapeHtml(name).text}="${escapeHtml(value).text}"`];
    });
    const text = (truthy(autospace) && attributes.length > 0 ? ' ' : '') + join(' ', attributes);
    return context.autoescape ? new Markup(text) : text;
  }),
};
