import { spend } from '../../base/limits.js';
import { fnmatch } from '../../semantics/library/fnmatch.js';
import { str } from '../../semantics/operations/print.js';
import { compileRegex } from '../../semantics/regex/index.js';
import { Dict } from '../../semantics/values/dict.js';
import { isPyError } from '../../semantics/values/exceptions.js';
import type { Value } from '../../semantics/values/object.js';
import { itemsOf } from '../../semantics/values/types.js';
import { traverse } from '../data/traverse.js';

/** Compares a value with a pattern. Both are in lower case. */
export type Comparison = (text: string, pattern: string) => boolean;

/** `keys` says whether a dict's keys are compared too. Otherwise only an equal key counts. */
interface Rule {
  readonly fits: Comparison;
  readonly keys: boolean;
}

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
export function subdictMatch(data: Dict, expression: string, rule: Rule, delimiter = ':'): boolean {
  const parts = expression.split(delimiter);
  for (let end = parts.length - 1; end > 0; end--) {
    spend(parts.length);
    const key = parts.slice(0, end).join(delimiter);
    const pattern = key === '*' ? expression : parts.slice(end).join(delimiter);
    const found = key === '*' ? data : traverse(data, key, undefined, delimiter);
    if (found !== undefined && valueMatches(found, pattern, rule)) return true;
  }
  return false;
}

function valueMatches(value: Value, pattern: string, rule: Rule): boolean {
  if (value instanceof Dict) return value.size > 0 && dictMatches(value, pattern, rule);
  return (itemsOf(value) ?? [value]).some(
    (item) => (item instanceof Dict && dictMatches(item, pattern, rule)) || textMatches(item, pattern, rule),
  );
}

function dictMatches(dict: Dict, pattern: string, rule: Rule): boolean {
  const anyKey = pattern.startsWith('*:');
  const rest = anyKey ? pattern.slice(2) : pattern;
  if (rest === '*' || dict.has(rest) || subdictMatch(dict, rest, rule)) return true;
  if (rule.keys && dict.keys().some((key) => textMatches(key, rest, rule))) return true;
  return (
    anyKey &&
    dict.values().some((value) => {
      if (value instanceof Dict) return dictMatches(value, rest, rule);
      return (Array.isArray(value) ? value : [value]).some((item) => textMatches(item, rest, rule));
    })
  );
}

function textMatches(value: Value, pattern: string, rule: Rule): boolean {
  return rule.fits(str(value).toLowerCase(), pattern.toLowerCase());
}
