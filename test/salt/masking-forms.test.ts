import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Finder } from '../../src/salt/data/masking/finder.js';
import { unnamed, hidden as withMarks } from '../../src/salt/data/masking/marks.js';
import { Needles } from '../../src/salt/data/masking/needles.js';
import { ask } from '../site.js';
import { added } from './preview.js';

const serialized = (name, options = '', data = "{'k': {'k': v}}") =>
  `salt.slsutil.serialize('${name}', ${data}${options})`;

/** Every way in which we write a value out. */
const WRITERS = [
  ...[
    'upper',
    'lower',
    'indent(4)',
    'wordwrap(20, false, break_on_hyphens=false)',
    'quote',
    'regex_escape',
  ].map((f) => `v | ${f}`),
  ...['yaml_dquote', 'yaml_squote', 'yaml_encode', 'escape', 'urlencode', 'base64_encode'].map(
    (f) => `v | ${f}`,
  ),
  ...[
    'string',
    'yaml',
    'yaml(false)',
    'json',
    'tojson',
    'tojson(ensure_ascii=false)',
    'python',
    'pprint',
  ].map((filter) => `{'k': [v]} | ${filter}`),
  ...['urlencode', 'dict_to_sls_yaml_params', 'json_encode_dict', 'xmlattr'].map((f) => `{'k': v} | ${f}`),
  "{'k': {'k': [v]}} | xml",
  "'%a' % v",
  'salt.hashutil.base64_encodestring(v)',
  ...['json', 'yaml', 'python', 'toml', 'configparser'].map((name) => serialized(name)),
  serialized('json', ', ensure_ascii=true'),
  serialized('python', ', width=20'),
  serialized('yaml', ', allow_unicode=true, width=20'),
  ...['"', "'", '|', '>'].map((style) =>
    serialized('yaml', `, default_style=${JSON.stringify(style)}, width=20`),
  ),
  serialized('keyvalue', ', quoting=true', "{'k': v}"),
];

const written = (writer, v) =>
  ask('render', { source: `{{ ${writer} }}`, renderer: 'jinja', context: { v } }).text;
const without = (text, spans) => withMarks(text, spans.map(unnamed));
const hidden = (text, value) => without(text, new Finder(new Set([value])).distinctiveIn(text));
/** What a text says, without its layout and the marks of masking. */
const substance = (text) => text.replace(/[\s'"\\*()|>-]/g, '');

const piece = fc.constantFrom(
  ...'aZ9 äßİΣ日😀\'"\\<&%/#:,\n\t\x01\x85\u2028',
  'word ',
  'a longer run of words ',
);
const values = fc.array(piece, { maxLength: 40, size: 'max' }).map((pieces) => `Zq9x${pieces.join('')}x7Kp`);

test.each(WRITERS)('nothing of a value shows after %s', (writer) => {
  const frame = substance(hidden(written(writer, 'Zq9xx7Kp'), 'Zq9xx7Kp'));
  let checked = 0;
  const holds = (value) => {
    const text = written(writer, value);
    // Some formats refuse some characters.
    if (text === undefined) return;
    checked++;
    expect(substance(hidden(text, value))).toBe(frame);
  };
  fc.assert(fc.property(values, holds), { seed: 1, numRuns: 60 });
  expect(frame.toLowerCase()).not.toContain('zq9x');
  expect(checked).toBeGreaterThan(10);
});

/** Forms that nobody could recognize. */
const DERIVERS = [
  "('bob:' ~ v) | base64_encode",
  'v | base64_encode | urlencode',
  "{'k': v | yaml_dquote} | yaml",
  'v | sha256',
  'v[2:-2]',
  "v.split() | join(',')",
  'v | list | json',
  'v | reverse',
  "v | replace('a', 'b')",
];
const jinja = (writer) =>
  `#!jinja|json\n{% set v = pillar.v %}{% set text %}{{ ${writer} }}{% endset %}{{ {'a': {'test.nop': [{'text': text}]}} | json }}`;
const engine = (name, expression) =>
  `#!${name}|yaml\na:\n  test.nop:\n    - text: |\n        ${expression}\n`;

/** Each is an SLS that writes the pillar's `v` into the argument `text`. */
const STATES = [
  ...[...WRITERS, ...DERIVERS].map(jinja),
  ...['html', 'js', 'urlquery', 'printf "%q"', 'printf "%+q"', 'printf "%x"'].map((escaper) =>
    engine('go', `{{ .pillar.v | ${escaper} }}`),
  ),
  ...['jsonencode', 'yamlencode', 'urlencode', 'base64encode'].map((escaper) =>
    engine('hcl', `\${${escaper}(pillar.v)}`),
  ),
  engine('hcl', `\${format("%q", pillar.v)}`),
];

test.each(STATES)('a preview shows no word of a value after %j', (sls) => {
  const wordsOf = (text) => text.replace(/\\[nrt]/g, ' ').match(/[\p{L}\p{N}]+/gu) ?? [];
  const shown = (v) => added(sls, { request: { pillar: { v } } }).changes[0]?.arguments[0].to;
  const open = new Set(['k', 'v', 'b']);
  let checked = 0;
  const holds = (value) => {
    const text = shown(value);
    // Some formats refuse some characters, and a line break can break the SLS.
    if (text === undefined) return;
    checked++;
    expect(text).toContain('***');
    expect(wordsOf(text).filter((word) => !open.has(word))).toEqual([]);
  };
  fc.assert(fc.property(values, holds), { seed: 1, numRuns: 12 });
  expect(checked).toBeGreaterThan(0);
});

test('a word is not found across other words, and a short value only where it stands alone', () => {
  const finder = new Finder(new Set(['nginx', '80']));
  const text = 'running in x on 80, 8080 and 1.80';
  expect(without(text, finder.allIn(text))).toBe('running in x on ***, 8080 and 1.80');
});

test('the search finds what looking for each needle in turn finds', () => {
  const text = (minLength, maxLength) =>
    fc.string({ unit: fc.constantFrom('a', 'b', '日'), minLength, maxLength });
  const holds = (needles, haystack) => {
    const expected = [...new Set(needles)].flatMap((needle) =>
      [...haystack].flatMap((_, at) => (haystack.startsWith(needle, at) ? [[at, at + needle.length]] : [])),
    );
    const found = [];
    new Needles(new Set(needles)).addSpans(haystack, found);
    expect(found.sort()).toEqual(expected.sort());
  };
  fc.assert(fc.property(fc.array(text(1, 7)), text(0, 60), holds), { seed: 1, numRuns: 300 });
});
