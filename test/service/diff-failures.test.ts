import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { folderOf, serve } from './serving.js';

const nop = (id, v = 1) => `${id}:\n  test.nop:\n    - v: ${v}\n`;
const root = folderOf({
  'states/top.sls': "base: {'*': [a, b]}",
  'states/a.sls': nop('a', '{{ pillar.app.port }}'),
  'states/b.sls': nop('b'),
  'pillar/top.sls': "base: {'*': [app]}",
  'pillar/app.sls': 'app: {port: 8080}',
  'master.yaml': 'file_roots: {base: [states]}\npillar_roots: {base: [pillar]}',
});
const server = await serve({ SALTERN_CONFIG: join(root, 'master.yaml') });

const diff = async (from, to, more) => (await server.post('/diff', { from, to, ...more })).json;
const edit = (from, to) => diff({ files: from }, { files: to });
const brief = ({ data }) =>
  data.map(({ outcome, changes, error }) => [
    outcome,
    error?.file,
    ...changes.map(({ kind, id }) => `${kind} ${id}`),
  ]);
const warned = ({ warnings }, code) => warnings.filter((warning) => warning.code === code);
const BROKEN = { 'b.sls': '{{ nothing }}' };

describe('a minion that already fails', () => {
  test('newly fails with an error that it did not have, and only that one is shown', async () => {
    const reply = await edit({ 'a.sls': '{{ nothing }}' }, { 'a.sls': '{{ nothing }}', 'b.sls': '{% if' });
    expect(brief(reply)).toEqual([['newly_fails', 'b.sls']]);
    expect(reply.data[0].error).toMatchObject({ status: 422, code: 'syntax', errors: [{ file: 'b.sls' }] });
    expect(brief(await edit(BROKEN, { 'b.sls': '{% if' }))).toEqual([['newly_fails', 'b.sls']]);
  });

  test('newly fails if a broken template gets another error', async () => {
    const side = (f) => ({ 'b.sls': "/f: {file.managed: [source: 'salt://f', template: jinja]}", f });
    expect((await edit(side('{{ nothing }}'), side('{% if'))).data[0].outcome).toBe('newly_fails');
    expect((await edit(side('{{ nothing }}'), side('\n{{ nothing }}'))).summary.newly_fails).toBe(0);
  });

  test('still fails if its error only moved, with a warning that the edit was not seen', async () => {
    const reply = await edit(BROKEN, { 'b.sls': `${nop('b')}{{ nothing }}` });
    expect(brief(reply)).toEqual([['still_fails', 'b.sls']]);
    expect(warned(reply, 'unseen_change')).toMatchObject([{ file: 'b.sls' }]);
    expect(reply.coverage).toEqual({ states: 1, not_compared: [] });
  });

  test('has its other files compared, also new ones', async () => {
    const to = { ...BROKEN, 'a.sls': `include: [c]\n${nop('a', 2)}`, 'c.sls': nop('c') };
    expect(brief(await edit(BROKEN, to))).toEqual([['still_fails', 'b.sls', 'added c', 'changed a']]);
  });

  test('has its states compared under a pillar that fails alike on both sides', async () => {
    const request = { pillar_files: { 'app.sls': '{% if' } };
    const reply = await diff({}, { files: { 'b.sls': nop('b', 2) } }, { request });
    expect(brief(reply)).toEqual([['still_fails', 'app.sls', 'changed b']]);
  });

  test('is named if nothing of it could be compared', async () => {
    const files = { 'top.sls': '{% if' };
    expect((await edit(files, files)).coverage).toEqual({ states: 0, not_compared: ['minion'] });
  });
});

test('what a broken file hides on one side is neither added nor removed', async () => {
  const sound = { 'b.sls': `include: [c]\n${nop('b')}    - require_in: [test: a]\n`, 'c.sls': nop('c') };
  expect(brief(await edit(sound, { ...sound, ...BROKEN }))).toEqual([['newly_fails', 'b.sls']]);
  expect(brief(await edit({ ...sound, ...BROKEN }, sound))).toEqual([['fixed', 'b.sls']]);
  expect(brief(await diff({}, { pillar_files: { 'app.sls': '{% if' } }))).toEqual([
    ['newly_fails', 'app.sls'],
  ]);
});

describe('an edit to a module that is not run', () => {
  const side = (path, v, b) => ({
    [path]: `__virtualname__ = "site"\ndef __virtual__():\n    return __virtualname__\ndef f(name=None):\n    return ${v}\n`,
    'b.sls': b,
  });
  const calling = nop('b', "{{ salt['site.f']() }}");

  test.each([
    ['called', '_modules/own.py', calling, {}, 1],
    ['answered', '_modules/own.py', calling, { answers: [{ fun: 'site.f', result: 1 }] }, 1],
    ['used as a state', '_states/own.py', 'b: site.f', {}, 1],
    ['not used', '_modules/own.py', nop('b'), {}, 0],
  ])('is a warning only if the minion needs it: %s', async (_how, path, b, request, count) => {
    const reply = await diff({ files: side(path, 1, b) }, { files: side(path, 2, b) }, { request });
    expect([reply.data, warned(reply, 'unseen_change').map(({ file }) => file)]).toEqual([
      [],
      Array(count).fill(path),
    ]);
  });
});

test('a pillar file in `files` is a warning, and in `pillar_files` a change', async () => {
  for (const path of ['app.sls', 'pillar/app.sls']) {
    const [warning] = warned(await edit({}, { [path]: 'app: {port: 1}' }), 'pillar_in_files');
    expect(warning.detail).toContain("`pillar_files` as 'app.sls'");
  }
  expect((await edit({}, { 'b.sls': 'include: [app]', 'app.sls': nop('b') })).warnings).toEqual([]);
  const reply = await diff({}, { pillar_files: { 'app.sls': 'app: {port: 9090}' } });
  expect(brief(reply)).toEqual([['changes', undefined, 'changed a']]);
  expect(JSON.stringify(reply.data)).not.toContain('9090');
});
