import { describe, expect, test } from 'vitest';
import { excerptOf } from '../../src/base/excerpt.js';
import { spannedText } from '../../src/base/spans.js';
import { SourceMap } from '../../src/jinja/runtime/source-map.js';
import { ask } from '../site.js';

const OTHERS = { 'm.jinja': '{% set port = 1 %}', 'real.conf': '' };
const managed = (argument) => `/a:\n  file.managed:\n    - ${argument}\n`;

/** `text` with « and » around the span of each finding of `code`. */
function underlined(text, code, more = {}) {
  const { data } = ask('check', { sls: ['a'], files: { ...OTHERS, 'a.sls': text }, ...more });
  const lines = text.replace(/^\ufeff/, '').split(/\r?\n/);
  const insert = (line, column, mark) => {
    lines[line - 1] = lines[line - 1].slice(0, column - 1) + mark + lines[line - 1].slice(column - 1);
  };
  for (const finding of data.filter((one) => one.code === code)) {
    insert(finding.end_line, finding.end_column, '»');
    insert(finding.line, finding.column, '«');
  }
  return lines.join('\n');
}

describe.each([
  ['as it is', (text) => text],
  ['with CRLF', (text) => text.replaceAll('\n', '\r\n')],
  ['with a BOM', (text) => (text.startsWith('#') ? text : `\ufeff${text}`)],
])('the span is what is wrong, in a file %s', (_, saved) => {
  test.each([
    ['syntax', "😀: {{ '😀' | «josn» }}"],
    ['syntax', "a: 1\n{% «inclde» 'x' %}"],
    ['undefined', 'a: 1\nb: {{ 1 + «nothing» }}'],
    ['undefined', "{{ {'port': 1}.«prot» }}"],
    ['undefined', "{{ {'port': 1}['«prot»'] }}"],
    ['undefined', "{{ {'port': 1}.«itmes»() }}"],
    ['undefined', "{% from 'm.jinja' import «prot» %}{{ prot }}"],
    ['runtime', '{{ 2 * («(1 + 1) / 0») }}'],
    ['template_not_found', "{% import '«n.jinja»' as m %}"],
    ['yaml', 'a-b: test.nop\n«a-b»: test.nop'],
    ['unknown_state', '😀: «test.nopp»'],
    ['unknown_state', '{% if true %}\na:\n  «file.mnaaged»: []\n{% endif %}'],
    ['unknown_state', 'a:\n  file:\n    - «mnaaged»'],
    ['unknown_state', "a:\n  «file.{{ 'mnaaged' }}»: []"],
    ['unknown_state', '{% macro m() %}\n  «file.mnaaged»: []\n{% endmacro %}\na:{{ m() }}'],
    ['unknown_state', '#!yaml\na:\n  «file.mnaaged»: []'],
    ['unknown_state', '#!json\n{"\\ud83d\\ude00": {"«file.mnaaged»": []}}'],
    ['unknown_state', '#!json\n{\n\t"a"\n\t: {"file": ["«mnaaged»"]}}'],
    ['ignored_argument', managed('«sorce»: salt://real.conf')],
    ['missing_source', managed('source: "«salt://rael.conf»"')],
    ['missing_source', managed('source: [salt://x, «salt://rael.conf»]')],
    ['missing_source', managed("source: «{{- ' salt://' ~ 'x' }}»")],
    ['missing_source', managed("source: «salt://{{ 'x' }}/y.conf»")],
    ['missing_requisite', "{{ '😀😀' }}: {test.nop: [require: [pkg: «ngnix»]]}"],
    ['missing_requisite', managed('require:\n      - «ngnix»')],
    ['missing_requisite', managed('watch_in:\n      - service: «ngnix»')],
    ['retyped', managed("contents: «{{ '3006.10' }}»")],
  ])('%s in %j', (code, marked) => {
    expect(underlined(saved(marked.replace(/[«»]/g, '')), code)).toBe(marked);
  });
});

test('a #jinja2 header that Salt takes out moves no span', () => {
  const marked = '#!jinja|yaml\n#jinja2: {"trim_blocks": true}\na: «test.nopp»\n';
  expect(underlined(marked.replace(/[«»]/g, ''), 'unknown_state', { profile: 'salt-3008' })).toBe(marked);
});

test("a span is literal only within one run of the template's own text", () => {
  const source = 'ab{{ x }}cd';
  const at = (column, endColumn) => ({ file: 'a', line: 1, column, endLine: 1, endColumn, source });
  const map = new SourceMap('abXcd', [
    { start: 0, end: 2, place: at(1, 3) },
    { start: 2, end: 3, place: at(3, 10), value: 'X' },
    { start: 3, end: 5, place: at(10, 12) },
  ]);
  const seen = (start, end) => {
    const place = map.placeOf({ start, end });
    return [spannedText(place), Boolean(place.literal)];
  };
  expect(seen(4, 5)).toEqual(['d', true]);
  expect(seen(2, 3)).toEqual(['{{ x }}', false]);
  expect(seen(1, 4)).toEqual(['b{{ x }}c', false]);
});

test('the carets stand under the span, whatever is before it', () => {
  const place = { file: 'a', line: 1, column: 5, endLine: 1, endColumn: 8, source: '\ufeff\t😀 bad x' };
  expect(excerptOf(place)).toBe('> 1 | \t😀 bad x\n    | \t   ^^^');
  expect(excerptOf({ ...place, endLine: 2, endColumn: 1 })).toBe('> 1 | \t😀 bad x\n    | \t   ^^^^^');
});
