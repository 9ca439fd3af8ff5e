/** `%` and `.format`, on str, Markup and bytes. */
import { modulo } from '../../../dist/semantics/operations/arithmetic.js';
import { getAttribute } from '../../../dist/semantics/operations/attributes.js';
import { repr } from '../../../dist/semantics/operations/print.js';
import type { Bound } from '../../../dist/semantics/values/builtin.js';
import type { Dict } from '../../../dist/semantics/values/dict.js';
import type { Value } from '../../../dist/semantics/values/object.js';
import type { Chance } from '../chance.js';
import type { Kind } from '../kind.js';
import { build, type Term, Terms } from '../terms.js';

type Case = { percent: Term; values: Term } | { format: Term; args: Term[]; kwargs: Term };

/** One of `options` with the probability `odds`, or else nothing. */
function part(chance: Chance, odds: number, options: string | string[]): string {
  return chance.maybe(odds) ? chance.choice(options) : '';
}

/** A type's letter, and a value that mostly suits it. */
function typed(chance: Chance, intTypes: string, floatTypes: string[], textTypes: string[]): [string, Term] {
  const terms = new Terms(chance);
  const [type, value] = chance.oneOf<[string, Term]>(
    () => [chance.choice(intTypes), terms.int()],
    () => [chance.choice(floatTypes), terms.number()],
    () => [chance.choice(floatTypes), terms.float()],
    () => [chance.choice(textTypes), chance.oneOf(terms.str, terms.any)],
  );
  return [type, chance.maybe(0.1) ? terms.any() : value];
}

function size(chance: Chance, odds: number, prefix = ''): string {
  return chance.maybe(odds) ? prefix + chance.randint(0, chance.choice([4, 12, 25])) : '';
}

function percentCase(chance: Chance): Case {
  const keyed = chance.maybe(0.2);
  const values: Term[] = [];
  const fields = chance.some(1, 2, () => {
    const [type, value] = typed(chance, 'ddiuoxXc', [...'eEfFgGd'], [...'sssrac']);
    const key = `k${values.length}`;
    const starred = !keyed && chance.maybe(0.1);
    if (keyed || starred) values.push(keyed ? key : chance.randint(-9, 9));
    values.push(value);
    const sizes = starred ? chance.choice(['*', '.*']) : size(chance, 0.5) + size(chance, 0.4, '.');
    return `%${keyed ? `(${key})` : ''}${chance.text('-+ #0', 2)}${sizes}${part(chance, 0.05, 'lh')}${type}`;
  });
  const text = fields.join('<') + part(chance, 0.2, [chance.text([...'%%%()sdb.*5 ', '%%', '(k0)'], 5)]);
  const percent = chance.choice<Term>([text, text, text, ['Markup', text], ['bytes', text]]);
  if (keyed) return { percent, values: ['dict', ...values] };
  return { percent, values: chance.maybe(0.2) ? values[0] : ['tuple', ...values] };
}

function spec(chance: Chance, type: string): string {
  const align = part(chance, 0.4, [part(chance, 0.5, [...'*0 <é😀']) + chance.choice('<>^=')]);
  const numeric = type === 's' ? 0.03 : 0.25;
  const marks = part(chance, numeric, '+- ') + part(chance, numeric, '#') + part(chance, 0.25, '0');
  const precision = size(chance, /[bcdoxX]/.test(type) ? 0.03 : 0.5, '.');
  return align + marks + size(chance, 0.6) + part(chance, numeric, ',_') + precision + type;
}

const FIELD_PIECES = [
  ...'{{}}[].:!01ars ',
  '{}',
  '{0}',
  '{a}',
  '{1:{2}}',
  '{a[b]}',
  '{a.b}',
  '{0[0]}',
  '{2.real}',
  '!r',
];

function formatCase(chance: Chance): Case {
  const terms = new Terms(chance);
  const [type, value] = typed(chance, 'bcddoxXn', [...'eEfFgGn%', '', ''], ['s', '']);
  const plain = chance.maybe(0.75);
  const conversion = part(chance, 0.1, ['!r', '!s', '!a']);
  const text = plain
    ? `{${part(chance, 0.3, '0')}${conversion}:${spec(chance, type)}}`
    : chance.text(FIELD_PIECES, 6);
  return {
    format: chance.maybe(0.15) ? ['Markup', text] : text,
    args: [value, terms.str(), chance.randint(0, 9)],
    kwargs: ['dict', 'a', ['dict', 'b', terms.any(), 0, 'zero']],
  };
}

export const kind: Kind<Case> = {
  generate: (chance) =>
    chance.oneOf(
      () => percentCase(chance),
      () => formatCase(chance),
    ),
  ours(sample) {
    if ('percent' in sample) return repr(modulo(build(sample.percent), build(sample.values)));
    const format = getAttribute(build(sample.format), 'format') as Bound<Value>;
    return repr(format.call(sample.args.map(build), build(sample.kwargs) as Dict));
  },
};
