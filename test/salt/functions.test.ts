/** What recorded cases cannot show: answers, the clock, chance, reads and limits. */
import { expect, test } from 'vitest';
import { ask, memorySite } from '../site.js';

function render(expression, fields = {}, site = undefined) {
  return ask('render', { source: `{{ ${expression} }}`, renderer: 'jinja', ...fields }, site);
}

test.each([
  ["'git' | which", { fun: 'filter.which', args: ['git'], kwargs: {} }],
  ["'/x' | file_hashsum(form='md5')", { fun: 'filter.file_hashsum', args: ['/x'], kwargs: { form: 'md5' } }],
  ["salt['cp.get_file_str']('/etc/hosts')", { fun: 'cp.get_file_str', args: ['/etc/hosts'], kwargs: {} }],
  ["salt['pillar.items'](pillarenv='dev')", { fun: 'pillar.items', args: [], kwargs: { pillarenv: 'dev' } }],
  ["salt['config.get']('password')", { fun: 'sdb.get', args: ['sdb://vault/db'], kwargs: {} }],
])('%s needs the minion, and takes its answer', (expression, need) => {
  const opts = { password: 'sdb://vault/db', vault: { driver: 'vault' } };
  expect(render(expression, { opts })).toMatchObject({ code: 'needs_answer', needs: [need] });
  expect(render(expression, { opts, answers: [{ ...need, result: 'answered' }] }).text).toBe('answered');
});

test('pillar.items gives a copy, and pillar.raw shares its values', () => {
  const source = `{% do salt['pillar.items']().a.append(1) %}{% do salt['pillar.raw']().a.append(2) %}{{ pillar }}`;
  expect(ask('render', { source, renderer: 'jinja', pillar: { a: [] } }).text).toBe("{'a': [2]}");
});

test('config.get finds the pillar and the grains among the options, as on a minion', () => {
  const { text } = render("salt['config.get']('pillar:a'), salt['config.get']('grains:id')", {
    pillar: { a: 1 },
  });
  expect(text).toBe("(1, 'minion')");
});

test("the cp functions follow the request's saltenv, and slsutil's look in base", () => {
  const site = memorySite({ roots: { base: { 'a.sls': '' }, dev: { 'b.sls': '' } } });
  const expression = "salt['cp.list_states'](), salt['slsutil.file_exists']('b.sls')";
  expect(render(expression, { saltenv: 'dev' }, site).text).toBe("(['b'], False)");
});

test('a module that ships with Salt is in salt, under the name that it loads as', () => {
  const names = "['pkg.version', 'aptpkg.version', 'custom.thing']";
  expect(render(`${names} | select('in', salt) | list`).text).toBe("['pkg.version']");
});

test('`now` fixes the time, in UTC', () => {
  expect(render("None | strftime('%F %R')", { now: '2030-01-02T03:04:05+02:00' }).text).toBe(
    '2030-01-02 01:04',
  );
});

test.each(['16 | random_str', '(10 ** 9) | random_hash', "'52:54' | gen_mac", 'range(20) | random_shuffle'])(
  '`seed` fixes %s',
  (expression) => {
    const [first, again, other] = [1, 1, 2].map((seed) => render(expression, { seed }).text);
    expect(again).toBe(first);
    expect(other).not.toBe(first);
  },
);

test('/context lists the keys that the functions looked up', () => {
  const calls = [
    "salt['pillar.get']('app/port', delimiter='/')",
    "salt['grains.filter_by']({})",
    "salt['config.get']('hash_type')",
  ];
  const files = { 'a.sls': `a: {{ [${calls.join(', ')}] | length }}` };
  expect(ask('context', { sls: 'a', files }).reads).toMatchObject({
    pillar: ['app:port'],
    grains: ['os_family'],
    opts: ['hash_type'],
  });
});

test.each(["'next monday' | strftime", "0 | strftime('%Ey')", "'a' | method_call('__class__')"])(
  '%s is refused',
  (expression) => expect(render(expression).code).toBe('unsupported'),
);

test.each([
  "'::/0' | network_hosts",
  '(10 ** 12) | random_str',
  "0 | strftime('%999999999999d')",
  "salt['slsutil.banner'](width=10 ** 12)",
  'range(20) | permutations | list',
  'range(9999) | permutations | first',
  'range(99) | combinations(9) | list',
  '[1] | product(repeat=10 ** 12)',
])('%s stops at a limit', (expression) => {
  expect(render(expression, {}, memorySite({ limits: { steps: 100_000 } })).code).toBe('limit');
});

test.each(["salt['slsutil.merge'](loop, loop)", 'loop | json_encode_dict', "salt['pillar.obfuscate']()"])(
  '%s of a dict that holds itself stops at a limit',
  (expression) => {
    const source = `{% set loop = pillar %}{% do loop.update(self=loop) %}{{ ${expression} }}`;
    expect(ask('render', { source, renderer: 'jinja', pillar: {} }).code).toBe('limit');
  },
);

test.each([
  "salt['grains.filter_by']({'default': 1}, unknown)",
  "salt['slsutil.merge_all']([{}, unknown])",
  "salt['network.ip_in_subnet']('::1', unknown)",
  "{'a': unknown} | json_query('a.b')",
  '[[unknown]] | flatten | first',
  "[unknown] | filter_by_networks(['::/0']) | first",
])('%s is not guessed', (expression) => {
  const source = `{% set unknown = salt['cmd.run']('hostname') %}{{ ${expression} }}`;
  expect(ask('render', { source, renderer: 'jinja', on_unanswered: 'unknown' }).text).toBe('<computed>');
});
