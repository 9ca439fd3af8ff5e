import { TemplateModule } from '../../jinja/runtime/module.js';
import { type Builtins, builtin } from '../../python/builtin.js';
import { copyList } from '../../python/copy.js';
import { Dict } from '../../python/dict.js';
import { typeError } from '../../python/fault.js';
import type { Value } from '../../python/object.js';
import { decode } from '../../python/text.js';
import { Bytes, itemsOf, Markup } from '../../python/values.js';
import { requireDecoded } from '../arguments.js';
import { isPlainYaml, jsonData, type Text, yamlData } from '../data.js';
import type { SaltEnvironment } from '../templates/environment.js';

function sourceOf({ tracer }: SaltEnvironment, value: Value): Text {
  const text = value instanceof TemplateModule ? value.text : requireDecoded(value, 'the text to load');
  return { text, map: tracer?.mapOf(text), data: tracer?.dataOf(text) };
}

/** `salt.utils.data.decode`: each alias becomes a copy, bytes become text, and tuples become lists. */
function decoded(value: Value): Value {
  if (value instanceof Dict) return value.copy(decoded);
  if (value instanceof Bytes) return decode(value.data);
  const items = itemsOf(value);
  return items ? copyList(items, decoded) : value;
}

export const LOAD_FILTERS: Builtins<SaltEnvironment> = {
  // 'a: 1' | load_yaml -> {'a': 1}
  load_yaml: builtin('value', (environment, value) => {
    // libyaml takes no subclass of str.
    if (value instanceof Markup)
      throw typeError("load_yaml cannot read what `yaml` or `json` gives: put `~ ''` between");
    const source = sourceOf(environment, value);
    const data = yamlData(environment.minion, source, false);
    return isPlainYaml(source.text) ? data : decoded(data);
  }),
  // '{"a": 1}' | load_json -> {'a': 1}
  load_json: builtin('value', (environment, value) =>
    jsonData(environment.minion, sourceOf(environment, value)),
  ),
  // 'a: 1' | load_text -> 'a: 1'
  load_text: builtin('value', (_, value) => (value instanceof TemplateModule ? value.text : value)),
};
