/** A render that only prints its host's name is kept with placeholders, and serves all hosts whose names are plain. */
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { textOfDeployed } from '../../src/salt/analysis/check/rules/run.js';
import { valuePlaceOf } from '../../src/salt/files/faults.js';
import { SharedStore } from '../../src/salt/files/reuse/store.js';
import { check, inspect, replyOf } from '../../src/salt/operations/check.js';
import { perform } from '../../src/salt/operations/perform.js';
import { loadJson } from '../../src/semantics/json/index.js';
import { repr } from '../../src/semantics/operations/print.js';
import { toPlain } from '../../src/semantics/values/plain.js';
import { siteOf } from './faulty-trees.js';

vi.setConfig({ testTimeout: 180_000 });

/** Ways to print a name, and some that only look like that. */
const PRINTS = [
  '{{ grains.id }}',
  "{{ grains['host'] }}",
  '{{ opts.id }}',
  "{{ grains.get('host', 'x') }}",
  "{{ grains.get('site', grains.get('id')) }}",
  "{{ pillar.get('word', grains.host) }}",
  '{{ grains.host }}{{ grains.id }}',
  '{% set v = grains.host %}{{ v }}',
  '{% set v = grains.host %}{% for n in [1, 2] %}{{ v }}{% endfor %}',
  "{% if grains.site is defined %}{% set v = grains.id %}{% else %}{% set v = 'x' %}{% endif %}{{ v }}",
  '{% set v = grains.host %}{{ v }}{{ v | length }}',
  "{% set v = grains.host %}{% include 'v.j2' %}{{ v }}",
  "{% macro m() %}{% include 'v.j2' %}{% endmacro %}{% set v = grains.host %}{{ m() }}",
  "{% block b %}{% include 'v.j2' %}{% endblock %}{% set v = grains.id %}{{ self.b() }}",
  "{% import 'get.j2' as g %}{% set l = [] %}{% call g.keep(l) %}{% include 'v.j2' %}{% endcall %}{% set v = grains.id %}{{ l[0]() }}",
  "{% set l = [] %}{% for x in [0] recursive %}{% do l.append(loop) %}{% include 'v.j2' %}{% endfor %}{% set v = grains.id %}{{ l[0]([1]) }}",
  "{% import 'get.j2' as g with context %}{% set v = grains.id %}{{ g.shout() }}",
  '{% set v = grains.host %}{% set w %}{{ v }}{% endset %}{{ w | upper }}',
  '{% filter reverse %}{{ grains.id }}{% endfilter %}',
  '{% macro m() %}{{ grains.id }}{% endmacro %}{{ m() | upper }}',
  "{% set w %}{% include 'id.j2' %}{% endset %}{{ w | upper }}",
  "{% import 'get.j2' as g %}{{ g.get('k', grains.id) }}",
  "{% with grains = {'id': 'own'} %}{{ grains.id }}{% endwith %}",
  "{{ grains.host }}{% do grains.update(host='changed') %}{{ grains.host }}",
  '{% autoescape true %}{{ grains.id }}{% endautoescape %}',
  '{{ grains.id }}{{ salt.cmd.run("x") }}',
];

/** Places for it in a state's argument. */
const VALUES = [
  ...['@', 'a @ b', '"@"', "'@'", '[@, 1]', '{a: @ }', '{ @: 1}', '{ @: 1, web9: 2}', '"<@>"', '<@>'],
  ...['"\\@"', '"\\x@"', '0x@', '1.0@', '.@', 'n@', '@ull', '2001-12-14@:59:43', '10.0.0.1 @', '1 # @'],
  ...['!!int @', '&@ 1', '[&a @, *a]', '|\n        a\n        @', '>\n        @\n        b', '@: ['],
];

/** Places for that in an SLS. */
const STATES = [
  'own:\n  file.managed:\n    - name: /own\n    - contents: @',
  'own:\n  file.managed:\n    - name: /own.json\n    - contents: @\n    - mode: @',
  'own:\n  file.managed:\n    - name: /own\n    - source: salt://t.j2\n    - template: jinja\n    - given: @',
  'own:\n  test.nop:\n    - name: @',
  'own:\n  test.nop:\n    - require: @',
  'own:\n  test.nop:\n    - v: @\nseeker: {test.nop: [{require_in: [{test: web9}]}]}',
  'own:\n  test.nop:\n    - v: @\n    - use_in: [{test: fixed}]',
  'own:\n  test.nop:\n    - v: @\nextend: {fixed: {test: [{w: 1}]}}',
  'own:\n  file.accumulated:\n    - filename: /deployed\n    - text: @',
  'own:\n  - test.nop:\n    - v: @',
  'twice:\n  test.nop:\n    - v: @',
  'extend:\n  fixed:\n    test:\n    - v: @',
  'include:\n  - @',
];

const TEMPLATES = ['@', '{"a": "@"}', '{"a": @ }', '{{ accumulator }} @', '@ {{ given }}'];

const MACROS = [
  '{% macro get(key, default) %}{{ default | upper }}{% endmacro %}',
  '{% macro keep(list) %}{% do list.append(caller) %}{% endmacro %}',
  "{% macro shout() %}{% include 'v.j2' %}{% endmacro %}",
].join('');

const PLAIN = ['web9', 'db-1.example.net', 'abc', 'e-5', 'inf', 'ab', 't21', 'a_b'];
const ODD = ['no', 'nu', 'ull', 'n', 'computed', 'WEB', '10', '1.5', 'a b', 'a: b', 'null', 'hunter22'];

const filled = (outers, inner) =>
  fc.tuple(fc.constantFrom(...outers), inner).map(([outer, text]) => outer.replaceAll('@', () => text));
const print = fc.constantFrom(...PRINTS);
const name = fc.constantFrom(...PLAIN, ...PLAIN, ...ODD);

function siteWith({ sls, template, path = '/deployed' }) {
  return siteOf(
    {
      'top.sls': "base: {'*': [a, c, b]}",
      'a.sls': `fixed: test.nop\n${sls.startsWith('twice') ? 'twice: {test.nop: [{v: web9}]}' : ''}`,
      'b.sls': `${path}: {file.managed: [{source: 'salt://t.j2'}, {template: jinja}, {given: 1}]}`,
      'c.sls': `${sls}\n`,
      't.j2': template,
      'v.j2': '{{ v | default("none") | upper }}',
      'id.j2': '{{ grains.id }}',
      'get.j2': MACROS,
      'pillar/a.sls': 'secret: hunter22',
      'pillar/b.sls': '',
    },
    new SharedStore(8 * 1024 * 1024),
  );
}

/** The findings of a check, and the chunks and files that they are about. */
function seen(request, site) {
  const run = (session) => {
    const checked = inspect(session, undefined, undefined, true);
    return {
      findings: toPlain(replyOf(session, checked).data),
      chunks: checked.chunks.map((chunk) => repr(chunk)),
      places: checked.chunks.map((chunk) => chunk.keys().map((key) => valuePlaceOf(chunk, key))),
      texts: [...checked.files.values()].flat().map((file) => textOfDeployed(session, file)),
    };
  };
  const outcome = perform({ ...check, run }, () => loadJson(JSON.stringify(request)), site);
  if (outcome.fault) throw outcome.fault;
  return { ...outcome.value, warnings: toPlain(outcome.warnings) };
}

function warm(site) {
  for (let n = 0; n < 6; n++) seen({ id: `warm${n}x`, grains: { host: `host${n}` } }, site);
  return site;
}

test('each way to print a name gives what it gives with `cache: false`', () => {
  let [trees, shared] = [0, 0];
  const property = fc.property(
    fc.record({
      sls: filled(STATES, filled(VALUES, print)),
      template: filled(TEMPLATES, print),
      path: fc.constantFrom('/deployed', '/deployed.json'),
    }),
    fc.array(fc.record({ id: name, grains: fc.record({ host: name }) }), { minLength: 6, maxLength: 6 }),
    (tree, minions) => {
      const site = warm(siteWith(tree));
      const find = vi.spyOn(site.store, 'find');
      for (const fields of minions)
        expect(seen(fields, site)).toEqual(seen({ ...fields, cache: false }, site));
      trees++;
      shared += find.mock.calls.filter(([key]) => key.includes('\0c.sls\0')).length < minions.length;
    },
  );
  fc.assert(property, {
    endOnFailure: true,
    seed: Number(process.env.SEED ?? 1),
    numRuns: Number(process.env.RUNS ?? 300),
  });
  // It would hold if nothing were ever shared.
  expect(shared).toBeGreaterThan(trees / 20);
});

test.each(PRINTS)('%s gives a new host what it gives with `cache: false`', (printed) => {
  const site = warm(siteWith({ sls: `own:\n  test.nop:\n    - v: <${printed}>`, template: printed }));
  const fields = { id: 'fresh', grains: { host: 'other' } };
  expect(seen(fields, site)).toEqual(seen({ ...fields, cache: false }, site));
});

test.each(PRINTS.slice(0, 9))('%s is rendered once for all hosts', (printed) => {
  const sls = `own:\n  test.nop:\n    - v: <${printed}>`;
  const site = warm(siteWith({ sls, template: `[${printed}]` }));
  const find = vi.spyOn(site.store, 'find');
  const { chunks, texts } = seen({ id: 'fresh', grains: { host: 'fresh' } }, site);
  expect(chunks[1]).toMatch(/'v': '<(fresh)+>'/);
  expect(texts).toEqual([expect.stringMatching(/^\[(fresh)+\]$/)]);
  expect(find.mock.calls.filter(([key]) => /\0(c\.sls|t\.j2)\0/.test(key))).toEqual([]);
});

test.each([
  ['a name that YAML retypes', '{{ grains.id }}', 'no', "'v': False"],
  ['a name that ends a number', '0x{{ grains.id }}', 'abc', "'v': 2748"],
  ['a name that ends a keyword', 'n{{ grains.id }}', 'ull', "'v': None"],
  [
    'a text that looks like a placeholder',
    '🐀grains.id; {{ grains.id }}',
    'web1',
    "'v': '🐀grains.id; web1'",
  ],
  ['a name that ends an escape', '"\\{{ grains.id }}"', 'tab', "'v': '\\tab'"],
])('%s is read as Salt reads it', (_, value, id, expected) => {
  const site = warm(siteWith({ sls: `own:\n  test.nop:\n    - v: ${value}`, template: '' }));
  expect(seen({ id }, site).chunks[1]).toContain(expected);
});

test("a file that is valid only with some names is judged with each minion's own", () => {
  const site = siteWith({ sls: '', template: '{"a": 1{{ grains.id }} }', path: '/a.json' });
  const codes = (id) => seen({ id }, site).findings.map(({ code }) => code);
  for (let n = 0; n < 12; n++) expect(codes(`e-${n}`)).toEqual([]);
  expect(codes('web1')).toEqual(['unparsable']);
});

test('on a platform a real name is shared too, and a made-up one still warns', () => {
  const site = siteWith({ sls: 'own: {test.nop: [{v: "{{ grains.id }}"}]}', template: '{{ grains.host }}' });
  const [real, madeUp] = [{ host: 'real' }, {}].map((grains) => ({ platform: 'debian-12', grains }));
  for (let n = 0; n < 6; n++) seen({ ...real, id: `warm${n}` }, site);
  const find = vi.spyOn(site.store, 'find');
  expect(seen({ ...real, id: 'fresh' }, site)).toMatchObject({ texts: ['real'], warnings: [] });
  expect(find.mock.calls.filter(([key]) => /\0(c\.sls|t\.j2)\0/.test(key))).toEqual([]);
  const { chunks, texts, warnings } = seen({ ...madeUp, id: 'other' }, site);
  expect([chunks[1], texts]).toEqual([expect.stringContaining("'v': 'other'"), ['other']]);
  expect(warnings).toMatchObject([{ code: 'stand_in', file: 't.j2' }]);
});
