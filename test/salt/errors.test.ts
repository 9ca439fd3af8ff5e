import { describe, expect, test } from 'vitest';
import { ask, memorySite } from '../site.js';

function fail(source, more = {}) {
  return ask('render', { sls: 'a', ...more, files: { 'a.sls': source, ...more.files } });
}

describe('places', () => {
  test('an error has its line, column, excerpt and chain', () => {
    const files = {
      'b.jinja': '\n\n{% import "c.jinja" as c %}',
      'c.jinja': '{% set d = {"port": 1} %}\n{{ 1 + d.prot }}\n',
    };
    expect(fail('x: 1\n{% include "b.jinja" %}', { files })).toMatchObject({
      status: 422,
      code: 'undefined',
      detail: "d.prot is undefined: the dict has no key 'prot'. Did you mean 'port'?",
      file: 'c.jinja',
      line: 2,
      column: 10,
      excerpt: '  1 | {% set d = {"port": 1} %}\n> 2 | {{ 1 + d.prot }}\n    |          ^^^^',
      chain: [
        { file: 'a.sls', line: 2 },
        { file: 'b.jinja', line: 3 },
      ],
    });
  });

  test('an undefined value that is used later names where it was looked up', () => {
    expect(fail('{% set v = grains.nope %}\n\n{{ v }}')).toMatchObject({
      line: 3,
      detail: expect.stringContaining('a.sls on line 1'),
    });
  });

  test("a syntax error in an imported file is that file's", () => {
    expect(fail('\n{% import "b" as b %}', { files: { b: '\n\n{% for x in y %}\n' } })).toMatchObject({
      code: 'syntax',
      file: 'b',
      line: 3,
      chain: [{ file: 'a.sls', line: 2 }],
    });
  });

  test('CRLF changes no line or column', () => {
    expect(fail('a: 1\r\nb: 2\r\nc: {{ 1 / 0 }}\r\n')).toMatchObject({
      code: 'runtime',
      line: 3,
      column: 7,
      end_column: 12,
    });
  });
});

describe('a YAML fault maps back to the line that wrote it', () => {
  const macro = '{% macro m() -%}\nok: 1\nbad: x: y\n{%- endmacro %}\n';
  test.each([
    ['a loop', '{% for n in range(9) %}\nk{{ n }}: 1\n{% endfor %}\nbad: x: y', 4],
    ['trimmed white space', '{%- set a = 1 -%}\n\n\n{#- note\n\n -#}\nok: 1\nbad: x: y', 8],
    ['a macro', `${macro}{{ m() }}`, 3],
    ['an indented macro', `${macro}top:\n  {{ m() | indent(2) }}`, 3],
    ['a set block', '{% set t %}\nok: 1\nbad: x: y\n{% endset %}\n\n{{ t }}', 3],
    ['a filter block', 'top:\n{% filter indent(2, true) %}\nok: 1\nbad: x: y\n{% endfilter %}', 4],
    ['a value of several lines', 'ok: 1\nk: {{ "1\\n\\n\\nbad: x: y" }}\nz: 1', 2],
    ['a load_yaml block', '\n{% load_yaml as d %}\nok: 1\nbad: x: y\n{% endload %}', 4],
    ['a repeated key', '{% for n in [1, 1] %}\n\nk{{ n }}: 1\n{% endfor %}', 3],
    ['a pipe without Jinja', '#!yaml\nok: 1\nbad: x: y', 3],
  ])('through %s', (_, source, line) => {
    expect(fail(source)).toMatchObject({ code: 'yaml', file: 'a.sls', line });
  });

  test.each(['{% include "b" %}', '{% import_yaml "b" as b %}'])('through %s', (tag) => {
    expect(fail(`\n\n\n\n${tag}`, { files: { b: 'ok: 1\nbad: x: y' } })).toMatchObject({
      code: 'yaml',
      file: 'b',
      line: 2,
    });
  });

  test('and so does a JSON fault', () => {
    expect(fail('#!jinja|json\n{% set a = 1 %}\n{"a": {{ a }},\n}')).toMatchObject({ status: 422, line: 4 });
  });
});

describe('near matches', () => {
  test.each([
    ['{% set port = 1 %}{{ prot }}', 'port'],
    ['{{ grain.os }}', 'grains'],
    ['{{ 1 | tojsno }}', 'tojson'],
    ['{% if true %}{{ 1 is strnig }}{% endif %}', 'string'],
    ['{% include "f/mpa.jinja" %}', 'f/map.jinja'],
    ['{% include "map.jinja" %}', 'f/map.jinja'],
    ['{% from "f/map.jinja" import setings %}{{ setings }}', 'settings'],
    ['{% macro m(name) %}{% endmacro %}{{ m(nmae=1) }}', 'name'],
    ['{{ salt["pillar.gte"]("a") }}', 'pillar.get'],
  ])('%s suggests %s', (source, name) => {
    expect(fail(source, { files: { 'f/map.jinja': '{% set settings = 1 %}' } }).suggestions).toContain(name);
  });

  test.each(['web.conifg', 'web/config.sls'])('the SLS %s suggests web.config', (sls) => {
    expect(ask('render', { sls, files: { 'web/config.sls': '' } })).toMatchObject({
      status: 404,
      suggestions: ['web.config'],
    });
  });
});

describe('pillar values are masked', () => {
  test('in another case, also outside quotes', () => {
    const source = "{{ raise(pillar.key | upper ~ ' ' ~ pillar.key | lower) }}";
    expect(fail(source, { pillar: { key: 'Hunter-2' } }).detail).toBe('*** ***');
  });

  test.each([
    ['v | title', '***'],
    ['v | base64_encode', '***'],
    ['v | urlencode', '***'],
    ["{'k': v} | urlencode", 'k=***'],
    ['v | json', '"***"'],
    ['v | tojson', '"***"'],
    ['v | yaml_squote', "'***'"],
    ['v | quote', "'***'"],
  ])('after %s', (expression, detail) => {
    const source = `{% set v = pillar.key %}{{ raise(${expression}) }}`;
    expect(fail(source, { pillar: { key: 'hunter\'s <é>/"2"!' } }).detail).toBe(detail);
  });

  test('however long the value or the message', () => {
    expect(fail('{{ raise(pillar.key) }}', { pillar: { key: 'a'.repeat(100_000) } }).detail).toBe('***');
    expect(fail(`{{ raise("'" ~ 'a' * 9000000) }}`).code).toBe('runtime');
    expect(fail(`{{ raise("'" ~ '\\\\a' * 7000000) }}`).code).toBe('runtime');
  });

  test('in the keys that a failed /context has read', () => {
    const source = "{{ salt.pillar.get('users:' ~ pillar.key) }}{{ nope }}";
    const { reads } = ask('context', { sls: 'a', files: { 'a.sls': source }, pillar: { key: 'Hunter-2' } });
    expect(reads.pillar).toEqual(['key', 'users:***']);
  });

  const pillar = { pw: 'Tr0ub-4dor', pin: 90210, short: 'xq', quoted: "it's\nZebra9", list: ['in-a-list'] };
  test.each([
    ['{{ {}[pillar.pw] }}', 'Tr0ub'],
    ['{{ {}[pillar.pw | upper] }}', 'TR0UB'],
    ["{{ {}[pillar.pw.split('-')[0]] }}", 'Tr0ub'],
    ["{{ {}['x' ~ pillar.pw] }}", 'Tr0ub'],
    ['{{ {}[pillar.pin] }}', '90210'],
    ['{{ {}[pillar.short] }}', 'xq'],
    ['{{ {}[pillar.quoted] }}', 'Zebra9'],
    ["{{ {}[pillar.pop('pw')] }}", 'Tr0ub'],
    ['{{ raise(pillar.list[0]) }}', 'in-a-list'],
    ['{% include pillar.pw %}', 'Tr0ub'],
    ["{{ {pillar.pw: 1}['Tr0ub' ~ '-4dot'] }}", '4dor'],
    ['{{ pillar.pw }}: 1\n{{ pillar.pw }}: 2', 'Tr0ub'],
  ])('%s', (source, secret) => {
    const reply = fail(source, { pillar });
    expect(reply.status).toBe(422);
    expect(JSON.stringify(reply)).not.toContain(secret);
  });

  test('also those of the mounted pillar, whose files have no excerpt', () => {
    const site = (text) =>
      memorySite({ pillarRoots: { base: { 'top.sls': "base: {'*': [p]}", 'p.sls': text } } });
    const used = ask('render', { source: '{{ {}[pillar.pw] }}' }, site('pw: Tr0ub-4dor'));
    const broken = ask('render', { source: 'a: {{ 1 }}' }, site('pw: Tr0ub-4dor\nb: {{ nope }}'));
    expect([used.code, broken.file, broken.line]).toEqual(['undefined', 'p.sls', 2]);
    expect(JSON.stringify([used, broken])).not.toContain('Tr0ub');
  });

  test('but not what the template itself spells out', () => {
    expect(fail('{{ grains.nginx }}', { pillar: { role: 'nginx' } }).detail).toContain("'nginx'");
  });

  test('and not a part of our own words', () => {
    expect(fail('{% include "x" %}', { pillar: { dir: 'temp' } }).detail).toContain('no template');
    expect(fail('{% include "/x" %}', { pillar: { user: 'salt' } }).detail).toContain('Salt would');
  });

  test('and not the name of a saltenv or an SLS', () => {
    const request = { sls: ['a'], files: { 'a.sls': 'include: [gone]' }, pillar: { repository: 'base' } };
    expect(ask('states', request).detail).toContain("'base'");
  });

  test('and not the results in needs and logs', () => {
    expect(fail('{{ salt.user.info(pillar.pw) }}', { pillar }).needs[0].args).toEqual([pillar.pw]);
    expect(fail('{% do salt.log.info(pillar.pw) %}', { pillar }).logs).toEqual([
      { level: 'info', message: pillar.pw, file: 'a.sls', line: 1, root: 'states' },
    ]);
  });
});
