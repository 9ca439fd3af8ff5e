// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are HCL's interpolations
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Fault } from '../../src/base/fault.js';
import { FUNCTIONS } from '../../src/hcl/functions/index.js';
import { loadTfvars } from '../../src/hcl/index.js';
import { ask, memorySite } from '../site.js';

const site = memorySite({ limits: { steps: 100_000 } });
const render = (source) =>
  ask('render', { renderer: 'hcl', source, context: { a: [1, null] }, unknown: ['u'] }, site);

const WORDS = String.raw`for in if else endif endfor a u null true constructor __proto__ try upper 1 1e 0.5 . ... , : ? = => == && ! - * / :: ( ) [ ] { } [*] "a" " \ # /*`;
const MARKS = [
  '${',
  '%{',
  '~}',
  '$${',
  '<<E\n',
  '<<-E\n',
  '\nE\n',
  ' ',
  '\n',
  '\r',
  'é',
  '😀',
  '\ud800',
  '\0',
];
const soup = fc
  .array(fc.constantFrom(...WORDS.split(' '), ...MARKS), { maxLength: 8 })
  .map((parts) => parts.join(''));

test('any text gives a result, or a fault that points into it', () => {
  const outcomes = new Set();
  const sources = fc.oneof(
    soup,
    soup.map((text) => `\${${text}}`),
    soup.map((text) => `%{if ${text}}x%{endif}`),
  );
  const property = fc.property(sources, (source) => {
    const { code = 'text', line = 1, status } = render(source);
    outcomes.add(code);
    expect([200, 422]).toContain(status);
    expect(line).toBeLessThanOrEqual(source.split(/[\r\n]/).length);
  });
  fc.assert(property, { seed: 19, numRuns: 2000 });
  expect([...outcomes]).toEqual(expect.arrayContaining(['text', 'syntax', 'runtime', 'undefined']));
});

test('any .tfvars text gives values, or a fault that points into it', () => {
  const property = fc.property(soup, (text) => {
    try {
      expect(loadTfvars(`a = ${text}`).has('a')).toBe(true);
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      expect(error.offset).toBeLessThanOrEqual(text.length + 4);
    }
  });
  fc.assert(property, { seed: 19, numRuns: 1000 });
});

test('no function breaks on any arguments, known or not', () => {
  const ARGUMENTS =
    'null 0 -1 2.5 1e400 1/0 "" "a" "%v" "/(/" "10.0.0.0/8" "constructor" true [] a ["a"] [[1],u] {} {a=u} toset([1]) u "a${u}" tostring(null)';
  const calls = fc.tuple(
    fc.constantFrom(...FUNCTIONS.keys()),
    fc.array(fc.constantFrom(...ARGUMENTS.split(' ')), { minLength: 3, maxLength: 3 }),
    fc.nat(1),
  );
  const property = fc.property(calls, ([name, args, more]) => {
    const { params, rest } = FUNCTIONS.get(name);
    const given = args.slice(0, params.length + (rest ? more + 1 : 0));
    expect([200, 422]).toContain(render(`\${jsonencode(${name}(${given}))}`).status);
  });
  fc.assert(property, { seed: 19, numRuns: 2000 });
});
