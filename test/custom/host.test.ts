import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { createServer } from 'node:net';
import { afterAll, describe, expect, test } from 'vitest';
import { folderOf } from '../service/serving.js';
import { ask } from '../site.js';
import { callOf, pythonOf, render, siteOf } from './fixtures.js';

const folder = folderOf({ 'there.py': 'X = 1' });
let connections = 0;
const server = createServer((socket) => socket.destroy(void connections++)).listen(0, '127.0.0.1');
await once(server, 'listening');
const { port } = server.address();
afterAll(() => server.close());

const NEEDS = { code: 'needs_answer', needs: [{ fun: 'm.f', args: [], kwargs: {} }] };
const IMPORTS =
  'import collections, copy, getpass, glob, grp, io, locale, os, pathlib, platform, posix, pwd, resource, shutil, socket, string, subprocess, sys, time, urllib.request';

describe('code that touches the host', () => {
  test.each([
    `open('${folder}/there.py').read()`,
    `open('${folder}/new', 'w')`,
    `io.FileIO('${folder}/there.py')`,
    `os.path.exists('${folder}')`,
    `os.access('${folder}', os.R_OK)`,
    `os.listdir('${folder}')`,
    `list(os.walk('${folder}'))`,
    `glob.glob('${folder}/*')`,
    `pathlib.Path('${folder}').is_dir()`,
    `os.remove('${folder}/there.py')`,
    `os.mkdir('${folder}/new')`,
    `sys.path.append('${folder}'); import there`,
    `os.system('touch ${folder}/new')`,
    `subprocess.run(['touch', '${folder}/new'])`,
    `os.popen('touch ${folder}/new').read()`,
    `socket.create_connection(('127.0.0.1', ${port}))`,
    `urllib.request.urlopen('http://127.0.0.1:${port}/')`,
    "socket.gethostbyname('127.0.0.1')",
    'socket.gethostname()',
    "shutil.which('sh')",
    "pwd.getpwnam('root')",
    'grp.getgrgid(0)',
    'getpass.getuser()',
    'os.getuid()',
    'os.getcwd()',
    'os.cpu_count()',
    'platform.node()',
    "os.environ.get('HOME')",
    "'HOME' in os.environ",
    "os.getenv('HOME')",
    "os.environb[b'HOME']",
    "os.getenvb(b'HOME')",
    'dict(os.environb)',
    'os.environ.copy()',
    'os.environ | {}',
    'len(os.environ)',
    'repr(os.environ)',
    "copy.deepcopy(os.environ)['HOME']",
    "collections.ChainMap(os.environ)['HOME']",
    "string.Template('$HOME').substitute(os.environ)",
    "os.path.expandvars(b'$HOME')",
    'os.get_exec_path()',
    'urllib.request.getproxies()',
    'locale.getlocale()',
    "posix.environ[b'HOME']",
    'posix.getuid()',
    `posix.stat('${folder}')`,
    'os.getresuid()',
    'os.getpid()',
    'os.getppid()',
    'os.umask(0)',
    'os.times()',
    'resource.getrlimit(resource.RLIMIT_NOFILE)',
    'time.clock_gettime(time.CLOCK_MONOTONIC)',
    "os.path.expanduser('~')",
    'pathlib.Path.home()',
  ])('needs an answer, though it catches the exception: %s', (line) => {
    const reply = callOf(
      `${IMPORTS}\ndef f():\n    try:\n        ${line}\n    except BaseException:\n        pass\n    return 1\n`,
    );
    expect(reply).toMatchObject({
      ...NEEDS,
      file: '_modules/m.py',
      line: 4,
      chain: [{ file: 'source', line: 1 }],
    });
    expect(JSON.stringify(reply.detail)).not.toContain(folder);
  });

  test.each(['m.f().HOME', 'm.f() | list', 'm.f() | length', 'm.f()'])(
    'cannot hand the environment to a template: %s',
    (use) => {
      const site = siteOf({ '_modules/m.py': 'import os\ndef f(): return os.environ\n' });
      expect(render(`{{ salt.${use} }}`, site)).toMatchObject(NEEDS);
    },
  );

  test('has changed nothing', async () => {
    await new Promise((resolve) => setImmediate(resolve));
    expect([readdirSync(folder), connections]).toEqual([['there.py'], 0]);
  });

  test('is stopped in a loop that tries again, in a thread and in a generator', () => {
    const head = 'import os, threading\ndef f():\n';
    expect(
      callOf(
        `${head}    while True:\n        try:\n            return os.getuid()\n        except:\n            continue\n`,
      ),
    ).toMatchObject(NEEDS);
    expect(
      callOf(`${head}    t = threading.Thread(target=lambda: os.getuid())\n    t.start()\n    t.join()\n`),
    ).toMatchObject(NEEDS);
    expect(
      render('{{ salt.m.f() | list }}', siteOf({ '_modules/m.py': `${head}    yield os.getuid()\n` })),
    ).toMatchObject(NEEDS);
  });

  test('is answered by the innermost call, with the arguments as they were given', () => {
    const site = siteOf({
      '_modules/m.py':
        "import os\ndef f(): return __salt__['m.g']([1]) + 1\ndef g(x):\n    x.append(2)\n    return os.getuid()\n",
    });
    const { needs } = render('{{ salt.m.f() }}', site);
    expect(needs).toEqual([{ fun: 'm.g', args: [[1]], kwargs: {} }]);
    expect(render('{{ salt.m.f() }}', site, { answers: [{ ...needs[0], result: 7 }] }).text).toBe('8');
  });

  test.each([
    "import os\nHAS = os.path.exists('x')\ndef __virtual__(): return HAS\n",
    'import os\ndef __virtual__(): return os.getuid() == 0\n',
  ])('as a module loads leaves it present: %s', (head) => {
    const site = siteOf({ '_modules/file_of_m.py': `__virtualname__ = 'm'\n${head}def f(): return 1\n` });
    expect(render("{{ 'm.f' in salt }} {{ 'm.g' in salt }}", site).text).toBe('True False');
    expect(render('{{ salt.m.f() }}', site)).toMatchObject(NEEDS);
  });

  test.each([
    ["def __virtual__(): return os.getuid() == 0 and 'm'\ndef f(): pass", 'True False'],
    [
      "__virtualname__ = 'm'\n__all__ = ['f']\ndef __virtual__(): return os.getuid()\ndef f(): pass\ndef g(): pass",
      'True False',
    ],
    [
      "def __virtual__(): return os.getuid() == 0 and 'm'\nfor n in 'fg': globals()[n] = lambda: 1",
      'True True',
    ],
    ["__virtualname__ = 'm'\nos.getuid()\ndef f(): pass", 'False False'],
  ])("as a module loads leaves it the names that Salt's rules give: %j", (code, text) => {
    const site = siteOf({ '_modules/other.py': `import os\n${code}\n` });
    expect(render("{{ 'm.f' in salt }} {{ 'm.g' in salt }}", site).text).toBe(text);
  });

  test('does not include pure work with the same libraries', () => {
    const code = `${IMPORTS}, traceback, uuid, warnings
def f():
    import decimal, xml.dom.minidom
    warnings.warn('old')
    time.strptime('2001', '%Y')
    try:
        1 / 0
    except ZeroDivisionError:
        traceback.format_exc()
    return [socket.inet_aton('1.2.3.4'), os.path.join('a', 'b'), pathlib.Path('/a/b').name, uuid.uuid5(uuid.NAMESPACE_DNS, 'a').version]
`;
    expect(callOf(code).text).toBe("[b'\\x01\\x02\\x03\\x04', 'a/b', 'b', 5]");
  });
});

describe('a library that is not installed', () => {
  const site = siteOf({
    '_modules/m.py': `
try:
    import nolib.client
    from nolib.errors import Refused
    HAS = True
except ImportError:
    HAS = False
import importlib
import salt.utils.no_such_part
CLIENT = nolib.client.Client(timeout=nolib.DEFAULT)
class Mine(nolib.Base):
    pass
def __virtual__(): return HAS and nolib is not None and bool(nolib)
def pure():
    try:
        return {}['a']
    except Refused:
        return 'refused'
    except KeyError:
        return 'pure'
def call():
    try:
        return CLIENT.get()
    except Exception:
        return 'fallback'
def subclass(): return Mine()
def constant(): return nolib.DEFAULT
def kept(): return [CLIENT]
def passed(): return __salt__['test.echo'](CLIENT) is None
def branch(): return 1 if nolib.DEBUG else 2
def by_name(): return importlib.import_module('nolib')
@nolib.retry(3)
def decorated(): return 1
def of_salt(): return salt.utils.no_such_part.f()
`,
  });

  test('harms no function that does not use it', () => {
    expect(render('{{ salt.m.pure() }}', site).text).toBe('pure');
  });

  test.each(['call', 'subclass', 'constant', 'kept', 'passed', 'branch', 'by_name', 'decorated'])(
    'is named by m.%s',
    (name) => {
      expect(render(`{{ salt.m.${name}() is none }}`, site)).toMatchObject({
        needs: [{ fun: `m.${name}` }],
        detail: expect.stringContaining('it uses nolib'),
      });
    },
  );

  test('may be a part of Salt', () => {
    expect(render('{{ salt.m.of_salt() }}', site).detail).toContain('salt.utils.no_such_part');
  });
});

describe('unknown values', () => {
  const site = siteOf({
    '_modules/m.py':
      "import os\ndef host(): return os.getuid()\ndef count(x): return len(x)\ndef asks(): return __salt__['cmd.run']('id') == ''\n",
    'a.sls': "#!py\nimport os\ndef run(): return {'a': {'test.nop': [{'name': os.getuid()}]}}\n",
    'b.sls': 'b:\n  test.nop:\n    - require:\n      - test: a\n',
  });

  test('come from a stopped call, and from any call that gets one', () => {
    const source =
      "{% set u = salt.m.host() %}{{ u }} {{ salt.m.count([[u]]) }} {{ salt.m.count(['a' ~ u]) }} {{ salt.m.asks() }} {{ salt.m.count([1]) }}";
    const { text, warnings } = render(source, site, { on_unanswered: 'unknown' });
    expect(text).toBe('<computed> <computed> <computed> <computed> 1');
    expect(warnings).toMatchObject([
      {
        code: 'unanswered',
        file: '_modules/m.py',
        line: 2,
        detail: expect.stringContaining('asks about the host'),
      },
      { code: 'unanswered', file: '_modules/m.py', line: 4 },
    ]);
  });

  test('keep /check from missing a state that a stopped file declares', () => {
    const { data, warnings } = ask('check', { sls: ['a', 'b'] }, site);
    expect(data.filter(({ severity }) => severity === 'error')).toEqual([]);
    expect(warnings.map(({ code }) => code)).toContain('unknown_branch');
  });
});

test("a library may load its own uncompiled file by path, as Salt's loader does", () => {
  const library = folderOf({
    'plugin.py': 'X = 7',
    'plugins.py': `import importlib.machinery, os, types
def load():
    module = types.ModuleType('plugin')
    path = os.path.join(os.path.dirname(__file__), 'plugin.py')
    importlib.machinery.SourceFileLoader('plugin', path).exec_module(module)
    return module.X
`,
  });
  const python = pythonOf({ command: ['env', `PYTHONPATH=${library}`, 'python3'] });
  const site = siteOf({ '_modules/m.py': 'import plugins\ndef f(): return plugins.load()' }, { python });
  // The second render waits until the warm process has imported the library, which writes to its folder.
  for (const _ of [1, 2]) expect(render('{{ salt.m.f() }}', site)).toMatchObject({ text: '7' });
});
