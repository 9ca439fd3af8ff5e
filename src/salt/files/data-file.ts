import { Fault } from '../../base/fault.js';
import { loadAlikeJson } from '../../semantics/json/load.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { loadYaml } from '../../yaml/load.js';

/** Without `--static`, `salt` prints one JSON object for each minion, each on a new line. */
const BETWEEN_OBJECTS = /\}(?=[ \t\r]*\n\s*\{)/g;

/** A user's YAML or JSON, or Salt's JSON output. JSON is not read as YAML, which takes some numbers and escapes differently. */
export function loadDataFile(text: string, name: string): Value {
  const isJson = name.endsWith('.json') || (!/\.ya?ml$/.test(name) && /^[\s[]*\{\s*"/.test(text));
  if (!isJson) return loadYaml(text);
  const joined = text.replace(BETWEEN_OBJECTS, '},');
  if (joined === text || !/^\s*\{/.test(text)) return loadAlikeJson(text);
  return (loadAlikeJson(`[${joined}]`) as Value[]).reduce<Dict>((all, object) => {
    if (object instanceof Dict) return all.update(object);
    throw new Fault('bad_request', 'it must hold a mapping');
  }, new Dict());
}
