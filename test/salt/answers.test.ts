import { describe, expect, test } from 'vitest';
import { ask } from '../site.js';

function render(source, more) {
  return ask('render', { source, renderer: 'jinja', ...more });
}

describe('answers', () => {
  test('a call that needs the minion says exactly what to run', () => {
    expect(render("\n{{ salt.mine.get(('a', 1), 'f', tgt_type='list') }}")).toMatchObject({
      code: 'needs_answer',
      line: 2,
      needs: [{ fun: 'mine.get', args: [['a', 1], 'f'], kwargs: { tgt_type: 'list' } }],
    });
  });

  test('an answer for these arguments wins over one for any', () => {
    const answers = [
      { fun: 'cmd.run', result: 'any' },
      { fun: 'cmd.run', args: ['id'], result: 'exact' },
    ];
    const source = "{{ salt.cmd.run('id') }} {{ salt.cmd.run('id', cwd='/') }}";
    expect(render(source, { answers }).text).toBe('exact any');
  });

  test('an answer overrides a built-in, and answers a host filter', () => {
    const answers = [
      { fun: 'grains.get', args: ['a'], result: null },
      { fun: 'filter.which', args: ['sh'], result: '/bin/sh' },
    ];
    const source = "{{ salt.grains.get('a') }} {{ salt.grains.get('id') }} {{ 'sh' | which }}";
    expect(render(source, { answers }).text).toBe('None minion /bin/sh');
  });

  test('each call gets its own copy', () => {
    const answers = [{ fun: 'my.list', result: [] }];
    expect(render('{% do salt.my.list().append(1) %}{{ salt.my.list() }}', { answers }).text).toBe('[]');
  });

  test('a custom function is in salt only once it is answered', () => {
    const source = "{{ 'my.fun' in salt }} {{ 'pkg.version' in salt }}";
    expect(render(source).text).toBe('False True');
    expect(render(source, { answers: [{ fun: 'my.fun', result: 1 }] }).text).toBe('True True');
  });
});

describe('unknown values', () => {
  const unknown = (source) =>
    render(`{% set u = salt.cmd.run('x') %}\n${source}`, { on_unanswered: 'unknown' });

  test.each([
    'u',
    'u.a[0](1)',
    "'a' ~ u",
    '1 + u',
    '-u',
    'u[1:]',
    'u | int | string',
    "'a' | replace('a', u)",
    'u | default(1)',
    "u or 'b'",
    'not u',
    'u == 1',
    '1 < 2 < u',
    "u in ['a']",
    '[u] == [1]',
    "{'a': (u, 1)} != {'a': (2, 1)}",
    "{u: 1} == {'a': 1}",
    '[1, u] < [1, 2]',
    '[[u, 1]] < [[0, 2]]',
    '[u] in [[1], [2]]',
    '[1] not in [[u]]',
    "'a' in {u: 1}",
    "1 in {'a': u}.values()",
    '[u] is eq([1])',
    '1 is in([u])',
    'u is string',
    "'{}'.format(u)",
    "'%s' % u",
    "{'a': 1}[u]",
    "{'a': 1}.get(u)",
    'range(u)',
    '[u, 1] | max',
    '[1, u] | max',
    "[1, u] | map('int') | min",
    '[u].count(1)',
    '(1, [u]).count([1])',
    '[u].index(1)',
    '[u, 1].index(1)',
    '[1, u, 1].index(1, 1)',
    '[1, 2] | difference([u])',
    '[1, 2] | intersect(lst2=[u])',
    "[{'a': 1}] | symmetric_difference([{'a': u}])",
    '[u] | compare_lists([1])',
    "{'a': u} | compare_dicts({'a': 1})",
    "'a' | substring_in_list([u])",
    '[1, u] | exactly_one_true',
    '((u,) | unique).issubset([1])',
    "{'a': 1}.keys().isdisjoint([u])",
    "[u, 'a'] | join(',') | truncate(10, true, '', 0)",
    'salt.pillar.get(u)',
    'salt.slsutil.merge({}, u)',
  ])('%s is computed', (expression) => {
    expect(unknown(`{{ ${expression} }}`)).toMatchObject({
      text: '\n<computed>',
      warnings: [{ code: 'unanswered', line: 1 }],
    });
  });

  test.each([
    ['{% if u %}a{% else %}b{% endif %}', 'b'],
    ['{% if [u] == [1] %}a{% else %}b{% endif %}', 'b'],
    ["{{ salt.grains.filter_by({'default': {'a': 1}}, merge=u) }}", "{'a': 1}"],
    ["{{ [[u]] | select('eq', [1]) | list }}", '[]'],
    ['{% set l = [u] %}{% do l.remove(1) %}{{ l }}', '[<computed>]'],
    ['{% for k in [1, 2] | difference([u]) %}a{% else %}b{% endfor %}', 'b'],
    ['{% if u or true %}a{% endif %}', 'a'],
    ["{{ 'a' if u > 1 else 'b' }}", 'b'],
    ['{% for k, v in u.items() %}a{% else %}b{% endfor %}', 'b'],
  ])('%s is a branch', (source, text) => {
    const warnings = [{ code: 'unanswered' }, { code: 'unknown_branch', line: 2 }];
    expect(unknown(source)).toMatchObject({ text: `\n${text}`, warnings });
  });

  test.each([
    [
      '{{ [u] == [] }} {{ [u, 1] == [2, 3] }} {{ [u] != none }} {{ [1, u] < [2, 0] }}',
      'False False True True',
    ],
    ["{{ {'a': u} == {'b': 1} }} {{ 'b' in {'a': u} }} {{ [1] in [[u], [1]] }}", 'False False True'],
    ['{{ [1, u].index(1) }} {{ [[u], 1].count(1) }} {{ [1, u] | union([1]) }}', '0 1 [1, <computed>]'],
    ['{% set l = [1, u] %}{% do l.remove(1) %}{{ l }}', '[<computed>]'],
    ['{{ [1, 2] | select | max }} {{ [2, 1] | intersect([1, 2] | select) }}', '2 [2]'],
    ['{{ 1 | default(u) }} {{ u is defined }}', '1 True'],
    ["{{ salt.grains.get('id', u) }} {{ {'a': 1}.get('a', u) }}", 'minion 1'],
    ["{% set a, b = u %}{{ {'k': b} | json }}", '{"k": "<computed>"}'],
    ['{% set l = [] %}{% do l.append(u) %}{{ l }}', '[<computed>]'],
    ['{% macro m(v) %}v={{ v }}{% endmacro %}{{ m(u) }}', 'v=<computed>'],
  ])('%s keeps what is known', (source, text) => {
    expect(unknown(source).text).toBe(`\n${text}`);
  });

  test.each([
    [
      '{% set s %}x{{ u }}{% endset %}{{ s | md5 }} {{ s.upper() }} {{ s == "xa" }}',
      '<computed> <computed> <computed>',
    ],
    ['{% set s %} x{{ u }}{% endset %}{{ s | trim }} {{ s is string }}', 'x<computed> True'],
    [
      "{% set s %}x{{ u }}{% endset %}{{ [s] | map('md5') | list }} {{ [s] == ['xa'] }}",
      '[<computed>] <computed>',
    ],
    ['{% macro m() %}{{ u }}{% endmacro %}{{ m() | int }}', '<computed>'],
    [
      "{% set s %}x{{ u }}{% endset %}{{ salt.hashutil.md5_digest(s) }} {{ salt.pillar.get(s, 'd') }}",
      '<computed> <computed>',
    ],
    ["{% set s %}a: {{ u }}{% endset %}{{ salt.slsutil.deserialize('yaml', s) | list }}", "['a']"],
    [
      '{% set d = {}.fromkeys(range(5000)) %}{% for k in d if k not in d.keys() %}{% endfor %}{{ -1 in d }}',
      'False',
    ],
    ['{{ salt.slsutil.boolstr(value=u) }}', '<computed>'],
    ['{% load_yaml as y %}{a: {{ u }}, b: 1}{% endload %}{{ y.a.c }} {{ y.b }}', '<computed> 1'],
    ['{{ [u] | json | md5 }} {{ 1 in [u] }} {{ 1 in [u, 1] }}', '<computed> <computed> True'],
    ["{{ [u, '1'] | map('int') | list }}", '[<computed>, 1]'],
    [
      '{% from u import x %}{% import_yaml u as y %}{% include u %}{{ x }} {{ y.z }}',
      '<computed> <computed>',
    ],
  ])('%s stays computed through text', (source, text) => {
    expect(unknown(source).text).toBe(`\n${text}`);
  });

  const head = "{% set u = salt.cmd.run('x') %}\n";
  const files = {
    'a.sls': `${head}include: [b, {{ u }}]
{{ u }}/f: {file.managed: [require: [file: {{ u }}/f]]}
{{ u }}/f: {file.managed: [mode: 600]}
packages: {pkg.installed: [names: {{ u }}, require: {{ u }}, watch_in: {{ u }}]}
arguments: {test.nop: {{ u }}}
body: {{ u }}`,
    'b.sls': `${head}{{ u }}/f: {file.absent: []}`,
  };

  test('states compile with computed IDs, includes and lists', () => {
    const { data } = ask('states', { sls: ['a'], files, format: 'low', on_unanswered: 'unknown' });
    expect(data.map(({ fun }) => fun)).toEqual(['absent', 'managed', 'managed', 'installed', 'nop']);
  });

  test('a source in a computed saltenv is passed over', () => {
    const sls = `${head}/f: {file.managed: [source: 'salt://f', saltenv: {{ u }}]}`;
    expect(ask('check', { sls: ['a'], files: { 'a.sls': sls } }).data).toEqual([]);
  });

  test.each([
    ['u', 'warning'],
    ['false', 'error'],
  ])("a value that a map leaves undefined after `if %s` is an SLS's %s", (condition, severity) => {
    const map = `${head}{% if ${condition} %}{% set host = 'a' %}{% endif %}\n{% set m = {'host': host} %}`;
    const sls = "{% from 'map.jinja' import m %}\n{{ m.host }}: test.nop";
    const files = { 'a.sls': sls, 'b.sls': 'b: test.nop', 'map.jinja': map };
    const { data } = ask('check', { sls: ['a', 'b'], files });
    expect(data).toMatchObject([{ code: 'undefined', severity, file: 'a.sls', line: 2 }]);
  });

  test('and they are no findings', () => {
    expect(ask('check', { sls: ['a'], files }).data).toEqual([]);
  });
});
