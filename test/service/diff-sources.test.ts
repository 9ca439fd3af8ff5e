import { expect, test } from 'vitest';
import { siteOf } from '../pillar/fixtures.js';
import { tempFolder } from '../roots/fixtures.js';
import { diffOf } from './previews.js';

const TOP = "base: {'*': [a]}";
const STATES = { 'states/top.sls': TOP, 'states/a.sls': 'x: test.nop' };

function diff({ site }, to, more = {}) {
  const { data, files } = diffOf(site, { to, ...more });
  return { ...data[0], files };
}

test.each([
  ['all', '***', '***'],
  ['secrets', '***', '***'],
  ['none', 'hunter22', 'from-vault'],
])('what a state takes from the mine or a vault, under the mask %s', async (mask, mined, fetched) => {
  const opened = await siteOf(
    {
      ...STATES,
      'pillar/top.sls': "base: {'db*': [a]}",
      'pillar/a.sls': 'pw: hunter22\nmine_functions: {pw: {mine_function: pillar.get, key: pw}}',
      'minions.yaml': '[{id: db1, grains: {}}, {id: web1, grains: {}}]',
    },
    'saltern: {minions: minions.yaml, answers: [{fun: vault.read_secret, result: from-vault}]}',
  );
  const sls =
    "x: {test.nop: [a: {{ salt.mine.get('db1', 'pw').db1 }}, b: {{ salt.vault.read_secret('b') }}]}";
  expect(diff(opened, { files: { 'a.sls': sls } }, { mask }).changes[0].arguments).toEqual([
    { name: 'a', to: mined },
    { name: 'b', to: fetched },
  ]);
});

test.each([
  ['pillar_files', 'a.sls', 'pillar'],
  ['files', '_pillar/own.py', 'states'],
  ['files', '_grains/rack.py', 'states'],
])('an edit in %s to %s, which is not run, is not compared', async (field, file, root) => {
  const files = { ...STATES, 'pillar/top.sls': TOP, 'pillar/a.sls': '#!py\n', 'states/_pillar/own.py': '' };
  const opened = await siteOf(files, 'ext_pillar: [own: {}]');
  const unseen = (edits) => diff(opened, edits).files.not_compared;
  expect(unseen({ [field]: { [file]: '#!py\nchanged = 1\n' } })).toMatchObject([{ file, root }]);
  expect(unseen({ files: { '_pillar/unused.py': 'changed = 1\n' } })).toEqual([]);
});

test('an edit behind a branch on an unknown value is not compared', async () => {
  const text = (value) =>
    `x: test.nop\n{% if salt.cmd.run('a') %}\ny: {test.nop: [a: ${value}]}\n{% endif %}`;
  const opened = await siteOf({ ...STATES, 'states/a.sls': text(1) });
  const unseen = (value) => diff(opened, { files: { 'a.sls': text(value) } }).files.not_compared;
  expect([unseen(1), unseen(2)]).toMatchObject([[], [{ file: 'a.sls' }]]);
});

test('a changed ciphertext in a state file is a change', async () => {
  const text = (body) =>
    `#!yaml|gpg\nx: {test.nop: [a: "-----BEGIN PGP MESSAGE-----\\n\\n${body}\\n-----END PGP MESSAGE-----"]}`;
  const opened = await siteOf({ ...STATES, 'states/a.sls': text('old') });
  expect(diff(opened, { files: { 'a.sls': text('new') } }).changes).toMatchObject([
    { id: 'x', arguments: [{ name: 'a', from: '<computed>', to: '<computed>' }] },
  ]);
});

test.each([
  ['stack', 'core.yml'],
  ['pillar', 'core.yml'],
  ['pillar/stack', 'stack/core.yml'],
])('pillar_files changes a file of a stack in %s, for one request alone', async (folder, path) => {
  const files = { [`${folder}/stack.cfg`]: 'core.yml', [`${folder}/core.yml`]: 'a: 1' };
  const { ask } = await siteOf(files, `ext_pillar: [stack: ${folder}/stack.cfg]`);
  expect(ask('pillar', { pillar_files: { [path]: 'a: 2' } }).data).toEqual({ a: 2 });
  expect(ask('pillar').data).toEqual({ a: 1 });
});

test('pillar_files changes a file of a file_tree', async () => {
  const files = { 'tree/hosts/web1/a': 'old\n', 'tree/hosts/web1/b': 'same\n' };
  const root = tempFolder(files);
  const { ask } = await siteOf({}, `ext_pillar: [file_tree: {root_dir: ${root}/tree}]`);
  const request = { pillar_files: { 'hosts/web1/a': 'new\n' } };
  expect(ask('pillar', request).data).toEqual({ a: 'new', b: 'same' });
});

test("a check's coverage hides a pillar value in the name of a function", async () => {
  const states = { ...STATES, 'states/a.sls': "x: {test.nop: [a: {{ salt[pillar.pw ~ '.get']() }}]}" };
  const { ask } = await siteOf({ ...states, 'pillar/top.sls': TOP, 'pillar/a.sls': 'pw: hunter22' });
  expect(ask('check').coverage.unanswered).toEqual(['***.get']);
});
