import { describe, expect, test } from 'vitest';
import { SharedStore } from '../../src/salt/files/reuse/store.js';
import { ask, memorySite } from '../site.js';

const TOP = "base: {'*': [main]}";
const UNKNOWN = "{% set u = salt['cmd.run']('x') %}\n";

function siteOf(files, pillar) {
  return memorySite({
    roots: { base: { 'top.sls': TOP, 'main.sls': 'a: test.nop', ...files } },
    pillarRoots: pillar && { base: { 'top.sls': TOP, ...pillar } },
  });
}

const check = (files, pillar) => ask('check', { platform: 'debian-12' }, siteOf(files, pillar));
const codes = ({ data }) => data.map(({ code }) => code);
const lenient = (source, site = siteOf({}), more = {}) =>
  ask(
    'render',
    { source, renderer: 'jinja', platform: 'debian-12', on_unanswered: 'unknown', ...more },
    site,
  );

describe('a top file with unknown values', () => {
  test.each([
    ['a name', "base:\n  '*':\n    - main\n    - roles.{{ u }}"],
    ['a list', "base:\n  '*': [main]\n  'm*': {{ u | json }}"],
    [
      'a list that a loop fills',
      "base:\n  '*': [main]\n  'm*':\n{% for r in u %}\n    - {{ r }}\n{% endfor %}",
    ],
    ['a target', "base:\n  '*': [main]\n  'G@role:{{ u }} and {{ u }}': [other]"],
    ['a section', "base:\n  '*': [main]\ndev:\n{% for r in u %}\n  {{ r }}: [a]\n{% endfor %}"],
  ])('has no finding for %s', (_, top) => {
    const files = { 'top.sls': UNKNOWN + top };
    const reply = check(files);
    expect(codes(reply)).toEqual([]);
    expect(reply.warnings.map(({ code }) => code)).toContain('unknown_branch');
    expect(
      codes(check({ 'main.sls': 'a: {test.nop: [name: {{ pillar.b }}]}' }, { ...files, 'main.sls': 'a: 1' })),
    ).toEqual([]);
  });

  test('still misses a name that is spelled out', () => {
    expect(codes(check({ 'top.sls': `${UNKNOWN}base: {'*': [main, 'roles.{{ u }}', roles.web]}` }))).toEqual([
      'state',
    ]);
  });
});

describe("a template's variables after a branch on an unknown value", () => {
  const managed = (rest, before = '') => ({
    'main.sls': `${UNKNOWN}${before}/a:\n  file.managed:\n    - source: salt://a.j2\n    - template: jinja\n${rest}\n`,
    'a.j2': '{{ port }}',
  });
  const arms = (text) => `{% if u == 1 %}\n${text}\n{% elif u == 2 %}\n${text}\n{% endif %}`;

  test.each([
    ['the only key', managed(`    - defaults:\n${arms('        port: 1')}`)],
    [
      'one key of several',
      managed(`    - defaults:\n        host: a\n${arms('        port: 1')}\n    - mode: 644`),
    ],
    ['the whole argument', managed(arms('    - context: {port: 1}'))],
    [
      'a key of a dict that is printed',
      managed('    - context: {{ d | json }}', `{% set d = {} %}${arms('{% do d.update(port=1) %}')}\n`),
    ],
  ])('are unknown where it sets %s', (_, files) => {
    expect(codes(check(files))).toEqual([]);
  });

  test.each([
    ['another argument', managed(`    - defaults:\n        host: a\n${arms('    - mode: 644')}`)],
    ['another state', managed(`    - defaults:\n        host: a\n${arms('b: test.nop')}`)],
    ['a value', managed("    - defaults:\n        host: {{ 'a' if u else 'b' }}")],
  ])('are still checked where it sets only %s', (_, files) => {
    expect(codes(check(files))).toEqual(['undefined']);
  });
});

describe('a key that a loop over an unknown value fills', () => {
  const data = `${UNKNOWN}peers:\n{% for p in u %}\n  {{ p }}: 1\n{% endfor %}\nempty:\nnet:\n  hosts:\n{%- for p in u %}\n  - {{ p }}\n{%- endfor %}\n`;
  const using = (expression) => `{% for k in ${expression} %}{% endfor %}a: test.nop`;

  test.each(['pillar.peers.items()', 'pillar.net.hosts', "salt['pillar.get']('peers').keys()"])(
    'is unknown in %s',
    (expression) => {
      expect(codes(check({ 'main.sls': using(expression) }, { 'main.sls': data }))).toEqual([]);
    },
  );

  test('is unknown in imported YAML', () => {
    const main = `{% import_yaml 'd.yaml' as d %}${using('d.peers.items()')}`;
    expect(codes(check({ 'main.sls': main, 'd.yaml': data }))).toEqual([]);
  });

  test('leaves an empty key beside it None', () => {
    expect(codes(check({ 'main.sls': using('pillar.empty.items()') }, { 'main.sls': data }))).toEqual([
      'undefined',
    ]);
  });
});

describe('what a real minion has and a made-up one lacks', () => {
  const withGrains = (code) => siteOf({ '_grains/own.py': `def main():\n    ${code}\n` });

  test.each([
    'grains.boardname',
    "grains['lvm'].vg0",
    "grains.get('boardname', 'none')",
    "'lvm' in grains",
    'grains.lvm is defined',
    "salt['grains.get']('lvm:vg0')",
    "salt['config.get']('config_dir')",
    "salt['config.option']('config_dir')",
    'opts.config_dir',
  ])('is unknown in %s', (expression) => {
    expect(lenient(`{{ ${expression} }}`).text).toBe('<computed>');
  });

  test('stays absent in an exact render, and for a minion that sends its grains', () => {
    const source = "{{ grains.get('boardname', 'none') }}";
    expect(lenient(source, undefined, { on_unanswered: 'fail' }).text).toBe('none');
    expect(lenient(source, undefined, { platform: undefined, grains: { os: 'Debian' } }).text).toBe('none');
  });

  test("may be set by the tree's _grains", () => {
    const source = "{{ grains.role }} {{ grains.get('other', 1) }}";
    for (const code of ["return {'role': 1}", 'return dict(role=1)', 'return json.load(open(FILE))'])
      expect(lenient(source, withGrains(code)).text).toBe('<computed> 1');
    expect(lenient(source, withGrains("return {'rack': 1}")).code).toBe('undefined');
    expect(lenient('{{ grains.os_famly }}', withGrains('return json.load(open(FILE))')).code).toBe(
      'undefined',
    );
  });

  test.each([
    ['a state sets grains', { 'g.sls': '{{ name }}: {grains.present: [value: 1]}' }],
    ['several files read it', { 'a.sls': "{{ grains.get('site') }}", 'b.jinja': '{{ grains.site }}' }],
    ['a compound target names it', { 'top.sls': "base: {'G@os:Debian and G@site:a': [main]}" }],
    ['a grain target names it', { 'top.sls': "base:\n  'site:a':\n    - match: grain\n    - main" }],
  ])('may be a grain that has no default, where %s', (_, files) => {
    expect(lenient("{{ grains.site }} {{ grains.get('site', 1) }}", siteOf(files)).text).toBe('<computed> 1');
  });

  test('is no grain that the system itself lacks', () => {
    const site = siteOf({ 'g.sls': 'a: {grains.present: [value: 1]}' });
    expect(lenient('{{ grains.oscodename }}', site, { platform: 'windows-11' }).code).toBe('undefined');
  });

  test('does not hide the pillar from config.get', () => {
    expect(lenient("{{ salt['config.get']('lvm') }}", undefined, { pillar: { lvm: 1 } }).text).toBe('1');
  });

  test('is not served from the result of a real minion', () => {
    const site = {
      ...siteOf({ 'main.sls': "a: {test.nop: [name: {{ grains.get('lvm', 'x') }}]}" }),
      store: new SharedStore(1e7),
    };
    for (const _ of [1, 2, 3]) expect(ask('check', {}, site).coverage.in_part).toEqual([]);
    expect(ask('check', { platform: 'debian-12' }, site).coverage.in_part).toHaveLength(1);
  });
});

describe("the tree's own filters, tests and globals, with Python off", () => {
  const code =
    "@jinja_filter('shout')\ndef f(x): pass\n@jinja_test()\ndef loud(x): pass\n@jinja_global('answer')\ndef g(): pass\n";
  const site = siteOf({ '_modules/own.py': code });

  test.each(["'a' | shout", "'a' is loud", 'answer()', "['a'] | map('shout') | first"])(
    'make %s unknown',
    (expression) => {
      expect(lenient(`{{ ${expression} }}`, site).text).toBe('<computed>');
    },
  );

  test('need an answer in an exact render', () => {
    const request = { source: "{{ 'a' | shout }}", renderer: 'jinja' };
    const need = { fun: 'jinja_filter.shout', args: ['a'] };
    expect(ask('render', request, site)).toMatchObject({ code: 'needs_answer', needs: [need] });
    expect(ask('render', { ...request, answers: [{ ...need, result: 'A' }] }, site).text).toBe('A');
    // The compiled template is shared with trees that lack the filter.
    expect(ask('render', request, siteOf({})).code).toBe('syntax');
  });
});
