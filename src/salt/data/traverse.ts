import { Fault } from '../../base/fault.js';
import { say, term } from '../../base/message.js';
import { callMethod } from '../../jinja/arguments.js';
import { intOf, toInt } from '../../semantics/operations/convert.js';
import { toList } from '../../semantics/operations/iterate.js';
import { getItem } from '../../semantics/operations/subscript.js';
import { splitAt, strip } from '../../semantics/text/strings.js';
import { Dict } from '../../semantics/values/dict.js';
import { attempt, pyError } from '../../semantics/values/exceptions.js';
import { typeName, type Value } from '../../semantics/values/object.js';
import { Bytes, numberOf, Tuple, textOf, Unknown } from '../../semantics/values/types.js';
import { loadYaml } from '../../yaml/load.js';

/** Words that YAML leaves as they are. Most missing keys are such, and need no parsing. */
const PLAIN_WORD = /^(?!(?:none|null|true|false|yes|no|on|off)$)[a-z_/][\w./-]*$/i;

/**
 * What lies at a path such as `users:0:name`, by reference, or else `fallback`.
 * This is `salt.utils.data.traverse_dict_and_list`, so a step also finds the key of a dict inside a list.
 */
export function traverse(
  data: Value,
  key: Value,
  fallback?: Value,
  delimiter: Value = ':',
): Value | undefined {
  const found = follow(data, stepsOf(key, delimiter));
  return found === undefined ? fallback : found;
}

/** `traverse`, for a path that is already split. */
export function follow(data: Value, steps: readonly Value[]): Value | undefined {
  let found: Value | undefined = data;
  for (const step of steps) {
    if (step instanceof Unknown) return step;
    if (found instanceof Dict) found = enterDict(found, step);
    else found = Array.isArray(found) ? enterList(found, step) : enterOther(found, step);
    if (found === undefined) break;
  }
  return found;
}

/** The keys along a path, which is a string to split, one int or a list. */
export function stepsOf(key: Value, delimiter: Value): Value[] {
  if (typeof key === 'string' && typeof delimiter === 'string' && delimiter !== '')
    return splitAt(key, delimiter);
  if (textOf(key) !== undefined) return toList(callMethod(key, 'split', delimiter));
  return intOf(key) !== undefined || key instanceof Unknown ? [key] : toList(key);
}

/** The key of `dict` that a step stands for: itself, or else what it is as YAML, so that `80` finds an int. */
export function keyIn(dict: Dict, step: Value): Value | undefined {
  if (Array.isArray(step) || step instanceof Dict) return undefined;
  if (dict.has(step)) return step;
  const loaded = yamlify(step);
  return loaded !== undefined && dict.has(loaded) ? loaded : undefined;
}

function enterDict(dict: Dict, step: Value): Value | undefined {
  const direct = typeof step === 'string' ? dict.get(step) : undefined;
  if (direct !== undefined) return direct;
  const key = typeof step === 'string' ? yamlify(step) : keyIn(dict, step);
  const found = key === undefined ? undefined : dict.get(key);
  return found === undefined ? dict.unseen : found;
}

function enterList(list: Value[], step: Value): Value | undefined {
  const index = indexOf(step);
  for (const item of list) {
    const embedded = item instanceof Dict ? item.get(index ?? step) : undefined;
    if (embedded !== undefined) return embedded;
  }
  return index === undefined ? undefined : getItem(list, index);
}

function indexOf(step: Value): Value | undefined {
  if (typeof step === 'string' && PLAIN_WORD.test(step)) return undefined;
  return attempt(() => toInt(step), 'ValueError');
}

function enterOther(value: Value, step: Value): Value | undefined {
  const item = getItem(value, step);
  const isSequence = textOf(value) !== undefined || value instanceof Tuple || value instanceof Bytes;
  if (item === undefined && isSequence && intOf(step) !== undefined) {
    throw pyError('IndexError', say`${term(typeName(value))} index out of range`);
  }
  return item;
}

/** The scalar that `salt.utils.args.yamlify_arg` makes of a step, if it makes one. */
function yamlify(text: Value): Value | undefined {
  if (typeof text !== 'string' || PLAIN_WORD.test(text) || /[\t\r\n]/.test(text)) return undefined;
  if (text === 'None') return null;
  if (/^(?:|---|\.\.\.|\d*_[\d_]*)$/.test(strip(text)) || text === '|' || text === '!') return undefined;
  try {
    const loaded = loadYaml(text);
    if (numberOf(loaded) !== undefined) return loaded;
    return (loaded === null || typeof loaded === 'string') && !text.includes('#') ? loaded : undefined;
  } catch (error) {
    if (error instanceof Fault && error.code !== 'limit') return undefined;
    throw error;
  }
}

/** Salt knows an argument or a requisite by its first key. */
export function firstEntry(value: Value): [Value, Value] | undefined {
  const key = value instanceof Dict ? value.firstKey() : undefined;
  return key === undefined ? undefined : [key, (value as Dict).get(key) as Value];
}
