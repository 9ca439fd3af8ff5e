/** Patterns for values. A mapping names only the keys that matter, and a key such as `$not` is an operator. */
import { Fault, type Place } from '../../../base/fault.js';
import { spend } from '../../../base/limits.js';
import { didYouMean } from '../../../base/message.js';
import { nearMatches } from '../../../base/near.js';
import { traverse } from '../../../salt/data/traverse.js';
import { itemPlace, valuePlaceOf } from '../../../salt/files/faults.js';
import { equals } from '../../../semantics/operations/compare.js';
import { str } from '../../../semantics/operations/print.js';
import { compileRegex, MULTILINE } from '../../../semantics/regex/index.js';
import { Dict } from '../../../semantics/values/dict.js';
import type { Value } from '../../../semantics/values/object.js';
import { isComputed, itemsOf, numberOf, textOf, Unknown } from '../../../semantics/values/types.js';

/** Absent: there is no such key. */
type Found = Value | undefined;

/** A part of a value that does not fit its pattern. */
export interface Difference {
  /** The pattern's keys that lead to it. */
  readonly path: readonly Value[];
  readonly expected: Value;
  readonly got: Found;
  /** Whether it may fit on the minion, since it depends on a call with no answer. */
  readonly isUnsure: boolean;
  /** The mapping or list that has it, or would. */
  readonly holder?: Value;
}

const OPERATORS = ['$equals', '$matches', '$contains', '$one_of', '$not', '$absent'];

/** `$$` stands for a key that starts with `$`. */
function isOperator(key: Value): key is string {
  return typeof key === 'string' && /^\$(?!\$)/.test(key);
}

/** Why `pattern` cannot be used. */
export function flawOf(pattern: Value | undefined): string | undefined {
  if (Array.isArray(pattern)) return pattern.map(flawOf).find(Boolean);
  if (!(pattern instanceof Dict)) return undefined;
  const keys = pattern.keys();
  if (keys.some(isOperator) && !keys.every(isOperator))
    return 'a mapping has either operators or keys, not both';
  return pattern
    .entries()
    .map(([key, value]) => (isOperator(key) ? flawOfOperator(key, value) : flawOf(value)))
    .find(Boolean);
}

function flawOfOperator(name: string, operand: Value): string | undefined {
  if (!OPERATORS.includes(name))
    return `there is no operator ${name} (write $${name} for a key)${didYouMean(nearMatches(name, OPERATORS))}`;
  if (name === '$matches') return flawOfRegex(operand);
  if (name === '$absent' && typeof operand !== 'boolean') return '$absent must be true or false';
  if (name === '$one_of' && !(Array.isArray(operand) && operand.length > 0))
    return '$one_of needs a list of values';
  if (name === '$contains' && operand === '') return '$contains must not be empty';
  return name === '$equals' ? undefined : flawOf(operand);
}

export function flawOfRegex(regex: Value): string | undefined {
  if (typeof regex !== 'string' || regex === '') return 'a regex must be a string that is not empty';
  try {
    compileRegex(regex, MULTILINE);
    return undefined;
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    return `this is no regex of Python: ${error.message}`;
  }
}

/** Whether any part of `value` is `<computed>`. `latest` is the session's latest unknown value. */
export function hasComputed(value: Found, latest: Unknown | undefined): boolean {
  if (!latest || value === undefined) return false;
  spend(1);
  if (value instanceof Unknown || isComputed(value, latest)) return true;
  if (value instanceof Dict && value.unseen) return true;
  const parts = value instanceof Dict ? [...value.keys(), ...value.values()] : (itemsOf(value) ?? []);
  return parts.some((part) => hasComputed(part, latest));
}

/** Where the value of a Difference was written, or else what holds it. */
export function placeOfDifference({ holder, path }: Difference): Place | undefined {
  const key = path.at(-1) ?? null;
  return Array.isArray(holder) && typeof key === 'number'
    ? itemPlace(holder, key)
    : valuePlaceOf(holder, key);
}

/** Python takes `True` for `1`, which no author of a test does. */
function isSame(a: Value, b: Value): boolean {
  spend(1);
  if (a instanceof Dict && b instanceof Dict)
    return (
      a.size === b.size && a.entries().every(([key, item]) => b.has(key) && isSame(item, b.get(key) as Value))
    );
  const [left, right] = [itemsOf(a), itemsOf(b)];
  if (left && right) return left.length === right.length && left.every((item, at) => isSame(item, right[at]));
  return (typeof a === 'boolean') === (typeof b === 'boolean') && equals(a, b);
}

/** Absent: it cannot be known here. */
type Verdict = boolean | undefined;

export class Matcher {
  constructor(private readonly latest: Unknown | undefined) {}

  /** None if `value` fits. */
  differences(pattern: Value, value: Found, path: readonly Value[] = [], holder?: Value): Difference[] {
    spend(1);
    const isPartial = pattern instanceof Dict && pattern.size > 0 && !pattern.keys().some(isOperator);
    if (isPartial && (value instanceof Dict || Array.isArray(value)))
      return pattern.entries().flatMap(([key, part]) => this.under(key, part, value, path));
    const items = itemsOf(value);
    if (
      Array.isArray(pattern) &&
      items?.length === pattern.length &&
      pattern.some((part) => part instanceof Dict)
    )
      return pattern.flatMap((part, at) => this.differences(part, items[at], [...path, at], value));
    const verdict = this.verdictOn(pattern, value);
    return verdict ? [] : [{ path, expected: pattern, got: value, isUnsure: verdict === undefined, holder }];
  }

  fits(pattern: Value, value: Found): Verdict {
    const differences = this.differences(pattern, value);
    if (differences.length === 0) return true;
    return differences.every(({ isUnsure }) => isUnsure) ? undefined : false;
  }

  /** A key that the mapping lacks may be a colon path. */
  private under(written: Value, pattern: Value, data: Dict | Value[], path: readonly Value[]): Difference[] {
    const key = typeof written === 'string' ? written.replace(/^\$\$/, '$') : written;
    const isPath = typeof key === 'string' && !(data instanceof Dict && data.has(key));
    const steps = isPath ? key.split(':') : [key];
    let [holder, found]: [Found, Found] = [data, data];
    for (const step of steps) {
      holder = found;
      found = this.enter(holder, step);
    }
    return this.differences(pattern, found, [...path, ...steps], holder);
  }

  private enter(holder: Found, step: Value): Found {
    if (!(holder instanceof Dict || Array.isArray(holder)))
      return hasComputed(holder, this.latest) ? holder : undefined;
    const found = traverse(holder, [step]);
    // A key that is computed may be the one that is asked for.
    if (found !== undefined || !(holder instanceof Dict)) return found;
    return holder.unseen ?? (hasComputed(holder.keys(), this.latest) ? this.latest : undefined);
  }

  private verdictOn(pattern: Value, value: Found): Verdict {
    if (!(pattern instanceof Dict && pattern.keys().some(isOperator)))
      return this.apply('$equals', pattern, value);
    const verdicts = pattern.entries().map(([name, operand]) => this.apply(name as string, operand, value));
    return verdicts.includes(false) ? false : verdicts.includes(undefined) ? undefined : true;
  }

  private apply(operator: string, operand: Value, value: Found): Verdict {
    if (value instanceof Unknown || isComputed(value, this.latest)) return undefined;
    if (operator === '$absent') return (value === undefined) === operand;
    if (operator === '$not') {
      const verdict = this.fits(operand, value);
      return verdict === undefined ? undefined : !verdict;
    }
    if (operator === '$one_of') return anyOf((operand as Value[]).map((choice) => this.fits(choice, value)));
    if (value === undefined) return false;
    const items = itemsOf(value);
    if (operator === '$contains' && items) {
      // Salt writes an item with options as a mapping with one key, as in `pkgs: [vim: '9']`.
      const names = items.flatMap((item) => (item instanceof Dict && item.size === 1 ? item.keys() : []));
      return anyOf([...items, ...names].map((item) => this.fits(operand, item)));
    }
    if (operator === '$matches' && items)
      return anyOf(items.map((item) => this.apply(operator, operand, item)));
    if (hasComputed(value, this.latest)) return undefined;
    if (operator === '$matches' && value instanceof Dict) return this.apply(operator, operand, value.keys());
    if (operator === '$equals') return isSame(operand, value);
    if (operator === '$contains' && value instanceof Dict)
      return value.keys().some((key) => this.fits(operand, key));
    if (textOf(value) === undefined && numberOf(value) === undefined) return false;
    if (operator === '$contains') return str(value).includes(str(operand));
    return compileRegex(operand as string, MULTILINE).search(str(value)) !== null;
  }
}

function anyOf(verdicts: readonly Verdict[]): Verdict {
  return verdicts.includes(true) ? true : verdicts.includes(undefined) ? undefined : false;
}
