import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { describe, expect, onTestFinished, test } from 'vitest';
import { SalternClient, SalternError } from '../src/client/index.js';
import { PACKAGE, serveWithToken, TOKEN } from './integrations/service.js';

const WEB = { id: 'web1', platform: 'debian-12' };
const CHAINED = "out: {{ salt['cmd.run'](salt['mine.get']('*', fun='x')) }}";

const service = await serveWithToken();
const client = new SalternClient({ url: service.url, token: TOKEN });

async function all(lines) {
  const collected = [];
  for await (const line of lines) collected.push(line);
  return collected;
}

/** A client of a server that stands for a proxy gone wrong. */
async function behind(handler) {
  const server = createServer(handler);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return new SalternClient({ url: `http://127.0.0.1:${server.address().port}/saltern` });
}

describe('routes', () => {
  const DIFF = { from: {}, to: { files: { 'chrony/service.sls': '' } }, minions: [WEB] };
  const AT_GROUP = { file: 'chrony/config.sls', line: 13, column: 29, ...WEB };
  const has = (part) => expect.stringContaining(part);
  const holds = (item) => expect.arrayContaining([expect.objectContaining(item)]);
  const CALLS = [
    ['render', 'render', { source: 'a: {{ 1 + 1 }}' }, { data: { a: 2 }, text: 'a: 2' }],
    ['map', 'map', { path: 'chrony/map.jinja', value: 'chrony', ...WEB }, { data: { service: 'chrony' } }],
    ['context', 'context', { sls: 'chrony.config', ...WEB }, { data: { tpldir: 'chrony' } }],
    ['states', 'states', { format: 'low', ...WEB }, { data: holds({ __id__: 'chrony-package' }) }],
    ['top', 'top', WEB, { data: { base: ['chrony'] } }],
    ['pillar', 'pillar', WEB, { data: { chrony: { allow: ['192.0.2.0/24'] } } }],
    ['check', 'check', { sls: ['a'], files: { 'a.sls': '{{ b }}' } }, { data: [{ severity: 'error' }] }],
    [
      'project/check',
      'projectCheck',
      { files: { 'chrony/service.sls': '{{ b }}' } },
      { data: holds({ code: 'undefined' }) },
    ],
    ['project/refs', 'projectRefs', { subject: 'sls:chrony.config' }, { data: holds({ kind: 'use' }) }],
    ['project/unused', 'projectUnused', {}, { data: holds({ name: 'chrony/files/chrony.sources.gotmpl' }) }],
    ['project/roles', 'projectRoles', {}, { data: holds({ file: 'chrony/map.jinja', role: 'import' }) }],
    ['project/hover', 'projectHover', AT_GROUP, { data: { values: [{ text: "'root'" }] } }],
    ['project/completions', 'projectCompletions', AT_GROUP, { data: { items: [{ label: 'root_group' }] } }],
    ['project/definitions', 'projectDefinitions', AT_GROUP, { data: [{ file: 'chrony/defaults.yaml' }] }],
    ['project/references', 'projectReferences', AT_GROUP, { data: holds({ file: 'chrony/config.sls' }) }],
    ['project/fixes', 'projectFixes', { file: 'chrony/config.sls', ...WEB }, { data: [] }],
    ['graph', 'graph', WEB, { data: { edges: holds({ kind: 'watch' }) } }],
    ['diff', 'diff', DIFF, { data: [{ minions: ['web1'], changes: [{ kind: 'removed' }] }] }],
    ['diff', 'diffMarkdown', DIFF, has('- chrony-service')],
    [
      'upgrade',
      'upgrade',
      { from: '3006', to: '3008', minions: [WEB] },
      { summary: { minions: 1, fails: 0 } },
    ],
    ['variables', 'variables', undefined, { data: holds({ name: 'tpldir' }) }],
    ['functions', 'functions', undefined, { data: { functions: { 'pillar.get': has('key') } } }],
    ['platforms', 'platforms', undefined, { data: { 'debian-12': { os: 'Debian' } } }],
    ['sls', 'sls', { saltenv: 'base' }, { data: expect.arrayContaining(['chrony.config']) }],
    ['minions', 'minions', undefined, { data: [] }],
    ['files', 'files', { search: 'iburst' }, { matches: holds({ file: 'chrony/files/chrony.conf.jinja' }) }],
    ['file', 'file', { path: 'top.sls' }, { text: has('chrony') }],
    ['roots', 'roots', undefined, { data: holds({ kind: 'file_roots' }) }],
    ['roots/refresh', 'refresh', undefined, { data: holds({ kind: 'pillar_roots' }) }],
    ['healthz', 'healthz', undefined, { status: 'ok' }],
    ['readyz', 'readyz', undefined, { status: 'ok' }],
    ['metrics', 'metrics', undefined, has('# TYPE')],
  ];

  test.each(CALLS)('/%s by %s', async (_route, method, request, reply) => {
    expect({ reply: await client[method](request) }).toMatchObject({ reply });
  });

  test("every route and request field of the server's is in the client", async () => {
    const { paths } = await (await fetch(`${service.url}/docs/json`)).json();
    expect(new Set(Object.keys(paths))).toEqual(new Set(['/batch', ...CALLS.map(([route]) => `/${route}`)]));
    const types = readFileSync(join(PACKAGE, 'src/client/generated/types.ts'), 'utf8');
    const fields = Object.values(paths).flatMap(({ post }) =>
      Object.keys(post?.requestBody?.content['application/json'].schema.properties ?? {}),
    );
    expect(fields).toContain('pillar_override');
    expect(fields.filter((field) => !new RegExp(`\\b${field}\\??: `).test(types))).toEqual([]);
  });
});

describe('errors', () => {
  test('carry the problem, and show its place', async () => {
    const error = await client
      .render({ sls: 'a', files: { 'a.sls': '\n{{ nope }}' } })
      .catch((fault) => fault);
    expect(error).toBeInstanceOf(SalternError);
    expect(error).toMatchObject({ code: 'undefined', status: 422, problem: { file: 'a.sls', line: 2 } });
    expect(error.message).toMatch(/^a.sls:2:\d+: .*nope.*> 2 \| \{\{ nope/s);
  });

  test('a missing token is unauthorized, and a client does not print its own', async () => {
    await expect(new SalternClient({ url: service.url }).top()).rejects.toMatchObject({
      code: 'unauthorized',
    });
    expect(inspect(client, { showHidden: true })).not.toContain(TOKEN);
  });

  test("the URL's path is kept, and a redirect is not followed", async () => {
    const seen = [];
    const proxied = await behind((request, response) => {
      seen.push(request.url);
      response.writeHead(307, { location: '/login' }).end();
    });
    await expect(proxied.top()).rejects.toMatchObject({ code: 'bad_gateway', status: 307 });
    expect(seen).toEqual(['/saltern/top']);
  });

  test('a signal aborts', async () => {
    await expect(client.top({}, { signal: AbortSignal.abort() })).rejects.toMatchObject({
      name: 'AbortError',
    });
  });
});

describe('the answer loop', () => {
  test('asks for each call once, and leaves the request as it was', async () => {
    const calls = [];
    const answer = async (call) => {
      calls.push(structuredClone(call));
      return call.fun === 'mine.get' ? 'uptime' : `ran ${call.args.pop()}`;
    };
    const request = { source: CHAINED, answers: [] };
    expect((await client.render(request, { answer })).data).toEqual({ out: 'ran uptime' });
    expect(calls).toEqual([
      { fun: 'mine.get', args: ['*'], kwargs: { fun: 'x' } },
      { fun: 'cmd.run', args: ['uptime'], kwargs: {} },
    ]);
    expect(request.answers).toEqual([]);
  });

  test('null is a result, and undefined refuses', async () => {
    const answer = ({ fun }) => (fun === 'mine.get' ? null : undefined);
    await expect(client.render({ source: CHAINED }, { answer })).rejects.toMatchObject({
      problem: { needs: [{ fun: 'cmd.run', args: [null] }] },
    });
  });

  test('is bounded, and off with no answerer', async () => {
    const render = (options) => client.render({ source: CHAINED }, options);
    expect((await render({ answer: () => 1, maxRounds: 2 })).data).toEqual({ out: 1 });
    await expect(render({ answer: () => 1, maxRounds: 1 })).rejects.toMatchObject({ code: 'needs_answer' });
    await expect(render()).rejects.toMatchObject({ code: 'needs_answer' });
  });
});

describe('batch', () => {
  const fleet = (size) => Array.from({ length: size }, (_, n) => ({ id: `m${n}` }));

  test('gives every line whole and in order, however the stream is cut', async () => {
    const request = { source: "{{ grains.id }}: {{ 'é' * 9000 }}" };
    const lines = await all(client.batch({ route: 'render', request, minions: fleet(40) }));
    expect(lines.map(({ data }) => data)).toEqual(fleet(40).map(({ id }) => ({ [id]: 'é'.repeat(9000) })));
  });

  test('a failure is a line, and a minion that needs answers gets its own', async () => {
    const answer = (_call, { id }) => (id === 'refused' ? undefined : id);
    const minions = [
      { id: 'a' },
      { id: 'refused' },
      { id: 'bad', source: '{{' },
      { id: 'b', source: 'c: 1' },
    ];
    const lines = await all(
      client.batch({ route: 'render', request: { source: CHAINED }, minions }, { answer }),
    );
    expect(lines).toMatchObject([
      { id: 'a', ok: true, status: 200, data: { out: 'a' }, revision: lines[3].revision },
      { id: 'refused', ok: false, status: 422, code: 'needs_answer' },
      { id: 'bad', ok: false, code: 'syntax' },
      { id: 'b', ok: true, data: { c: 1 } },
    ]);
  });

  test('a bad batch throws', async () => {
    await expect(all(client.batch({ route: 'x', minions: [] }))).rejects.toMatchObject({
      code: 'bad_request',
    });
  });

  test('a stream that ends early throws', async () => {
    const proxied = await behind((_request, response) => response.end('{"id":"m0","status":200}\n'));
    await expect(all(proxied.batch({ route: 'top', minions: fleet(2) }))).rejects.toThrow('after 1 of 2');
  });

  test('leaving the loop closes the connection', async () => {
    let closed: Promise<unknown>;
    const proxied = await behind((_request, response) => {
      closed = once(response, 'close');
      response.write('{"id":"m0","status":200}\n');
    });
    for await (const _line of proxied.batch({ route: 'top', minions: fleet(2) })) break;
    await expect(closed).resolves.toEqual([]);
  });
});

test('the package exports the client, with types that tell the routes apart', () => {
  // Inside the package, where its own name resolves.
  const folder = mkdtempSync(join(PACKAGE, 'dist', 'consumer-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(
    join(folder, 'main.ts'),
    `
      import { SalternClient } from 'saltern';
      const client = new SalternClient({ url: '${service.url}', token: '${TOKEN}' });
      const low = await client.states({ platform: 'debian-12', format: 'low' });
      for await (const line of client.batch({ route: 'top', minions: [{}] })) {
        console.log(low.data[0].fun, line.ok ? line.data.base[0] : line.detail);
      }
      // @ts-expect-error
      () => client.render({ sls: 'a', source: 'b' });`,
  );
  const flags = '--ignoreConfig --strict --module nodenext --target es2023 --types node --rootDir'.split(' ');
  const run = (...args) => execFileSync(process.execPath, args, { cwd: PACKAGE, encoding: 'utf8' });
  run('node_modules/typescript/bin/tsc', ...flags, folder, join(folder, 'main.ts'));
  expect(run(join(folder, 'main.js'))).toBe('installed chrony\n');
});
