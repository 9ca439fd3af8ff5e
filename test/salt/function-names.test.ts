import { expect, test } from 'vitest';
import { SharedStore } from '../../src/salt/files/reuse/store.js';
import { ask, memorySite } from '../site.js';
import { replyOf } from './states-fixture.js';

const FILES = {
  '_modules/site.py': 'def rack():\n    return 1\n',
  '_modules/cmdb/__init__.py': 'def role():\n    return 1\n',
  '_modules/tools/helper.py': 'def help():\n    return 1\n',
  '_states/volume.py': 'def present(name):\n    return {}\n',
  'dev:_modules/beta.py': 'def flag():\n    return 1\n',
};

const render = (expression, fields = {}, opts = {}) =>
  replyOf('render', FILES, { source: `{{ ${expression} }}`, renderer: 'jinja', ...fields }, opts);

test.each([
  ['site.rack', true],
  ['cmdb.role', true],
  ['beta.flag', true],
  ['pkg.version', true],
  ['pillar.get', true],
  ['site.row', false],
  ['helper.help', false],
  ['volume.present', false],
  ['pillar.no_such', false],
  ['nomod.fn', false],
])('every way of asking for %s gives %s', (name, exists) => {
  const asked = `['${name}' in salt, salt['${name}'] is defined, salt.${name} is defined, salt.get('${name}') is not none]`;
  expect(render(`${asked} | unique | list`).text).toBe(exists ? '[True]' : '[False]');
});

test('a module is defined if it has any function', () => {
  expect(render('salt.site is defined, salt.pkg is defined, salt.nomod is defined').text).toBe(
    '(True, True, False)',
  );
});

test("a saltenv has its own modules and base's", () => {
  expect(render("'beta.flag' in salt", { saltenv: 'base' }).text).toBe('False');
  expect(render("'site.rack' in salt", { saltenv: 'dev' }).text).toBe('True');
});

test('saltern.modules adds what the minions have from extensions', () => {
  const opts = { saltern_modules: ['store', 'dns.lookup'] };
  const asked = "'store.any' in salt, 'dns.lookup' in salt, 'dns.other' in salt, salt.dns is defined";
  expect(render(asked, {}, opts).text).toBe('(True, True, False, True)');
});

test.each(["salt['nomod.fn'](1)", 'salt.nomod.fn(1)'])('%s can still be answered', (call) => {
  expect(render(call)).toMatchObject({ code: 'needs_answer', needs: [{ fun: 'nomod.fn', args: [1] }] });
  const answers = [{ fun: 'nomod.fn', result: 'x' }];
  expect(render(`${call}, salt.nomod is defined`, { answers }).text).toBe("('x', True)");
});

test('a misspelt call says that the function does not exist', () => {
  expect(render("salt['pkg.verison']('a')").detail).toMatch(
    /is not in Salt 3007.*Did you mean 'pkg.version'/,
  );
});

test('a kept render does not outlive a change of the modules', () => {
  const guarded = (id) => `${id}: {test.nop: [{has: {{ 'site.rack' in salt }} }]}`;
  const states = { 'a.sls': guarded('a'), 'b.sls': guarded('b') };
  const store = new SharedStore(1 << 20);
  const [before, after] = [{ ...states, '_modules/site.py': FILES['_modules/site.py'] }, states].map(
    (base) => ({
      ...memorySite({ roots: { base } }),
      store,
    }),
  );
  const seen = (site) =>
    Object.values(ask('states', { sls: ['a', 'b'] }, site).data).map(({ test }) => test[0].has);
  expect([before, before, before].flatMap(seen)).toEqual(Array(6).fill(true));
  expect(seen(after)).toEqual([false, false]);
});

test('the folders of extension_modules and module_dirs count', () => {
  const code = 'def fun(name): pass';
  const outside = {
    extension_modules: { 'modules/a.py': code, 'b.py': code },
    'module_dirs[0]': { 'c.py': code },
  };
  const site = memorySite();
  site.snapshot.extensions = memorySite({ roots: outside }).snapshot.fileRoots;
  const source = "{{ ['a.fun', 'b.fun', 'c.fun'] | select('in', salt) | join(' ') }}";
  expect(ask('render', { source, renderer: 'jinja' }, site).text).toBe('a.fun c.fun');
});
