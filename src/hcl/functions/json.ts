import { spend } from '../../base/limits.js';
import { say } from '../../base/message.js';
import { checkDepth, unicodeEscape } from '../../semantics/json/dump.js';
import { join } from '../../semantics/text/strings.js';
import { invalid } from '../values/faults.js';
import { Num } from '../values/number.js';
import { numberText } from '../values/number-text.js';
import { DYNAMIC, STRING } from '../values/types.js';
import {
  Computed,
  type HclValue,
  Mapping,
  NULL,
  Null,
  Sequence,
  stringOf,
  textFrom,
  typeOf,
} from '../values/value.js';
import { ANY_OR_NULL, type Functions, fixed, partial, TEXT } from './define.js';

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[[\]{}]|[^\s,:[\]{}]+/g;

/** As Go writes it: without spaces, and with what HTML minds escaped. An unknown value stands as its text. */
export function encodeJson(value: HclValue): string {
  spend(1);
  if (typeof value === 'string') return JSON.stringify(value).replace(/[<>&\u2028\u2029]/g, unicodeEscape);
  if (value instanceof Computed) return JSON.stringify(value.shown);
  if (value instanceof Null) return 'null';
  if (value instanceof Sequence) return `[${join(',', value.items.map(encodeJson))}]`;
  if (value instanceof Mapping)
    return `{${join(
      ',',
      [...value.entries].map(([key, item]) => `${encodeJson(key)}:${encodeJson(item)}`),
    )}}`;
  if (typeof value === 'boolean') return `${value}`;
  if (value.infinite) throw invalid(say`JSON has no infinity`);
  return numberText(value);
}

/** `JSON.parse` checks the grammar, but would round the numbers, so the values come from the tokens. */
function decodeJson(text: string): HclValue {
  try {
    JSON.parse(text);
  } catch {
    throw invalid(say`the string is not valid JSON`);
  }
  const tokens = (text.match(TOKEN) as string[]).reverse();
  const read = (depth: number): HclValue => {
    const token = tokens.pop() as string;
    // Going through UTF-8 replaces half a surrogate pair, as Go does.
    if (token.startsWith('"')) return stringOf(Buffer.from(JSON.parse(token)).toString());
    if (token !== '[' && token !== '{') return Num.parse(token) ?? JSON.parse(token) ?? NULL;
    checkDepth(depth);
    const items: HclValue[] = [];
    while (tokens.at(-1) !== ']' && tokens.at(-1) !== '}') items.push(read(depth + 1));
    return tokens.pop() === ']' ? new Sequence('tuple', items) : objectOf(items);
  };
  return read(0);
}

function objectOf(keysAndValues: readonly HclValue[]): Mapping {
  const entries = new Map<string, HclValue>();
  for (let at = 0; at < keysAndValues.length; at += 2) {
    const [key, value] = [keysAndValues[at] as string, keysAndValues[at + 1]];
    const earlier = entries.get(key);
    if (earlier !== undefined && typeOf(earlier).key !== typeOf(value).key)
      throw invalid(say`an object has one key twice, with values of different types`);
    entries.set(key, value);
  }
  return new Mapping('object', entries);
}

export const jsonFunctions: Functions = {
  jsondecode: fixed([TEXT], DYNAMIC, decodeJson),
  jsonencode: partial(fixed([ANY_OR_NULL], STRING, (value) => textFrom([value], encodeJson(value)))),
};
