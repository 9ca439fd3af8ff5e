import { say } from '../../../../base/message.js';
import { TemplateModule } from '../../../../jinja/runtime/module.js';
import { decode } from '../../../../semantics/text/strings.js';
import { type Builtins, builtin } from '../../../../semantics/values/builtin.js';
import { copyList } from '../../../../semantics/values/copy.js';
import { Dict } from '../../../../semantics/values/dict.js';
import { typeError } from '../../../../semantics/values/exceptions.js';
import type { Value } from '../../../../semantics/values/object.js';
import { PySet } from '../../../../semantics/values/set.js';
import { Bytes, itemsOf, Markup } from '../../../../semantics/values/types.js';
import { jsonData, yamlData } from '../../../context/loading/load.js';
import type { Text } from '../../../context/renderer.js';
import { requireDecoded } from '../../../data/arguments.js';
import type { SaltEnvironment } from '../environment.js';

function sourceOf({ tracer }: SaltEnvironment, value: Value): Text {
  const text = value instanceof TemplateModule ? value.text : requireDecoded(value, say`the text to load`);
  return { text, map: tracer?.maps.mapOf(text), data: tracer?.maps.dataOf(text) };
}

/** `salt.utils.data.decode`: each alias becomes a copy, bytes become text, and tuples become lists. */
function decoded(value: Value): Value {
  if (value instanceof Dict) return value.keys().some(isBytes) ? withDecodedKeys(value) : value.copy(decoded);
  if (value instanceof PySet) return new PySet(value.items());
  if (value instanceof Bytes) return decode(value.data);
  const items = itemsOf(value);
  return items ? copyList(items, decoded) : value;
}

function isBytes(value: Value): boolean {
  return value instanceof Bytes;
}

function withDecodedKeys(dict: Dict): Dict {
  const copy = new Dict();
  dict.each((value, key) => copy.adopt(dict, decoded(key), decoded(value), key));
  return copy;
}

export const LOAD_FILTERS: Builtins<SaltEnvironment> = {
  // 'a: 1' | load_yaml -> {'a': 1}
  load_yaml: builtin('value', (environment, value) => {
    // libyaml takes no subclass of str.
    if (value instanceof Markup)
      throw typeError(say`load_yaml cannot read what \`yaml\` or \`json\` gives: put \`~ ''\` between`);
    return yamlData(environment.minion, sourceOf(environment, value), decoded);
  }),
  // '{"a": 1}' | load_json -> {'a': 1}
  load_json: builtin('value', (environment, value) =>
    jsonData(environment.minion, sourceOf(environment, value)),
  ),
  // 'a: 1' | load_text -> 'a: 1'
  load_text: builtin('value', (_, value) => (value instanceof TemplateModule ? value.text : value)),
};
