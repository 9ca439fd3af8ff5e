import { execFileSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { folderOf } from '../service/serving.js';
import { ask } from '../site.js';
import { pythonOf, render, siteOf } from './fixtures.js';

const { SALT_PYTHON } = process.env;
const IMPORT = 'from salt.utils.decorators.jinja import jinja_filter, jinja_global, jinja_test\n';
const MINION = { id: 'web1', grains: { os: 'Debian' }, pillar: {} };

const FILES = {
  '_modules/own.py': `${IMPORT}
def load(): return ''
@jinja_filter('shout')
def _shout(text, times=1): return text.upper() + '!' * times
@jinja_filter('shout')
def _second(text): return 'second'
@jinja_filter()
def on_os(text): return [text, __grains__['os']]
@jinja_filter('regex_escape')
def _mine(text): return 'mine'
@jinja_filter('fail')
def _fail(text): raise ValueError(text)
@jinja_test('loud')
def _loud(text): return text.isupper()
@jinja_global('answer')
def _answer(by=0): return 42 + by
`,
};

/** Null where the render fails. */
const CASES = [
  ["{{ 'a' | shout }} {{ 'a' | shout(times=2) }}", 'A! A!!'],
  ["{{ 'a' | on_os }}", "['a', 'Debian']"],
  ['{% filter shout %}a{% endfilter %}', 'A!'],
  ["{{ ['a', 'B'] | select('loud') | map('shout', 0) | list }} {{ 'a' is loud }}", "['B'] False"],
  ['{{ answer() }} {{ answer(by=1) }} {{ answer is defined }}', '42 43 True'],
  ["{{ 'shout' is filter }} {{ 'loud' is test }} {{ 'loud' is filter }}", 'True True False'],
  ["{{ 'a.b' | regex_escape }}", 'a\\.b'],
  ["{{ 'a' | fail }}", null],
  ["{{ 'a' | shout(1, 2) }}", null],
  ["{{ 'a' | shuot }}", null],
];

const results = (site) => CASES.map(([source]) => [source, render(source, site, MINION).text ?? null]);

describe("the tree's own filters, tests and globals", () => {
  test('run', () => {
    expect(results(siteOf(FILES))).toEqual(CASES);
  });

  test.each(['_grains', '_utils'])('may be registered in %s', (folder) => {
    const site = siteOf({
      [`${folder}/own.py`]: `${IMPORT}@jinja_filter('twice')\ndef _f(x): return x * 2\n`,
    });
    expect(render('{{ 2 | twice }}', site).text).toBe('4');
  });

  test('say why their module does not load', () => {
    const site = siteOf({ '_modules/own.py': `${IMPORT}1 / 0\n@jinja_filter('twice')\ndef _f(x): pass\n` });
    expect(render('{{ 2 | twice }}', site).detail).toContain('_modules/own.py fails to load on line 2');
  });

  test('need an answer if they touch the host, or came with the request', () => {
    const files = { '_modules/own.py': `${IMPORT}@jinja_filter('read')\ndef _f(x): return open(x).read()\n` };
    const needs = [{ fun: 'jinja_filter.read', args: ['/etc/motd'] }];
    const source = "{{ '/etc/motd' | read }}";
    expect(render(source, siteOf(files))).toMatchObject({ needs });
    expect(ask('render', { source, renderer: 'jinja', files }, siteOf({}))).toMatchObject({ needs });
  });
});

describe.skipIf(!SALT_PYTHON)('with Salt', { timeout: 600_000 }, () => {
  test('Salt gives the same, once it has loaded the module', () => {
    const script = new URL('render_in_salt.py', import.meta.url).pathname;
    const loaded = (source) =>
      `{{ salt['own.load']() }}{{ salt['slsutil.renderer'](string=${JSON.stringify(source)}, default_renderer='jinja') }}`;
    const input = JSON.stringify([MINION, CASES.map(([source]) => loaded(source))]);
    const lines = execFileSync(SALT_PYTHON, [script, folderOf(FILES)], { input, encoding: 'utf8' })
      .trim()
      .split('\n');
    expect(CASES.map(([source], i) => [source, JSON.parse(lines[i])])).toEqual(CASES);
  });

  test("Salt's interpreter gives the same, with the real decorators", () => {
    const python = pythonOf({ command: [SALT_PYTHON] });
    expect(results(siteOf(FILES, { python, limits: { time: 60_000 } }))).toEqual(CASES);
  });
});
