/** The filters that write a value out: salt.utils.jinja's SerializerExtension, and salt.utils.yamlencoding. */

import { say, term } from '../../../../base/message.js';
import { htmlSafe } from '../../../../semantics/json/dump.js';
import { dumpJson } from '../../../../semantics/json/index.js';
import { pformat } from '../../../../semantics/library/pprint.js';
import { str } from '../../../../semantics/operations/print.js';
import { truthy } from '../../../../semantics/operations/truth.js';
import { strip } from '../../../../semantics/text/strings.js';
import { type Builtins, builtin } from '../../../../semantics/values/builtin.js';
import { Dict } from '../../../../semantics/values/dict.js';
import { pyError, typeError } from '../../../../semantics/values/exceptions.js';
import { typeName, type Value } from '../../../../semantics/values/object.js';
import { Markup } from '../../../../semantics/values/types.js';
import { dumpYaml, representScalar } from '../../../../yaml/dump.js';
import { escapeText } from '../../../../yaml/writer.js';
import type { SaltContext } from '../../../context/minion.js';
import { flowStyleOf, indentOf, jsonOptions } from '../../../data/serializers.js';
import { formatXml } from './xml.js';

function formatYaml(value: Value, flowStyle: Value): Markup {
  const text = strip(dumpYaml(value, { flowStyle: flowStyleOf(flowStyle) }));
  return new Markup(text.endsWith('\n...') ? text.slice(0, -4) : text);
}

function doubleQuote(text: string): string {
  return `"${escapeText(text, false)}"`;
}

export const SERIALIZER_FILTERS: Builtins<SaltContext> = {
  // {'b': [1], 'a': none} | yaml  ->  {a: null, b: [1]}
  yaml: builtin('value, flow_style?', (_, value, flowStyle = true) => formatYaml(value, flowStyle)),

  // {'b': 1.0, 'a': 'é'} | json  ->  {"a": "é", "b": 1.0}
  json: builtin('value, sort_keys?, indent?', (_, value, sortKeys = true, indent = null) => {
    return new Markup(
      dumpJson(value, { sortKeys: truthy(sortKeys), indent: indentOf(indent), ensureAscii: false }),
    );
  }),

  // {'b': '<é>', 'a': 1} | tojson  ->  {"b": "\u003c\u00e9\u003e", "a": 1}
  tojson: builtin('val, indent?, **options', (_, value, indent = null, options: Dict) => {
    return htmlSafe(dumpJson(value, { ...jsonOptions(options), indent: indentOf(indent) }));
  }),

  // {'a': {'id': 1, 'b': ['text']}} | xml  ->  <a id="1"> <b>text</b> </a>, on lines of their own
  xml: builtin('value', (_, value) => new Markup(formatXml(value))),

  // {'b': none, 'a': true} | python  ->  {'a': True, 'b': None}
  python: builtin('value', (_, value) => new Markup(pformat(value))),

  // none | yaml_encode  ->  null
  yaml_encode: builtin('data', (_, data) => {
    const scalar = representScalar(data);
    if (!scalar)
      throw typeError(
        say`yaml_encode() only works with YAML scalar data; failed for ${term(typeName(data))}`,
      );
    return scalar[0] === 'str' ? doubleQuote(scalar[1]) : scalar[1];
  }),

  // 'say "é"' | yaml_dquote  ->  "say \"\xE9\""
  yaml_dquote: builtin('text', (_, text) => doubleQuote(str(text))),

  // "it's" | yaml_squote  ->  'it''s'
  yaml_squote: builtin('text', (_, text) => {
    const inside = str(text).replaceAll("'", "''");
    return `'${inside.replace(/(?<![\n\x85\u2028\u2029])\n/g, '\n\n')}'`;
  }),

  // {'name': 'vim'} | dict_to_sls_yaml_params  ->  - name: vim
  dict_to_sls_yaml_params: builtin('value, flow_style?', (_, value, flowStyle = false) => {
    if (!(value instanceof Dict))
      throw pyError('AttributeError', say`'${term(typeName(value))}' object has no attribute 'items'`);
    return formatYaml(
      value.entries().map((entry) => Dict.from([entry])),
      flowStyle,
    );
  }),
};
