import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readRootsConfig } from '../../src/roots/config.js';
import { SharedStore } from '../../src/salt/files/reuse/store.js';
import { saltern } from '../cli/running.js';
import { git, tempFolder, write } from '../roots/fixtures.js';
import { ask, memorySite } from '../site.js';
import { openSite, siteOf } from './fixtures.js';
import { RELEASES } from './real-salt.js';
import { FILES, GRAINS, masterConfig, recordedOn } from './site-of-a-master.js';

const STACK = 'ext_pillar: [{stack: stack/stack.cfg}]';
const stackOf = (files) => siteOf({ 'stack/stack.cfg': 'a.yml\nb.yml', ...files }, STACK);

test.each(RELEASES)('the pillar is the one that a master of %i made, plain and traced', async (release) => {
  const folder = tempFolder(FILES);
  rmSync(join(folder, 'tree/hosts/web1/empty/.git'));
  writeFileSync(join(folder, 'etc/master'), masterConfig(folder));
  const { ask } = await openSite(join(folder, 'etc/master'), 'master');
  const request = { grains: GRAINS, profile: `salt-${release}` };
  expect(ask('pillar', request).data).toEqual(recordedOn(release));
  expect(ask('pillar', { ...request, explain: true }).data).toEqual(recordedOn(release));
});

describe('stack', () => {
  test('explain names the file and line that won, and what it overrode', async () => {
    const { ask } = await stackOf({
      'stack/a.yml': 'last: 1\nfirst:\n  key: 1',
      'stack/b.yml': '\nlast: 2\nfirst:\n  __: merge-first\n  key: 2',
    });
    expect(ask('pillar', { explain: true }).origins).toMatchObject({
      last: { file: 'b.yml', line: 2, overrode: [{ file: 'a.yml', line: 1 }] },
      'first:key': { file: 'a.yml', line: 3, overrode: [{ file: 'b.yml', line: 5 }] },
    });
  });

  test.each([
    [
      { 'stack/a.yml': 'a: 1\nb:\n  __: replace', 'stack/b.yml': 'x: 1\nb:\n  __: replace' },
      'runtime',
      'b.yml',
      3,
    ],
    [{ 'stack/a.yml': 'a: 1\nb: c: d' }, 'yaml', 'a.yml', 2],
    [{ 'stack/a.yml': "\na: {{ 'x' | regex_replace('x', 'y') }}" }, 'syntax', 'a.yml', 2],
    [{ 'stack/a.yml': "{% include '../pillar/top.sls' %}" }, 'template_not_found', 'a.yml', 1],
    [{ 'stack/stack.cfg': '../pillar/top.sls' }, 'unsupported', 'stack.cfg', 1],
    [{ 'stack/stack.cfg': '[1]' }, 'runtime', 'stack.cfg', 1],
    [{ 'stack/a.yml/file': '' }, 'runtime', 'stack.cfg', 1],
  ])('%j fails with its place, and no excerpt', async (files, code, file, line) => {
    const problem = (await stackOf(files)).ask('pillar');
    expect(problem).toMatchObject({ code, file, line });
    expect(problem.excerpt).toBeUndefined();
  });

  test('CRLF and a missing final line feed change nothing', async () => {
    const { ask } = await stackOf({
      'stack/stack.cfg': 'é.yml\r\nb.yml\r\n',
      'stack/é.yml': '\ufeffa: 1\r\nb: é',
    });
    expect(ask('pillar').data).toEqual({ a: 1, b: 'é' });
  });

  test('a file whose name is unknown leaves the pillar unknown, and not empty', async () => {
    const { ask } = await stackOf({ 'stack/stack.cfg': "{{ __salt__['cmd.run']('role') }}.yml" });
    const request = { source: "a: {{ pillar.get('a', 'absent') }}", on_unanswered: 'unknown' };
    expect(ask('render', request).data).toEqual({ a: '<computed>' });
  });

  test('a missing config is a warning', async () => {
    const { ask } = await siteOf({ 'stack/other.cfg': '' }, STACK);
    expect(ask('pillar').warnings).toContainEqual(expect.objectContaining({ code: 'missing_source' }));
  });
});

describe('file_tree', () => {
  const RELATIVE = 'ext_pillar: [{file_tree: {root_dir: tree}}]';

  test('a relative root_dir is read under each root of the pillarenv, and needs one', async () => {
    const folder = tempFolder({
      'saltern.yaml': `file_roots: {base: [one]}\npillar_roots: {base: [one, none, two], dev: [one]}\n${RELATIVE}`,
      'one/tree/hosts/web1/key': 'one',
      'one/tree/hosts/web1/binary': Buffer.from([255, 10]),
      'two/tree/hosts/web1/key': 'two',
      'none/top.sls': '',
    });
    const { ask, roots } = await openSite(join(folder, 'saltern.yaml'));
    const source = '{{ pillar }}';
    expect(
      ['base', 'dev'].map((pillarenv) => ask('render', { source, renderer: 'jinja', pillarenv }).text),
    ).toEqual(["{'binary': b'\\xff', 'key': 'two'}", "{'binary': b'\\xff', 'key': 'one'}"]);
    expect(ask('pillar')).toMatchObject({ data: {}, warnings: [{ code: 'missing_source' }] });
    expect(ask('pillar', { pillarenv: 'dev', id: '../hosts/web1' }).data).toEqual({});
    expect(ask('pillar', { pillarenv: 'dev', explain: true }).origins.key).toMatchObject({
      file: 'hosts/web1/key',
    });
    expect(roots.status().mounts.filter((mount) => mount.error)).toEqual([]);
  });

  test('a file that cannot be served fails, and is never left out', async () => {
    const files = { 'pillar/tree/hosts/web1/key': { link: '../../../../saltern.yaml' } };
    const { ask } = await siteOf(files, `pillarenv: base\n${RELATIVE}`);
    expect(ask('pillar').detail).toContain(
      'hosts/web1/key, or a folder above it, is a symlink that leads out',
    );
  });
});

test('their folders are part of the revision, and of each side of a diff', async () => {
  const { folder, roots } = await siteOf(
    {
      'stack/stack.cfg': 'a.yml',
      'stack/a.yml': 'a: 1',
      'tree/hosts/web1/b': '1',
      'states/top.sls': "base: {'*': [s]}",
      'states/s.sls': 's:\n  test.nop:\n    - a: {{ pillar.a }}\n    - b: {{ pillar.b }}',
    },
    'pillarenv: base\next_pillar: [{stack: stack/stack.cfg}, {file_tree: {root_dir: ../tree}}]',
  );
  git(folder, 'init', '--quiet');
  git(folder, 'add', '.');
  git(folder, 'commit', '--quiet', '-m', 'first');
  const revisions = new Set([roots.status().revision]);
  for (const files of [{ 'stack/a.yml': 'a: 22' }, { 'tree/hosts/web1/b': '33' }]) {
    write(folder, files);
    await roots.refresh();
    revisions.add(roots.status().revision);
  }
  expect(revisions.size).toBe(3);
  expect(roots.status().mounts.map(({ kind }) => kind)).toEqual([
    'file_roots',
    'pillar_roots',
    'stack',
    'file_tree',
  ]);
  const [{ changes }] = (await saltern(folder, 'diff --id web1 --json --show-pillar')).json().data;
  expect(changes[0].arguments).toEqual([
    { name: 'a', from: 1, to: 22 },
    { name: 'b', from: 1, to: 33 },
  ]);
});

test.each([
  [{ stack: null }, 'must name a config'],
  [{ stack: { 'mine:a': { b: 'c.cfg' } } }, 'must map pillar:KEY'],
  [{ nodegroups: ['a', 'b'] }, 'has an unknown option'],
  [{ file_tree: { root_dir: 'a', raw_data: true } }, 'has an unknown option'],
])('the entry %j is refused', (entry, message) => {
  expect(() => readRootsConfig({ ext_pillar: [entry] }, '/')).toThrow(message);
});

// The values are those of Salt 3007.1.
test.each([
  [{ renderer: 'jinja|yamlex' }, { list: [1, 2], dict: { a: 1, b: 2 }, plain: { inner: [1, 2] } }],
  [
    { pillar_source_merging_strategy: 'aggregate' },
    { list: [1, 2], dict: { a: 1, b: 2 }, plain: { inner: [1, 2] } },
  ],
  [{}, { list: [2], dict: { a: 1, b: 2 }, plain: { inner: [2], lost: 1 } }],
])('with %j, aggregates are joined across files or not', (opts, expected) => {
  const base = {
    'top.sls': "base: {'*': [a, b]}",
    'a.sls':
      '#!jinja|yamlex\nlist: !aggregate 1\ndict: !aggregate {a: 1}\nplain: {inner: !aggregate 1, lost: 1}',
    'b.sls': '#!jinja|yamlex\nlist: !aggregate 2\ndict: !aggregate {b: 2}\nplain: {inner: !aggregate 2}',
  };
  const site = { ...memorySite({ pillarRoots: { base }, opts }), store: new SharedStore(1_000_000) };
  for (const explain of [false, false, true]) expect(ask('pillar', { explain }, site).data).toEqual(expected);
});
