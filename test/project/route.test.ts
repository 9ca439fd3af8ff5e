import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { saltern, TREE } from '../cli/running.js';
import { write } from '../roots/fixtures.js';
import { ENDLESS_REGEX, folderOf, serve } from '../service/serving.js';

const BROKEN = 'a:\n  test.nop:\n    - require: [{pkg: {{ pillar.app.password }} }]\n';
const TOKENS = { all: 'a'.repeat(32), render: 'r'.repeat(32) };
const as = (token) => ({ authorization: `Bearer ${TOKENS[token]}` });
const found = ({ data }) => data.map(({ file, code, minions }) => `${file} ${code} ${minions}`);
const withoutPaths = (report) => ({ ...report, data: report.data.map(({ path, ...rest }) => rest) });

describe('a state tree', async () => {
  const folder = folderOf({
    ...TREE,
    'states/top.sls': "base:\n  '*': [motd]\n  'web*': [app, broken]\n",
    'states/broken.sls': BROKEN,
    'pillar/top.sls': "base:\n  'web*': [app]\n  vault-host: [app]\n",
    'saltern.yaml': JSON.stringify({
      file_roots: { base: ['states'] },
      pillar_roots: { base: ['pillar'] },
      saltern: {
        limits: { time: 3000 },
        tokens: [
          { token: TOKENS.all, scopes: ['render', 'pillar'] },
          { token: TOKENS.render, scopes: ['render'] },
        ],
      },
    }),
  });
  const server = await serve({ SALTERN_CONFIG: join(folder, 'saltern.yaml') });
  const check = (body, token = 'all') => server.post('/project/check', body, as(token));

  test("gives the command's JSON, masked and without the server's paths", async () => {
    const [reply, command] = await Promise.all([check({}), saltern(folder, 'check -c saltern.yaml --json')]);
    expect(found(reply.json)).toEqual(['broken.sls missing_requisite web1']);
    expect(reply.json).toEqual(withoutPaths(command.json()));
    expect(reply.text).not.toContain('first-secret');
    expect(reply.text).not.toContain(folder);
    expect((await check({ mask: 'none' })).text).toContain('first-secret');
  });

  test('finds its minions, its findings and their excerpts in unsaved texts, and keeps none of them', async () => {
    const files = {
      'top.sls': "base: {'*': [motd], 'db*': [fresh]}",
      'fresh.sls': 'a: {{ nothing }}\n',
      'idle.sls': '',
    };
    const { json } = await check({ files });
    expect(found(json)).toEqual(['fresh.sls undefined db1']);
    expect(json.data[0].excerpt).toContain('a: {{ nothing }}');
    expect(json.coverage.read.map(({ file }) => file)).toContain('idle.sls');
    const mended = await check({
      pillar_files: { 'app/init.sls': 'app: {password: x}\nother: {{ 1 / 0 }}' },
    });
    expect(mended.json.data).toContainEqual(
      expect.objectContaining({ file: 'app/init.sls', root: 'pillar' }),
    );
    expect(found((await check({})).json)).toEqual(['broken.sls missing_requisite web1']);
  });

  test('takes platforms, SLS names and rules to ignore', async () => {
    const request = { id: 'web9', platforms: ['debian-12', 'rocky-9'], sls: ['broken'] };
    expect(found((await check(request)).json)).toEqual([
      'broken.sls missing_requisite web9 on debian-12,web9 on rocky-9',
    ]);
    expect((await check({ ...request, ignore: [{ code: 'missing_requisite' }] })).json.data).toEqual([]);
  });

  test("a caller without the scope for the pillar gets neither it nor its top file's targets", async () => {
    expect((await server.post('/project/check', {})).status).toBe(401);
    expect((await check({}, 'render')).json).toMatchObject({ status: 403, code: 'forbidden' });
    expect((await check({ pillar_files: { 'a.sls': '' } }, 'render')).status).toBe(403);
    const own = await check({ pillar: { app: { password: 'mine' } } }, 'render');
    expect([own.json.summary.minions, (await check({})).json.summary.minions]).toEqual([2, 3]);
  });

  test.each([
    [{ since: 'HEAD' }, 400],
    [{ platforms: ['amiga'] }, 400],
    [{ files: { '../out.sls': '' } }, 400],
    [{ target: 'web*' }, 400],
    [{ revision: 'gone' }, 404],
  ])('refuses %j', async (body, status) => {
    expect((await check(body)).status).toBe(status);
  });

  test('a top file that must be stopped is a finding', async () => {
    const { json } = await check({ files: { 'top.sls': ENDLESS_REGEX } });
    expect(found(json)).toEqual(['undefined limit minion']);
  });
});

test('a formula is checked with its sample pillar, whose unsaved text never runs as Python', async () => {
  const folder = folderOf({ 'pillar.example': 'port: 80', 'app.sls': 'a{{ pillar.port }}: test.nop' });
  const server = await serve({ SALTERN_ROOT: folder, SALTERN_WORKERS: '1', SALTERN_PYTHON: 'true' });
  const check = async (body) => (await server.post('/project/check', body)).json;
  const report = await check({});
  expect(report).toMatchObject({ data: [], summary: { entry_points: 1 }, coverage: { states: 1 } });
  expect(report.notes).toContain('the pillar is pillar.example');
  expect(found(await check({ files: { 'pillar.example': 'other: 1' } }))).toEqual([
    'app.sls undefined minion',
  ]);
  const python = "#!py\ndef run():\n    return {'port': 1}\n";
  const sent = await check({ files: { 'pillar.example': python } });
  expect(sent.coverage.skipped).toMatchObject([
    { file: 'pillar.example', reason: 'only Salt can render it' },
  ]);
  write(folder, { 'pillar.example': python });
  await server.post('/roots/refresh', {});
  expect(await check({})).toMatchObject({ data: [], coverage: { skipped: [], in_part: [] } });
  // What was kept for the sample must not serve a request that has no pillar.
  expect((await server.post('/states', { sls: ['app'] })).json.code).toBe('undefined');
});
