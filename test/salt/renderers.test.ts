import { describe, expect, test } from 'vitest';
import { loadJson } from '../../src/semantics/json/index.js';
import { answer } from '../../src/service/answer.js';
import { ask, memorySite } from '../site.js';

function render(source, more) {
  return ask('render', { sls: 'a.b', files: { 'a/b.sls': source }, ...more });
}

describe('pipes', () => {
  test.each([
    ['a: {{ 1 }}\n', { text: 'a: 1\n', data: { a: 1 } }],
    ['#!yaml\na: "{{ 1 }}"', { data: { a: '{{ 1 }}' } }],
    ['#!jinja | json\n{"a": {{ 1 }}}', { text: '#!jinja | json\n{"a": 1}', data: { a: 1 } }],
    ['#!yaml_jinja\na: {{ 1 }}', { text: '#!yaml_jinja\na: 1', data: { a: 1 } }],
    ['#!saltern\na: {{ 1 }}', { text: '#!saltern\na: 1', data: { a: 1 } }],
    ['#!saltern jinja|json\n[{{ 1 }}]', { text: '#!saltern jinja|json\n[1]', data: [1] }],
    ['#!/bin/sh\na: {{ 1 }}', { text: '#!/bin/sh\na: 1', data: { a: 1 } }],
    ['#!jinja\n{{ 1 }}', { text: '#!jinja\n1' }],
    [' \n', { data: {} }],
    ['{# nothing #}', { text: '', data: {} }],
    ['\ufeffé: {{ 1 }}\r\nb: 2\r\n', { text: '\ufeffé: 1\nb: 2\n', data: { é: 1, b: 2 } }],
  ])('%j', (source, expected) => {
    const { data, text } = render(source);
    expect({ data, text }).toEqual(expected);
  });

  test.each(['py', 'mako|yaml', 'jinja|yaml|nacl', 'stateconf -o'])('%s is refused by name', (pipe) => {
    const name = /py|mako|nacl|stateconf/.exec(pipe)[0];
    expect(render(`#!${pipe}\n`)).toMatchObject({
      code: 'unsupported',
      line: 1,
      detail: expect.stringContaining(`'${name}'`),
    });
  });

  test("the request's renderer wins over an SLS's shebang, and the master's is the default", () => {
    expect(render('#!py\n{{ 1 }}', { renderer: 'jinja' }).text).toBe('#!py\n1');
    const site = memorySite({ opts: { renderer: 'yaml' } });
    expect(ask('render', { source: 'a: "{{ 1 }}"' }, site).data).toEqual({ a: '{{ 1 }}' });
  });

  test('stateconf renames local IDs, adds a goal, and hands its config to the template', () => {
    const source = [
      '#!stateconf yaml . jinja',
      '.params: {stateconf.set: [{port: 80}]}',
      '# --- end of state config ---',
      '.conf: {file.managed: [{contents: "{{ params.port }} {{ sls_dir }}"}, {require: [{pkg: .other::pkg}]}]}',
    ].join('\n');
    expect(render(source).data).toEqual({
      'a.b::params': { 'stateconf.set': [{ port: 80 }] },
      'a.b::conf': {
        'file.managed': [{ name: 'conf' }, { contents: '80 a' }, { require: [{ pkg: 'a.other::pkg' }] }],
      },
      'a.b::goal': { 'stateconf.set': [{ require: [{ stateconf: 'a.b::params' }, { file: 'a.b::conf' }] }] },
    });
  });
});

describe('options', () => {
  const source = '{% if true %}\nx\n{% endif %}';
  const files = { 'a.sls': source };

  test('jinja_sls_env is for SLS files and jinja_env for the rest', () => {
    const texts = (opts) =>
      [{ sls: 'a' }, { path: 'a.sls' }].map(
        (target) => ask('render', { ...target, files, renderer: 'jinja' }, memorySite({ opts })).text,
      );
    expect(texts({ jinja_sls_env: { trim_blocks: true } })).toEqual(['x\n', '\nx\n']);
    expect(texts({ jinja_env: { TRIM_BLOCKS: true } })).toEqual(['\nx\n', 'x\n']);
  });

  test('allow_undefined prints a missing name as nothing', () => {
    expect(render('a: 1{{ nope }}', { opts: { allow_undefined: true } }).data).toEqual({ a: 1 });
  });

  test('pillar_override is merged over the pillar', () => {
    const pillars = { pillar: { a: { x: 1, y: 1 } }, pillar_override: { a: { y: 2 } } };
    expect(render('{{ pillar | json }}', pillars).data).toEqual({ a: { x: 1, y: 2 } });
    const opts = { pillar_source_merging_strategy: 'overwrite' };
    expect(render('{{ pillar | json }}', { ...pillars, opts }).data).toEqual({ a: { y: 2 } });
  });

  test.each([
    ["{{ None | strftime('%F %H') }}", { now: '2031-03-09T10:00:00' }, '2031-03-09 10'],
    ['{{ range(1000) | random }}', { seed: 1 }, '137'],
  ])('%s can be cached only once it is pinned', (text, pin, expected) => {
    const run = (more) =>
      answer(
        'render',
        () => loadJson(JSON.stringify({ source: text, renderer: 'jinja', ...more })),
        memorySite(),
      );
    expect(run({})).toMatchObject({ status: 200, cacheable: false });
    expect([run(pin).cacheable, run(pin).body.get('text')]).toEqual([true, expected]);
  });
});

describe('liquid', () => {
  const liquid = (text, more, site) =>
    ask(
      'render',
      { path: 'f/a.liquid', ...more, files: { 'f/a.liquid': text, 'f/part.liquid': '<{{ grains.id }}>' } },
      site,
    );

  test('is chosen by the extension, or by name', () => {
    expect(liquid('{{ "a" | upcase }}').text).toBe('A');
    expect(liquid('{{ "a" | upper }}', { renderer: 'jinja' }).text).toBe('A');
    expect(ask('render', { source: 'a: {{ 1 | plus: 1 }}', renderer: 'liquid|yaml' }).data).toEqual({ a: 2 });
  });

  test('has the same variables, functions and roots', () => {
    const text =
      "{{ pillar.a }} {{ n }} {{ 'pillar.get' | salt: 'b', 3 }} {{ tpldir }} {% render 'f/part.liquid' %}{% include './part.liquid' %}";
    expect(liquid(text, { pillar: { a: 1 }, context: { n: 2 } })).toMatchObject({
      text: '1 2 3 f <minion><minion>',
      warnings: [{ code: 'not_in_salt' }],
    });
    expect(liquid("{{ 'now' | date: '%F' }}", { now: 86400 }).text).toBe('1970-01-02');
  });

  test('names a missing template as Jinja does', () => {
    expect(liquid("{% include 'f/nope' %}").detail).toBe("there is no template 'f/nope'");
  });

  test.each([
    ['\n{{ nope }}', 'undefined'],
    ['\n{{ grains.constructor.name }}', 'undefined'],
    ['\n{% if true %}', 'syntax'],
    ["\n{% include '/etc/hostname' %}", 'template_not_found'],
    ["\n{% include '../../package.json' %}", 'template_not_found'],
    ["\n{{ 'cmd.run' | salt: 'id' }}", 'needs_answer'],
    ["\n{% include 'f/a.liquid' %}", 'limit'],
    ['\n{% for i in (1..999) %}{% for j in (1..999) %}{% endfor %}{% endfor %}', 'limit'],
    ['\n{% for i in (1..999999999) %}{% endfor %}', 'limit'],
  ])('%j fails with %s', (text, code) => {
    expect(liquid(text, {}, memorySite({ limits: { steps: 10_000 } }))).toMatchObject({
      code,
      file: 'f/a.liquid',
      line: 2,
    });
  });
});

test("Liquid's nil reaches a function as None", () => {
  const source = "{{ 'slsutil.serialize' | salt: 'json', nil }}";
  expect(ask('render', { source, renderer: 'liquid' }).text).toBe('null');
});
