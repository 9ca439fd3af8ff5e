import { spend } from '../../base/limits.js';
import { fnmatch } from '../../python/library/fnmatch.js';
import { str } from '../../python/operations/print.js';
import { compileRegex } from '../../python/regex/index.js';
import { Dict } from '../../python/values/dict.js';
import { isPyError } from '../../python/values/exceptions.js';
import type { Value } from '../../python/values/object.js';
import { itemsOf } from '../../python/values/types.js';
import { traverse } from '../data/traverse.js';

/** Compares a value with a pattern. Both are in lower case. */
export type Comparison = (text: string, pattern: string) => boolean;

export const byGlob: Comparison = fnmatch;

export const byEquality: Comparison = (text, pattern) => text === pattern;

/** As in `subdict_match`, a broken regex matches nothing. */
export const byRegex: Comparison = (text, pattern) => {
  try {
    return compileRegex(pattern).match(text) !== null;
  } catch (error) {
    if (isPyError(error)) return false;
    throw error;
  }
};

/** Whether `key:subkey:pattern` fits `data`. Any delimiter may be the one that ends the key. */
export function subdictMatch(data: Dict, expression: string, compare: Comparison, delimiter = ':'): boolean {
  const parts = expression.split(delimiter);
  for (let end = parts.length - 1; end > 0; end--) {
    spend(parts.length);
    const key = parts.slice(0, end).join(delimiter);
    const pattern = key === '*' ? expression : parts.slice(end).join(delimiter);
    const found = key === '*' ? data : traverse(data, key, undefined, delimiter);
    if (found !== undefined && valueMatches(found, pattern, compare)) return true;
  }
  return false;
}

function valueMatches(value: Value, pattern: string, compare: Comparison): boolean {
  if (value instanceof Dict) return value.size > 0 && dictMatches(value, pattern, compare);
  return (itemsOf(value) ?? [value]).some(
    (item) =>
      (item instanceof Dict && dictMatches(item, pattern, compare)) || textMatches(item, pattern, compare),
  );
}

function dictMatches(dict: Dict, pattern: string, compare: Comparison): boolean {
  const anyKey = pattern.startsWith('*:');
  const rest = anyKey ? pattern.slice(2) : pattern;
  if (rest === '*' || dict.has(rest) || subdictMatch(dict, rest, compare)) return true;
  return (
    anyKey &&
    dict.values().some((value) => {
      if (value instanceof Dict) return dictMatches(value, rest, compare);
      return (Array.isArray(value) ? value : [value]).some((item) => textMatches(item, rest, compare));
    })
  );
}

function textMatches(value: Value, pattern: string, compare: Comparison): boolean {
  return compare(str(value).toLowerCase(), pattern.toLowerCase());
}
