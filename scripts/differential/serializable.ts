/** Random data for the serializers, and calls of them. serializable.py is the other side. */

import type { SaltContext } from '../../dist/salt/context/minion.js';
import { serialize } from '../../dist/salt/data/serializers.js';
import { SERIALIZER_FILTERS } from '../../dist/salt/renderers/jinja/filters/serializers.js';
import { str } from '../../dist/semantics/operations/print.js';
import { invoke } from '../../dist/semantics/values/builtin.js';
import type { Dict } from '../../dist/semantics/values/dict.js';
import { fromPlain } from '../../dist/semantics/values/plain.js';
import type { Chance } from './chance.js';
import { build, type Term, Terms } from './terms.js';

const WORDS =
  `a b name key /etc/a.conf salt://a/b pkg.installed word another-long-word-in-a-sentence é 日本語 😀 it's
  "q" a:b a: #c a,b [x] {y} - -- --- ... ? : * & ! | > % @ \` yes No null ~ true 1 -1 0644 08 0x1F 1_0 1:30 1.0
  1e3 1.5e+3 .inf 2001-01-01 = << <a> a&b \\ %% %(a)s`.split(/\s+/);
const GAPS = [
  ...`${' '.repeat(12)}\n`,
  '',
  '',
  '  ',
  '\n\n',
  ' \n',
  '\n ',
  ...'\t\r\0\x1b\x7f\x85\xa0\u2028\ufeff',
];
const XML_NAMES = ['a', 'bb', 'c-d', 'e.f', 'id', 'n1', 'n2', 'xmlns:p', 'p:x', 'not a name'];

/** For each filter, or `slsutil.NAME` for each serializer, the values to try for its keyword arguments. */
export type Calls = Readonly<Record<string, Readonly<Record<string, readonly unknown[]>>>>;

export interface Call {
  readonly name: string;
  readonly value: Term;
  /** Whether the value is written twice over, as one object. */
  readonly shared: boolean;
  readonly kwargs: Record<string, unknown>;
}

/** Mostly words, with more and odder separators the further a case reaches into the lists. */
function randomText(chance: Chance): string {
  if (chance.maybe(0.55)) return chance.choice(WORDS);
  const gaps = GAPS.slice(0, chance.choice([12, 13, 17, 19, GAPS.length]));
  const words = WORDS.slice(0, chance.choice([9, 11, WORDS.length]));
  const part = (): string => (chance.maybe(0.9) ? chance.choice(words) : '') + chance.choice(gaps);
  return chance.some(0, chance.choice([2, 5, 40]), part).join('') + chance.choice(['', 'end']);
}

/** With `oddness` at 0, only what JSON can hold. */
export function randomData(chance: Chance, oddness: number, name = (): string => randomText(chance)): Term {
  const terms = new Terms(chance);
  const text = (): string => randomText(chance);
  const key = (): Term => (chance.maybe(oddness) ? terms.key() : name());
  const data = (depth: number): Term => {
    if (chance.maybe(oddness)) return chance.oneOf(terms.markup, () => terms.bytes(90), terms.set);
    if (depth === 0 || chance.maybe(0.25))
      return chance.oneOf<Term>(text, text, text, text, terms.number, () => null);
    const items = chance.some(0, chance.choice([2, 4, 7]), () => data(depth - 1));
    const type = chance.choice([
      'list',
      'list',
      'list',
      'tuple',
      'dict',
      'dict',
      'dict',
      'dict',
      'OrderedDict',
    ]);
    return [type, ...(/dict/i.test(type) ? items.flatMap((item) => [key(), item]) : items)];
  };
  return data(chance.randint(0, 3));
}

export function randomCall(chance: Chance, calls: Calls): Call {
  const name = chance.choice(Object.keys(calls));
  const given = Object.entries(calls[name]).filter(() => chance.maybe(0.4));
  const kwargs = Object.fromEntries(given.map(([keyword, values]) => [keyword, chance.choice(values)]));
  const data = randomData(
    chance,
    chance.choice([0, 0.1]),
    name === 'xml' ? () => chance.choice(XML_NAMES) : undefined,
  );
  const rooted = name === 'xml' || name === 'slsutil.configparser';
  const value: Term = rooted ? ['dict', chance.choice(['root', 'DEFAULT']), data] : data;
  return { name, value, shared: chance.maybe(0.1), kwargs };
}

export function runCall({ name, value, shared, kwargs }: Call): string {
  const built = build(value);
  const data = shared ? [built, [built]] : built;
  const options = fromPlain(kwargs) as Dict;
  if (name.startsWith('slsutil.')) return str(serialize(name.slice('slsutil.'.length), data, options));
  // These filters ask nothing of the render.
  return str(invoke(name, SERIALIZER_FILTERS[name], {} as SaltContext, [data], options));
}
