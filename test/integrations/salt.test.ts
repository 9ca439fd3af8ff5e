/** integrations/salt inside real Salt, against a real server. Needs SALT_PYTHON: a Python that has Salt. */
import { execFile, execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { beforeAll, describe, expect, test } from 'vitest';
import { folderOf } from '../service/serving.js';
import { TREE } from './salt-tree.js';
import { PACKAGE, serveWithToken, TOKEN } from './service.js';

const { SALT_PYTHON } = process.env;
const INTEGRATION = join(PACKAGE, 'integrations/salt');
const THROUGH = { renderer: 'saltern' };

describe.skipIf(!SALT_PYTHON)('from Salt', { timeout: 180_000 }, () => {
  let folder: string;
  let roots: Record<string, string[]>;
  let service: { url: string };

  beforeAll(async () => {
    folder = folderOf(TREE);
    for (const part of ['states', 'pillar']) {
      cpSync(join(PACKAGE, 'examples', part), join(folder, part), { recursive: true, force: false });
    }
    const [cert, key] = [join(folder, 'cert.pem'), join(folder, 'key.pem')];
    const request = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1';
    execFileSync('openssl', [...request.split(' '), '-out', cert, '-keyout', key], { stdio: 'ignore' });
    roots = { base: [join(folder, 'states')], dev: [join(folder, 'dev')] };
    service = await serveWithToken({ file_roots: roots }, { tls: { cert, key } });
  });

  /** Runs one of Salt's programs in a root of its own. */
  function run(program, args, options, root = folderOf({}), before = '') {
    const config = JSON.stringify({
      id: 'web1',
      root_dir: root,
      user: userInfo().username,
      file_roots: roots,
      pillar_roots: { base: [join(folder, 'pillar')] },
      module_dirs: [INTEGRATION],
      enable_gpu_grains: false,
      'saltern.url': service.url,
      'saltern.token': TOKEN,
      'saltern.ca_file': join(folder, 'cert.pem'),
      ...options,
    });
    for (const name of ['minion', 'master']) writeFileSync(join(root, name), config);
    // The runners of 3008 expect a master to have made it.
    mkdirSync(join(root, 'var/cache/salt/master/proc'), { recursive: true });
    const script = `from salt.scripts import ${program}; ${before}${program}()`;
    return new Promise((resolve) => {
      execFile(SALT_PYTHON, ['-c', script, '-c', root, '--out=json', ...args], (error, output, log) =>
        resolve({ failed: error !== null, output, log, root }),
      );
    });
  }

  const call = (args, options = {}, root = undefined) =>
    run('salt_call', ['--local', ...args], options, root);

  function dataOf({ failed, output, log }) {
    expect(failed, output + log).toBe(false);
    return JSON.parse(output).local;
  }

  async function errorOf(args, options) {
    const { failed, output, log } = await call(args, options);
    expect(failed, output).toBe(true);
    return output ? [JSON.parse(output).local].flat().join('\n') : log;
  }

  /** Compares the printed text, in which order, `1.0` and large integers show. */
  async function sameEitherWay(start, options = {}) {
    const [own, served] = await Promise.all([start({}), start({ ...THROUGH, ...options })]);
    expect(served.failed, served.output + served.log).toBe(false);
    expect(served.output).toBe(own.output);
    return own.output;
  }

  test('state.show_sls gives the same data, with the pillar rendered by the service too', async () => {
    const show = (options) => call(['--out=raw', 'state.show_sls', 'chrony,types,deep'], options);
    const output = await sameEitherWay(show);
    for (const part of ['chrony-config', '444=https 81=http', 'leaf-7']) {
      expect(output).toContain(part);
    }
    // An OrderedDict prints as pairs before 3008.
    expect(output).toMatch(/\(443, 'a'\), \(80, 'b'\)|{443: 'a', 80: 'b'/);
  });

  test('the highstate is the same, from a top file with Jinja', async () => {
    expect(await sameEitherWay((options) => call(['state.show_highstate'], options))).toContain('"types"');
  });

  test("renders as the minion's own release, and refuses one that the service does not know", async () => {
    const source = "{{ 'a' | regex_search('a') }} {{ {'a': '\\n'} }}";
    const args = (pipe) => [
      'slsutil.renderer',
      `string="${source.replaceAll('\\', '\\\\')}"`,
      `default_renderer=${pipe}`,
    ];
    const [own, served, unknown] = await Promise.all([
      call(args('jinja')),
      call(args('saltern jinja')),
      run(
        'salt_call',
        ['--local', ...args('saltern jinja')],
        {},
        undefined,
        'import salt.version; salt.version.__version_info__ = (3099, 0); ',
      ),
    ]);
    expect(dataOf(served)).toBe(dataOf(own));
    expect(unknown.output + unknown.log).toContain('cannot render as Salt 3099');
  });

  test('imports come from the saltenv of the SLS', async () => {
    const show = (options) => call(['state.show_sls', 'deep', 'saltenv=dev'], options);
    expect(await sameEitherWay(show)).toContain('dev-8');
  });

  test("a master compiles the same pillar, whose imports are not the states' files of the same name", async () => {
    const show = (options) => run('salt_run', ['pillar.show_pillar', 'db1', 'id=db1'], options);
    expect(JSON.parse(await sameEitherWay(show))).toMatchObject({
      site: { origin: 'pillar' },
      user: { name: 'ada', minion: 'db1 db1' },
    });
  });

  test('slsutil.renderer passes its variables, for a file and for a string', async () => {
    for (const target of ['salt://data.yaml', 'string=x{{ greeting }}']) {
      const render = ({ renderer = 'jinja|yaml' }) =>
        call(['slsutil.renderer', target, `default_renderer=${renderer}`, 'greeting=hello']);
      expect(await sameEitherWay(render)).toContain('hello');
    }
  });

  test('the modules sync from the file roots, and a shebang chooses the service', async () => {
    const options = {
      module_dirs: [],
      file_roots: { base: [...roots.base, INTEGRATION] },
      'saltern.allow': ['cmd.run'],
    };
    const synced = await call(['saltutil.sync_all'], options);
    expect(dataOf(synced)).toMatchObject({ modules: ['modules.saltern'], renderers: ['renderers.saltern'] });
    const { marked, piped } = dataOf(await call(['state.show_sls', 'marked,piped'], options, synced.root));
    expect([marked.test[0], piped.test[0]]).toEqual([{ value: 'hi' }, { value: 2 }]);
  });

  test('allowed calls and host filters run on the minion, round after round', async () => {
    const options = { 'saltern.allow': ['cmd.run', 'test.*', 'filter.which'] };
    const output = await sameEitherWay((more) => call(['state.show_sls', 'calls'], more), options);
    expect(JSON.parse(output).local.calls.test[0].value).toEqual([
      'one',
      { a: 1 },
      expect.stringMatching(/sh$/),
    ]);
  });

  test('a function runs only if it is on the allow-list, which the pillar cannot widen', async () => {
    const args = ['state.show_sls', 'touch', 'pillar={"saltern.allow": ["*"]}'];
    const [refused, allowed] = await Promise.all([
      call(args, THROUGH),
      call(args, { ...THROUGH, 'saltern.allow': ['file.touch'] }),
    ]);
    expect(refused.output).toMatch(
      /touch.sls:1:\d+: the template calls file.touch, which is not in saltern.allow/,
    );
    expect([refused, allowed].map(({ root }) => existsSync(join(root, 'touched')))).toEqual([false, true]);
  });

  test('rounds are bounded', async () => {
    const options = (rounds) => ({
      ...THROUGH,
      'saltern.allow': ['cmd.run'],
      'saltern.max_rounds': rounds,
    });
    expect(dataOf(await call(['state.show_sls', 'many'], options(3)))).toEqual({});
    expect(await errorOf(['state.show_sls', 'many'], options(2))).toContain('saltern.max_rounds');
  });

  test("errors show the template's file, line, excerpt and chain", async () => {
    const error = await errorOf(['state.show_sls', 'undefined,bad-yaml'], THROUGH);
    expect(error).toMatch(/broken.jinja:2:\d+: .*os_famly.*\[saltern: undefined\]/);
    expect(error).toContain('> 2 | {% set family = grains.os_famly ~ 1 %}');
    expect(error).toContain('from undefined.sls:1');
    expect(error).toContain('> 4 | last: a: b');
  });

  test("a template's log calls reach Salt's log once", async () => {
    const { log } = await call(['state.show_sls', 'logs'], THROUGH);
    expect(log.match(/WARNING.*from the template/g)).toHaveLength(1);
  });

  test('reading an option that was kept back is refused, until it is sent', async () => {
    const [args, options] = [['state.show_sls', 'option'], { ...THROUGH, site: { name: 'oslo' } }];
    expect(await errorOf(args, options)).toContain(
      'reads the option site, which is not in saltern.send_opts',
    );
    const { option } = dataOf(await call(args, { ...options, 'saltern.send_opts': ['site'] }));
    expect(option.test[0]).toEqual({ value: 'oslo' });
  });

  test('a pillar file with a computed import is refused', async () => {
    const pillar_roots = { base: [join(folder, 'computed')] };
    const { output, log } = await call(['state.apply', 'types'], { ...THROUGH, pillar_roots });
    expect(output).toContain("Rendering SLS 'host' failed");
    expect(log).toContain('must import by a quoted path');
  });

  test('no secret option is sent, and a redirect is not followed', async () => {
    const bodies = [];
    const redirecting = createServer(async (request, response) => {
      bodies.push(await text(request));
      response.writeHead(307, { location: '/elsewhere' }).end();
    });
    await once(redirecting.listen(0, '127.0.0.1'), 'listening');
    const error = await errorOf(['state.show_sls', 'marked'], {
      'saltern.url': `http://127.0.0.1:${redirecting.address().port}`,
      'saltern.send_opts': ['salt*'],
      gitfs_password: 'hunter2',
      mysql: { pass: 'hunter2' },
    }).finally(() => redirecting.close());
    expect(error).toContain('answered 307');
    expect(bodies).toEqual([expect.stringContaining('os_family')]);
    expect(bodies[0]).not.toMatch(new RegExp(`hunter2|${TOKEN}`));
  });

  test.each([
    [{ 'saltern.token': 'not-the-right-token' }, '[saltern: unauthorized]'],
    [{ 'saltern.ca_file': null }, 'CERTIFICATE_VERIFY_FAILED'],
    [{ 'saltern.url': 'saltern:8080' }, 'must start with http:// or https://'],
    [{ 'saltern.allow': 'test.*' }, 'saltern.allow cannot be of type str'],
  ])('%j is explained', async (options, message) => {
    expect(await errorOf(['state.show_sls', 'marked'], options)).toContain(message);
  });

  test('a server that never answers runs into the timeout', async () => {
    const silent = createServer(() => {});
    await once(silent.listen(0, '127.0.0.1'), 'listening');
    const options = { 'saltern.url': `http://127.0.0.1:${silent.address().port}`, 'saltern.timeout': 0.2 };
    expect(await errorOf(['saltern.ping'], options).finally(() => silent.close())).toContain('timed out');
  });

  test('the execution module pings, compiles and checks', async () => {
    const [ping, own, served, checked] = await Promise.all([
      call(['saltern.ping']),
      call(['state.show_sls', 'chrony,deep']),
      call(['saltern.show_sls', 'chrony,deep']),
      call(['--retcode-passthrough', 'saltern.check', 'undefined']),
    ]);
    expect(dataOf(ping)).toBe(true);
    expect(dataOf(served)).toEqual(dataOf(own));
    expect(checked.failed).toBe(true);
    expect(JSON.parse(checked.output).local).toMatchObject([{ file: 'broken.jinja', severity: 'error' }]);
  });
});
