import { describe, expect, test } from 'vitest';
import { ask, memorySite } from '../site.js';

function siteOf(main, { files = {}, pillar, top = '[main]' } = {}) {
  const roots = { base: { 'top.sls': `base: {'*': ${top}}`, 'main.sls': main, ...files } };
  return {
    ...memorySite({ roots, pillarRoots: pillar && { base: pillar } }),
    privateFiles: ['private', '*.key'],
    privatePillar: ['private.*'],
  };
}

const USES = {
  'an include': ['include: [private.a]\na: test.nop', 'private/a.sls'],
  'an include by a glob': ["include: ['private.*']\na: test.nop", 'private/*.sls'],
  'an import': ["{% from 'private/m.jinja' import m %}a: {test.nop: [name: {{ m.x }}]}", 'private/m.jinja'],
  'a macro': [
    "{% import 'private/m.jinja' as m %}\n{{ m.b() }}\na: {test.nop: [require: [pkg: b]]}",
    'private/m.jinja',
  ],
  import_yaml: [
    "{% import_yaml 'private/d.yaml' as d %}a: {test.nop: [name: {{ d.x.y }}]}",
    'private/d.yaml',
  ],
  'an included template': ["{% include 'private/t' ignore missing %}\na: test.nop", 'private/t'],
  'cp.get_file_str': [
    "a: {test.nop: [name: {{ salt['cp.get_file_str']('salt://a.key').strip() }}]}",
    'a.key',
  ],
  'slsutil.renderer': [
    "a: {test.nop: [name: {{ salt['slsutil.renderer']('salt://private/d').x }}]}",
    'private/d',
  ],
  'a source': ['/a: {file.managed: [source: salt://tls/a.key]}', 'tls/a.key'],
  'a folder': ['/a: {file.recurse: [source: salt://private/d]}', 'private/d/'],
};

describe('a file that lives elsewhere', () => {
  test.each(Object.entries(USES))('is no finding as %s, and is listed as not seen', (_, [main, file]) => {
    const { data, coverage } = ask('check', {}, siteOf(main));
    expect(data).toEqual([]);
    expect(coverage.skipped).toEqual([{ file, root: 'states', reason: 'the config lists it as private' }]);
    expect(coverage.checked).toEqual([]);
  });

  test.each([
    '/a: {file.managed: [source: salt://private/{{ pillar.token }}.pem]}',
    '/a: {file.managed: [source: salt://private/{{ pillar.token | md5 }}.pem]}',
    '/a: {file.recurse: [source: salt://private/{{ pillar.token | reverse }}]}',
    'include: [private.{{ pillar.token | upper }}]',
    "{% include 'private/' ~ pillar.token | reverse %}",
  ])('is listed with no secret in its path: %s', (main) => {
    const pillar = { 'top.sls': "base: {'*': [a]}", 'a.sls': 'token: Zq8xWv7Kp2Lm' };
    const reply = ask('check', {}, siteOf(main, { pillar }));
    expect(reply.coverage.skipped).toMatchObject([{ file: expect.stringContaining('***') }]);
    expect(JSON.stringify(reply)).not.toMatch(/Zq8xW|mL2pK|[\da-f]{32}/i);
    const open = ask('check', { mask: 'none' }, siteOf(main, { pillar }));
    expect(open.coverage.skipped[0].file).toMatch(/Zq8xW|mL2pK|[\da-f]{32}/i);
  });

  test("is listed with no secret in its path where a pillar file's include has one", () => {
    const a = "{% set token = 'Zq8xWv7Kp2Lm' %}token: {{ token }}\ninclude: [private.{{ token }}]";
    const reply = ask(
      'check',
      {},
      siteOf('a: test.nop', { pillar: { 'top.sls': "base: {'*': [a]}", 'a.sls': a } }),
    );
    expect(reply.coverage.skipped).toMatchObject([{ file: 'private/***.sls', root: 'pillar' }]);
    expect(JSON.stringify(reply)).not.toContain('Zq8xW');
  });

  test('needs an answer in an exact render, and the answer is its text', () => {
    const site = siteOf('a: test.nop', { top: '[main, private.b]' });
    const need = { fun: 'state_file', args: ['private/b.sls'] };
    expect(ask('states', {}, site)).toMatchObject({ code: 'needs_answer', needs: [need] });
    const { data } = ask('states', { answers: [{ ...need, result: 'b: test.nop' }] }, site);
    expect(Object.keys(data)).toEqual(['a', 'b']);
  });

  test("may be a pillar file's import", () => {
    const pillar = {
      'top.sls': "base: {'*': [a]}",
      'a.sls': "{% from 'private/x.sls' import x %}a: {{ x }}",
    };
    const { data, coverage } = ask('check', {}, siteOf('a: test.nop', { pillar }));
    expect(data).toEqual([]);
    expect(coverage.skipped).toMatchObject([{ file: 'private/x.sls', root: 'pillar' }]);
  });

  test('may meet a requisite, but a near name is still pointed out', () => {
    const main =
      'include: [private.a]\nnginx: test.nop\nb: {test.nop: [require: [pkg: other, sls: private.a, test: ngnix]]}';
    expect(ask('check', {}, siteOf(main)).data).toMatchObject([
      { severity: 'warning', suggestions: ['nginx'] },
    ]);
  });

  test('hides no other missing file, and as a source meets no requisite', () => {
    const main =
      '/a: {file.managed: [source: salt://a.key, require: [pkg: b]]}\n/b: {file.managed: [source: salt://b]}';
    const found = ask('check', {}, siteOf(main)).data.map(({ code, severity }) => `${code} ${severity}`);
    expect(found.sort()).toEqual(['missing_requisite error', 'missing_source error']);
  });

  test('may be a module, unless its name is a slip of a known one', () => {
    const site = { ...siteOf('a: inhouse.present\nb: flie.absent'), privateFiles: ['_states'] };
    expect(ask('check', {}, site).data).toMatchObject([{ code: 'unknown_state', line: 2 }]);
  });

  test('is no green run if there is nothing else', () => {
    expect(ask('check', {}, siteOf('', { top: '[private.a]' })).data).toMatchObject([
      { code: 'nothing_checked' },
    ]);
  });
});
