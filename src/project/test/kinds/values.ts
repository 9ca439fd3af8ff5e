/** What is asked of a value: a state's arguments, a map, the pillar, or the data in a file. */
import type { Place } from '../../../base/fault.js';
import { anything, type Input } from '../../../salt/operations/schema.js';
import { str } from '../../../semantics/operations/print.js';
import { Dict } from '../../../semantics/values/dict.js';
import type { Value } from '../../../semantics/values/object.js';
import { dumpReply } from '../../../yaml/dump.js';
import type { Subject } from '../subject.js';
import type { Flaw, Mismatch } from './kind.js';
import { type Difference, flawOf, Matcher, placeOfDifference } from './patterns.js';

export const PATTERN =
  'A mapping names only the keys that matter, also by colon paths. The operators are `$equals`, `$matches`, `$contains`, `$one_of`, `$not` and `$absent`.';

export const VALUE_CHECKS = {
  'has?': anything(`What the value must fit. ${PATTERN}`),
  'equals?': anything('The whole value.'),
};

/** A value, and how to speak of it. */
export interface Held {
  /** Masked. It is asked for only if something is wrong. */
  label(): string;
  readonly value: Value | undefined;
  shown(part: Value, difference: Difference): Value;
  /** For a part that has no place of its own. */
  place?(difference: Difference): Place | undefined;
}

/** For the pattern under `key`. */
export function flawOfPattern(key: string, pattern: Value | undefined): Flaw | undefined {
  const detail = pattern instanceof Dict && pattern.size === 0 ? `"${key}" expects nothing` : flawOf(pattern);
  return detail === undefined ? undefined : { key, detail };
}

export function judgeValue(
  subject: Subject,
  held: Held,
  { has, equals }: Input<typeof VALUE_CHECKS>,
): Mismatch[] {
  return [
    ...(has === undefined ? [] : misfits(subject, held, 'has', has)),
    ...(equals === undefined ? [] : misfits(subject, held, 'equals', new Dict(['$equals', equals]))),
  ];
}

/** One for each part of the value that does not fit `pattern`, which stands under `key`. */
export function misfits(subject: Subject, held: Held, key: string, pattern: Value): Mismatch[] {
  return new Matcher(subject.session.journal.unknown).differences(pattern, held.value).map((difference) => {
    const { path, expected, got, isUnsure } = difference;
    const name = path.map((step) => str(step)).join(':');
    const what = name ? `${name} of ${held.label()}` : held.label();
    const isPresent = expected instanceof Dict && expected.get('$absent') === true;
    const misfit = got === undefined ? 'is not set' : isPresent ? 'is set' : 'differs';
    const verdict = isUnsure ? `is not known: ${subject.advice}` : misfit;
    const text = (value: Value): string => dumpReply(name ? new Dict([name, value]) : value);
    return {
      key,
      detail: `${what} ${verdict}`,
      expected: text(expected instanceof Dict && expected.size === 1 ? unwrapped(expected) : expected),
      got: got === undefined ? '' : text(held.shown(got, difference)),
      place: placeOfDifference(difference) ?? held.place?.(difference),
    };
  });
}

function unwrapped(pattern: Dict): Value {
  const exact = pattern.get('$equals');
  return exact === undefined ? pattern : exact;
}
