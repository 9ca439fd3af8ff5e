import { expect, test } from 'vitest';
import { siteOf } from '../pillar/fixtures.js';
import { diffOf, diffText, headings, mounted, sideOf } from './previews.js';

const TOP = "base: {'*': [a]}";
const FILES = {
  'top.sls': TOP,
  'pillar/top.sls': TOP,
  'pillar/a.sls': 'word: hunter2hunter2\nlist: []',
  'a.sls': 'include: [b]\nx: {test.nop: [a: 1]}\n',
  'b.sls': '\n/f: {file.managed: [source: "salt://{{ pillar.word }}"]}\n',
};
const minions = ['web1', 'web2', 'web3', 'web4'].map((id) => ({ id }));

/** The reply, which must be the same with and without the cache. */
async function edited(files, edits) {
  const { site } = await siteOf(mounted({ ...FILES, ...files }));
  const body = (cache) => ({ request: { cache, now: 0 }, to: sideOf(edits), minions });
  for (const _round of [1, 2]) expect(diffText(site, body(true))).toBe(diffText(site, body(false)));
  return diffOf(site, body(true));
}

test('a source that both sides lack is no change, and still hides what it may use', async () => {
  const reply = await edited({}, { 'a.sls': FILES['a.sls'].replace('1', '2'), 'c.sls': 'y: test.nop' });
  expect(reply.summary).toMatchObject({ changes: 4, newly_fails: 0 });
  expect(reply.data[0].changes.map(({ id }) => id)).toEqual(['x']);
  expect(headings(reply)).toEqual({ 'a.sls': 'shown', 'c.sls': 'not_compared' });
});

test.each([
  ['another source', (sls) => sls.replace('salt://', 'salt://d/')],
  ['another state', (sls) => sls.replace('/f:', '/g:')],
  ['a second state', (sls) => sls + sls.replace('/f:', '/g:')],
])('%s that is missing has its place, and is masked', async (_what, edit) => {
  const reply = await edited({}, { 'b.sls': edit(FILES['b.sls']) });
  expect(reply.summary.newly_fails).toBe(4);
  const errors = reply.data[0].changes.flatMap(({ files }) => files.map(({ error }) => error));
  expect(errors).toMatchObject([{ file: 'b.sls', line: expect.any(Number), source: expect.any(String) }]);
  expect(JSON.stringify(reply)).not.toContain('hunter2');
});

test('a source that is no longer missing is a change', async () => {
  const { data } = await edited({}, { hunter2hunter2: 'text' });
  expect(data[0].changes[0].files).toEqual([{ name: '/f', note: 'no longer fails' }]);
});

test('a template that asks for an unknown value runs once, and its warning has a place', async () => {
  const template = "{% do pillar.list.append(1) %}{{ pillar.list }}\n{{ salt.cmd.run('a') }} old\n";
  const files = { 'b.sls': '/f: {file.managed: [source: salt://t, template: jinja]}', t: template };
  const reply = await edited(files, {
    t: `${template.replace('old', 'new')}{{ pillar.list | length == 1 }}\n`,
  });
  expect(reply.data[0].changes[0].files[0].diff).toContain('-<computed> old\n+<computed> new\n+True\n');
  expect(reply.warnings).toMatchObject([{ code: 'unanswered', file: 't', line: 2 }]);
});

test('a state that a kept file includes is put down to the edit that brings that file in', async () => {
  const files = { 'a.sls': 'x: test.nop', 'b.sls': 'y: test.nop', 'c.sls': 'include: [b]' };
  const reply = await edited({ ...files, 'top.sls': "base: {'*': [a, c]}" }, { 'c.sls': '' });
  expect(reply.data[0].changes).toMatchObject([{ id: 'y', kind: 'removed' }]);
  expect(headings(reply)).toEqual({ 'c.sls': 'shown' });
});
