/** What one minion's render left or met must not reach another minion through the file cache. */
import { expect, test } from 'vitest';
import { compareMinion, planOf } from '../../src/project/preview/diff/tasks.js';
import { upgradeOf, upgradePlanOf } from '../../src/project/preview/upgrade/tasks.js';
import { SharedStore } from '../../src/salt/files/reuse/store.js';
import { loadJson } from '../../src/semantics/json/index.js';
import { ask } from '../site.js';
import { checked, managed, siteOf, TEMPLATE } from './faulty-trees.js';

const LENIENT = { on_unanswered: 'unknown' };

function cachingSite(files, store = new SharedStore(8 * 1024 * 1024)) {
  return siteOf({ 'top.sls': "base: {'*': [a]}", 'pillar/a.sls': '', 'pillar/b.sls': '', ...files }, store);
}

const valueFor = (request, site) => ask('states', { ...LENIENT, ...request }, site).data.a.test[0].v;

test.each([
  ['render', { path: 'a.sls' }],
  ['top', {}],
])("/%s gives no minion the warnings of another's pillar", (route, fields) => {
  const site = cachingSite({
    'a.sls': 'a: test.nop',
    'pillar/b.sls': 'include: [{a: {defaults: {x: 1}}}, {c: {}}, {c: {defaults: {x: 2}}}]',
    'pillar/c.sls': 'c: 1',
  });
  const codesOf = (id) => ask(route, { id, ...fields }, site).warnings.map(({ code }) => code);
  expect(codesOf('web1')).toContain('ignored_defaults');
  expect(codesOf('web2')).toEqual([]);
});

test.each([
  ['web1', 'web2'],
  ['web2', 'web1'],
])("a macro's branch for one file makes nothing unknown in the next, for %s and %s", (...ids) => {
  const calling = (id, given) => `{% from "m.j2" import m %}\n${id}:\n  test.nop:\n{{ m(${given}) }}`;
  const site = cachingSite({
    'top.sls': "base: {web1: [x], '*': [a]}",
    'm.j2': '{% macro m(on) %}\n    - v:\n{% if on %}\n        k: 1\n{% endif %}\n{% endmacro %}',
    'x.sls': calling('x', 'salt.cmd.run("x")'),
    'a.sls': calling('a', 'false'),
    'pillar/a.sls': 'a: {{ salt.cmd.run("y") }}',
  });
  expect(ids.map((id) => valueFor({ id }, site))).toEqual([null, null]);
  expect(ask('states', { id: 'web1', ...LENIENT }, site).data.x.test[0].v).toBe('<computed>');
});

test("a set among a minion's own arguments is never taken for a state's name", () => {
  const site = cachingSite({
    'a.sls':
      'a: {test.nop: [{v: !!set {x, y}}, {w: {{ grains.id }} }]}\nb: {test.nop: [{name: n}]}\nc: {test.nop: [{require_in: [{test: n}]}]}',
  });
  for (let n = 0; n < 6; n++) expect(checked({ id: `web${n}` }, site).data).toEqual([]);
});

test.each(['grains.get("zpool", 1)', '"zpool" in grains', 'grains.zpool is defined'])(
  'a real minion that lacks a grain says nothing of a platform: %s',
  (lookup) => {
    const site = cachingSite({ 'a.sls': `a: {test.nop: [{v: "{{ ${lookup} }}"}]}` });
    expect(valueFor({}, site)).not.toBe('<computed>');
    expect(valueFor({ platform: 'debian-12' }, site)).toBe('<computed>');
  },
);

test('a pillar that asks for a grain of one system is not taken from another', () => {
  const site = cachingSite({
    'a.sls': 'a: {test.nop: [{v: "{{ pillar.v }}"}]}',
    'pillar/a.sls': 'v: {{ grains.get("motherboard", "none") }}',
  });
  expect(valueFor({ platform: 'debian-12' }, site)).toBe('none');
  expect(valueFor({ platform: 'windows-2022' }, site)).toBe('<computed>');
});

test.each(['', '{% set all = grains | json %}'])(
  "a preview's template that asks a platform for a grain goes on without it, after '%s'",
  (head) => {
    const store = new SharedStore(8 * 1024 * 1024);
    const sites = ['old', 'new'].map((word) =>
      cachingSite(
        {
          'a.sls': `a:\n${managed('/a', ...TEMPLATE)}`,
          't.j2': `${head}${word} {{ grains.get("zpool") }}\n`,
        },
        store,
      ),
    );
    const { question, minions } = planOf(
      loadJson('{"from": {}, "to": {}, "minions": [{"platform": "debian-12"}]}'),
    );
    expect(JSON.stringify(compareMinion(question, minions[0], sites).entry)).toContain('+new <computed>');
  },
);

test('an upgrade hides what a kept template made of a secret, for every minion', () => {
  const site = cachingSite({
    'a.sls': `a:\n${managed('/a', ...TEMPLATE)}\n{% if salt.cmd.run("x") %}\n    - context: {given: 1}\n{% endif %}\n`,
    't.j2':
      '{{ given }}\n{% if grains.saltversioninfo[0] >= 3008 %}{{ pillar.by[pillar.word | reverse] }}{% endif %}',
    'pillar/a.sls': 'word: hunter22\nby: {}',
  });
  const ids = Array.from({ length: 8 }, (_, n) => ({ id: `web${n}` }));
  const { question, minions } = upgradePlanOf(
    loadJson(JSON.stringify({ from: 3006, to: 3008, minions: ids })),
  );
  for (const minion of minions) {
    const details = upgradeOf(question, minion, site, []).effects.map(({ json }) => JSON.parse(json).detail);
    expect(details).toEqual(["pillar.by[...] is undefined: the dict has no key '***'"]);
  }
});

test('a template that changes its context is masked alike, whether its state is kept or not', () => {
  const source = '{{ c.pop("k") }}\n{{ pillar.by[pillar.word | reverse] }}';
  const site = cachingSite({
    'a.sls': `a:\n${managed('/a', ...TEMPLATE, 'context: {c: {k: 1}}')}`,
    't.j2': source,
    'pillar/a.sls': 'word: hunter22\nby: {}',
  });
  const detail = "pillar.by[...] is undefined: the dict has no key '***'";
  for (let n = 0; n < 8; n++) expect(checked({ id: `web${n}` }, site).data).toMatchObject([{ detail }]);
  expect(ask('render', { source, context: { c: { k: 1 } } }, site)).toMatchObject({ detail });
});

test("a misspelt key is named by its path in the minion's own pillar", () => {
  const site = cachingSite({
    'a.sls': 'a: {test.nop: [{v: "{{ pillar.b.get("prot") }}"}]}',
    'pillar/a.sls': '{% if grains.id == "web1" %}a: &x {port: 1}\nb: *x{% else %}b: {port: 1}{% endif %}',
  });
  const meantFor = (id) => checked({ id }, site).data.flatMap(({ suggestions = [] }) => suggestions);
  expect(['web1', 'web2', 'web1'].map(meantFor)).toEqual([['a:port'], ['b:port'], ['a:port']]);
});

test('a check loads a data file once, and each minion gets its own copy with its places and warnings', () => {
  const files = {
    'a.sls': [
      '{% import_yaml "d.yaml" as d %}{% import_yaml "e.yaml" as e %}{% do d.l.append(grains.id | upper) %}',
      'a: {test.nop: [{v: {{ d.l[grains.id[-1] | int] }} }]}',
    ].join('\n'),
    'd.yaml': 'l: []\nzip: 0123',
    'e.yaml': 'l: []\nzip: 0123',
  };
  const site = cachingSite(files);
  const retyped = ['d.yaml', 'e.yaml'].map((file) => ({ code: 'retyped', file, line: 2 }));
  for (const id of ['a0', 'b0', 'c1']) {
    const result = checked({ id }, site);
    expect(result).toEqual(checked({ id, cache: false }, site));
    expect(result.data.filter(({ code }) => code === 'retyped')).toMatchObject(retyped);
    expect(result.data.some(({ code }) => code === 'undefined')).toBe(id === 'c1');
  }
});

test("minions whose own pillar file is missing get one warning, and each an error with that file's name", () => {
  const site = cachingSite({
    'pillar/top.sls': "base: {'*': [hosts.{{ grains.id }}]}",
    'a.sls': '{% if pillar.get("on") %}{% endif %}\na: test.nop',
  });
  const [first, second] = ['web1', 'web2'].map((id) => checked({ id }, site));
  expect(first.warnings).toMatchObject([{ detail: expect.stringContaining('a pillar SLS that is missing') }]);
  expect(second.warnings).toEqual(first.warnings);
  expect(second.data).toMatchObject([{ sls: 'hosts.web2' }]);
});

test('under salt-ssh each minion is judged by its own templates and by what its own states send', () => {
  const state = (name) => `/${name}: {file.managed: [{source: salt://${name}.j2}, {template: jinja}]}`;
  const site = cachingSite({
    'a.sls': `{% if "x" in grains.id %}${state('x')}{% endif %}\n{% if "y" in grains.id %}${state('y')}{% endif %}\na: test.nop`,
    'x.j2': '{% include "y.j2" %}',
    'y.j2': 'y',
  });
  const codesOf = (id) => checked({ id, opts: { __cli: 'salt-ssh' } }, site).data.map(({ code }) => code);
  expect(['y', 'x', 'xy', 'x2', 'y2'].map(codesOf)).toEqual([[], ['not_shipped'], [], ['not_shipped'], []]);
});
