/** A whole pillar or highstate in one request, inside real Salt. The states change only a temporary folder. */
import { execFile, execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer, request as httpRequest } from 'node:http';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { BUILT_IN_FUNCTIONS } from '../../src/salt/functions/index.js';
import { folderOf } from '../service/serving.js';
import { PACKAGE, serveWithToken, TOKEN } from './service.js';

const { SALT_PYTHON } = process.env;
const INTEGRATION = join(PACKAGE, 'integrations/salt');

const showing = (id, value) =>
  `${id}:\n  test.configurable_test_state:\n    - changes: false\n    - comment: ${value}\n`;

const TREE = {
  'states/top.sls': "base:\n  'web*': [site, shown]\ndev:\n  '*': [other]\n",
  'states/site.sls': `include: [base]
site:
  file.managed:
    - name: {{ opts.root_dir }}/site.conf
    - source: salt://site.j2
    - template: jinja
    - context: {ports: {80: http}, name: {{ pillar.name }}, test: {{ opts.test is true }} }
extend:
  base: {test: [{require: [site]}]}
`,
  'states/site.j2': '{{ name }} {{ ports }} {{ ports[80] }} {{ test }}\n',
  'states/base.sls': 'base: test.succeed_without_changes\n',
  'states/shown.sls': showing('shown', '"{{ grains.osrelease_info >= (1,) }} {{ pillar.ports }}"'),
  'dev/other.sls': showing('other', '{{ saltenv }}'),
  'states/empty.sls': '{% if false %}never: test.nop{% endif %}',
  'states/only-includes.sls': 'include: [empty]\n',
  'states/needs-empty.sls':
    'include: [only-includes]\nneeds:\n  test.nop:\n    - require: [{sls: empty}, {sls: only-includes}]\n',
  'states/aliases.sls': `aliases:
  file.serialize:
    - name: {{ opts.root_dir }}/site.conf
    - dataset:
        first: &ports [80, {tls: &tls {port: 443}}]
        second: *ports
        merged: {<<: {tls: *tls}}
        equal: [80, {tls: {port: 443}}]
        pillar: {{ pillar.shared | yaml | json }}
`,
  'states/path.sls': showing('path', '{{ tplpath }}'),
  'states/fails.sls': 'fails: test.fail_without_changes\n',
  'states/broken.sls': '{{ grains.os_famly }}',
  'states/echo.sls': showing('echo', "{{ salt['test.echo']('a') }} {{ salt['hashutil.md5_digest']('a') }}"),
  'states/compares.sls': showing('compares', "{{ salt['pkg.version_cmp']('1', '2') }}"),
  'states/asks.sls': "{% if salt['cmd.run']('echo yes') == 'yes' %}{{ missing }}{% endif %}",
  'states/waits.sls': `waits:
  cmd.run:
    - name: touch started; for i in $(seq 1500); do test -e go && break; sleep 0.1; done; touch ended
    - cwd: {{ opts.root_dir }}
`,
  'states/after.sls': 'after:\n  file.exists:\n    - name: {{ opts.root_dir }}/ended\n',
  'own/_modules/hashutil.py': 'def md5_digest(text):\n    return "own"\n',
  'named/_modules/mypkg.py': `NAME = 'pkg'
__func_alias__ = {'compare': 'version_cmp'}
def __virtual__(): return NAME
def compare(a, b): return 'own'
`,
  'own/_tops/extra.py': 'def top(**kwargs):\n    return {"base": ["fails", "site"]}\n',
  'synced/top.sls': "base: {'*': [uses]}\n",
  'synced/uses.sls': showing('uses', "{{ salt['fresh.word']() }}"),
  'synced/_modules/fresh.py': 'def word():\n    return "synced"\n',
  'pillar/top.sls': "base:\n  '*': [common]\n  'bad*': [bad]\n  'option*': [option]\n",
  'pillar/common.sls':
    "name: {{ grains.id }}\nports: {443: https}\nnumbers: [1.0, '0644', 123456789012345678901234567890]\nshared: {a: &one [1], b: *one}\n",
  'pillar/bad.sls': 'password: hunter2 {{ missing }}\n',
  'pillar/option.sls': 'site: {{ opts.site }}\n',
};

test("the module knows the service's built-in modules", () => {
  const source = readFileSync(join(INTEGRATION, '_modules/saltern.py'), 'utf8');
  const modules = new Set([...BUILT_IN_FUNCTIONS.keys()].map((name) => name.split('.')[0]));
  expect(/BUILT_IN_MODULES = """([^"]*)/.exec(source)[1].trim().split(/\s+/)).toEqual([...modules].sort());
});

describe.skipIf(!SALT_PYTHON)('from Salt, in one request', { timeout: 300_000 }, () => {
  let folder: string;
  let roots: object;
  let release: number;
  let service: { url: string };

  beforeAll(async () => {
    release = Number(
      execFileSync(SALT_PYTHON, ['-c', 'import salt.version as v; print(v.__version_info__[0])']),
    );
    folder = folderOf(TREE);
    roots = {
      file_roots: { base: [join(folder, 'states')], dev: [join(folder, 'dev')] },
      pillar_roots: { base: [join(folder, 'pillar')] },
    };
    service = await serveWithToken(roots);
  }, 60_000);

  function run(program, args, options = {}, root = folderOf({})) {
    const config = JSON.stringify({
      id: 'web1',
      root_dir: root,
      user: userInfo().username,
      module_dirs: [INTEGRATION],
      enable_gpu_grains: false,
      'saltern.url': service.url,
      'saltern.token': TOKEN,
      ...roots,
      ...options,
    });
    for (const name of ['minion', 'master']) writeFileSync(join(root, name), config);
    // The runners of 3008 expect a master to have made it.
    mkdirSync(join(root, 'var/cache/salt/master/proc'), { recursive: true });
    const script = `from salt.scripts import ${program}; ${program}()`;
    return new Promise((resolve) => {
      execFile(SALT_PYTHON, ['-c', script, '-c', root, '--out=json', ...args], (error, output, log) =>
        resolve({ code: error?.code ?? 0, output, log, root, data: output && JSON.parse(output).local }),
      );
    });
  }

  const call = (args, options = {}, root = undefined) =>
    run('salt_call', ['--local', '--retcode-passthrough', ...args], options, root);

  /** Stands before the service, and notes each request's route and connection. */
  async function counting({ closing = false } = {}) {
    const [routes, sockets] = [[], new Set()];
    const proxy = createServer((request, response) => {
      const { url, method, headers, socket } = request;
      routes.push(url);
      sockets.add(socket);
      const onward = httpRequest(service.url + url, { method, headers }, (reply) => {
        response.writeHead(reply.statusCode, reply.headers);
        reply.pipe(response).on('finish', () => closing && socket.destroy());
      });
      request.pipe(onward);
    });
    proxy.keepAliveTimeout = 0;
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => proxy.close());
    return { routes, sockets, options: { 'saltern.url': `http://127.0.0.1:${proxy.address().port}` } };
  }

  /** Runs both functions, and gives the result and the file on which they agree. */
  async function appliedAlike(args, options = {}) {
    const [own, served] = await Promise.all(
      ['state.apply', 'saltern.apply'].map(async (fun) => {
        const { code, output, root } = await call([fun, ...args], options);
        const file = join(root, 'site.conf');
        const result = output.replaceAll(root, '').replace(/"(start_time|duration)": .*/g, '');
        return { code, result, file: existsSync(file) ? readFileSync(file, 'utf8') : undefined };
      }),
    );
    expect(served).toEqual(own);
    return served;
  }

  test('saltern.apply runs the highstate of two saltenvs as state.apply does', async () => {
    const { routes, options } = await counting();
    const { code, result, file } = await appliedAlike([], options);
    expect([code, routes]).toEqual([0, ['/states']]);
    expect(file).toMatch(/^web1 .*80.* http False\n$/);
    expect(result).toMatch(/"comment": "True .*443.*"comment": "dev"/s);
  });

  test('it takes test, pillar, saltenv and whitelist, and fails as state.apply does', async () => {
    expect(await appliedAlike(['site', 'test=True'])).toMatchObject({ code: 0, file: undefined });
    expect((await appliedAlike(['site', 'pillar={name: given}'])).file).toMatch(/^given /);
    expect((await appliedAlike(['other', 'saltenv=dev'])).result).toContain('"dev"');
    expect((await appliedAlike(['whitelist=shown'])).file).toBeUndefined();
    expect((await appliedAlike(['fails'])).code).toBe(2);
    expect(await call(['saltern.apply', 'site,broken'])).toMatchObject({
      code: 1,
      data: [expect.stringMatching(/broken.sls:1:\d+: .*os_famly/)],
    });
  });

  test('a state may require an SLS that gives no state in 3006, and in no later release', async () => {
    expect((await appliedAlike(['needs-empty'])).code === 0).toBe(release === 3006);
  });

  test("YAML's aliases stay one object, in the states and in the pillar", async () => {
    const { file } = await appliedAlike(['aliases']);
    expect(file).toMatch(/first: &id002.*tls: \*id001.*a: &id001 \[1], b: \*id001.*second: \*id002/s);
  });

  test("tplpath is in the minion's cachedir, also for the renderer", async () => {
    const cached = '/var/cache/salt/minion/files/base/path.sls';
    expect((await appliedAlike(['path'])).result).toContain(`"${cached}"`);
    const { output, root } = await call(['state.show_sls', 'path'], { renderer: 'saltern' });
    expect(output).toContain(`"${root}${cached}"`);
  });

  /** The tops add a state that fails. A minion without a master runs them only since 3007. */
  const withTops = () => ({ code: release === 3006 ? 0 : 2, file: expect.stringContaining('web1') });

  test('the highstate has what the master_tops add', async () => {
    const options = { module_dirs: [INTEGRATION, join(folder, 'own')], master_tops: { extra: true } };
    expect(await appliedAlike([], options)).toMatchObject(withTops());
  });

  test("the minion answers for the master_tops of the service's config", async () => {
    const master_tops = { extra: true };
    const file_roots = { base: [join(folder, 'states')], dev: [join(folder, 'dev')] };
    const { url } = await serveWithToken({ file_roots, master_tops });
    const options = {
      module_dirs: [INTEGRATION, join(folder, 'own')],
      master_tops,
      file_roots,
      'saltern.url': url,
    };
    expect(await appliedAlike([], options)).toMatchObject(withTops());
  });

  test('a highstate can call the modules that it syncs', async () => {
    const file_roots = { base: [join(folder, 'synced')] };
    const { url } = await serveWithToken({ file_roots });
    const options = { file_roots, 'saltern.url': url, 'saltern.allow': ['fresh.*'] };
    expect((await appliedAlike([], options)).result).toContain('"synced"');
  });

  test('it is a state run to the others, which fail or queue', async () => {
    const root = folderOf({});
    const first = call(['saltern.apply', 'waits'], {}, root);
    await vi.waitUntil(() => existsSync(join(root, 'started')), { timeout: 120_000 });
    const queued = call(['saltern.apply', 'after', 'queue=True'], {}, root);
    expect((await call(['state.apply', 'base'], {}, root)).output).toContain('is running as PID');
    writeFileSync(join(root, 'go'), '');
    expect([(await first).code, (await queued).code]).toEqual([0, 0]);
  });

  test('a master takes the pillar from the ext_pillar, beside its other sources', async () => {
    const { routes, options } = await counting();
    const other = { cmd_json: `echo '{"numbers": [7]}'` };
    const show = (more) =>
      run('salt_run', ['pillar.show_pillar', 'db1', 'id=db1'], { pillar_merge_lists: true, ...more });
    const [own, served] = await Promise.all([
      show({ ext_pillar: [other] }),
      show({ ...options, pillar_roots: { base: [] }, ext_pillar: [{ saltern: {} }, other] }),
    ]);
    expect(served.output).toBe(own.output);
    expect(JSON.parse(own.output)).toMatchObject({ name: 'db1', numbers: { length: 4 } });
    expect(routes).toEqual(['/pillar']);
  });

  test.each([
    ['bad1', /bad.sls:1:\d+: .*missing/],
    ['option1', /reads the option site, which is not in saltern.send_opts/],
  ])("the pillar of %s fails, and only the master's log says why", async (id, reason) => {
    const options = { pillar_roots: { base: [] }, ext_pillar: [{ saltern: {} }], site: 'oslo' };
    const { output, log } = await run('salt_run', ['pillar.show_pillar', id], options);
    expect(JSON.parse(output)).toEqual({
      _errors: ['Failed to load ext_pillar saltern: Please see master log for details.'],
    });
    expect(log).toMatch(reason);
  });

  test.each([
    [false, 1],
    [true, 3],
  ])('the renderer sends one request a file; if connections close (%s), on %i', async (closing, count) => {
    const { routes, sockets, options } = await counting({ closing });
    const bare = { ...options, renderer: 'saltern', pillar_roots: { base: [] } };
    const { code } = await call(['state.show_sls', 'base,fails,after'], bare);
    expect([code, routes.length, sockets.size]).toEqual([0, 3, count]);
  });

  test('a custom module that replaces a built-in is called, or refused', async () => {
    const options = { module_dirs: [INTEGRATION, join(folder, 'own')] };
    const allowed = await appliedAlike(['echo'], { ...options, 'saltern.allow': ['hashutil.*'] });
    expect(allowed.result).toContain('"a own"');
    expect((await call(['saltern.apply', 'echo'], options)).output).toContain(
      'calls hashutil.md5_digest, which is not in saltern.allow',
    );
  });

  test("so is one that takes a built-in's name as it loads", async () => {
    const options = { module_dirs: [INTEGRATION, join(folder, 'named')], 'saltern.allow': ['pkg.*'] };
    expect((await appliedAlike(['compares'], options)).result).toContain('"own"');
  });

  test('saltern.check runs the calls that are allowed, and only those', async () => {
    const [blind, answered] = await Promise.all(
      [[], ['cmd.run']].map((allow) => call(['saltern.check', 'asks'], { 'saltern.allow': allow })),
    );
    expect(blind.data.filter(({ code }) => code === 'undefined')).toEqual([]);
    expect(answered).toMatchObject({ code: 1, data: [{ code: 'undefined', file: 'asks.sls' }] });
  });
});
