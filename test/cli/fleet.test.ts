import { expect, test } from 'vitest';
import { folderOf } from '../service/serving.js';
import { saltern } from './running.js';

const FILES = {
  'states/top.sls': "base: {'*': [peers]}",
  'states/peers.sls': `{% set db = salt.mine.get('db*', 'network.ip_addrs') %}{{ db.db1[0] }}: test.nop\n`,
  'states/big.sls': 'm{{ grains.mem_total }}: test.nop\n',
  'pillar/top.sls': "base: {'*': [mine]}",
  'pillar/mine.sls': 'mine_functions: {network.ip_addrs: []}\n',
  'real.json': '{"web1": {"ipv4": ["10.0.0.1"]}}\r\n{"db1": {"ipv4": ["10.0.0.9"]}}\r\n{"old": false}',
  'made.yaml':
    '\ufeff- {id: web1, platform: rocky-9}\n- {id: web1, platform: debian-12}\n- {platform: rocky-8}',
  'newer.json': '{"web1": {"saltern_format": 2, "grains": {}}}',
  'typo.yaml': '- {id: web1, grians: {}}',
  'fleet.yaml': 'saltern: {minions: real.json}',
};
const folder = folderOf(FILES);
const SLOW = { timeout: 60_000 };

test.each(['-m real.json', '-c fleet.yaml'])('with %s the minions see one another', SLOW, async (source) => {
  const [states, all, some] = await Promise.all(
    ['states --id web1', 'check', 'check -t web*'].map((args) => saltern(folder, `${args} ${source} --json`)),
  );
  expect(Object.keys(states.json().data)).toEqual(['10.0.0.9']);
  expect(states.err).toContain('old is left out');
  expect(all.json()).toMatchObject({
    data: [],
    summary: { minions: 2 },
    warnings: [{ code: 'inventory_gap' }],
  });
  expect(some.json().summary.minions).toBe(1);
});

test('a diff works the mine out for each side', SLOW, async () => {
  const own = folderOf({
    ...FILES,
    'new.yaml': 'mine_functions: {network.ip_addrs: [{mine_function: test.echo}, xy]}',
  });
  const { data } = (await saltern(own, 'diff -m real.json --to-pillar new.yaml --show-pillar --json')).json();
  expect(data[0].changes.map(({ id }) => id).sort()).toEqual(['10.0.0.9', 'mine_functions', 'x']);
});

test.each(['check big --id web1', 'check big -m made.yaml', 'states big -p debian-12'])(
  '%s has the stand-in grains, and says so',
  SLOW,
  async (args) => {
    const { code, err } = await saltern(folder, args);
    expect(code, err).toBe(0);
    expect(err).toContain("the grain 'mem_total' is made up");
  },
);

test.each([
  ['check -m newer.json', 'has the format 2'],
  ['check -m typo.yaml', "Did you mean 'grains'"],
  ['states -m real.json', 'name one of the minions with --id'],
  ['check -m real.json -t nobody', 'matches no minion'],
  ['serve --port 0 --minions gone.json', 'the minions file cannot be opened (ENOENT)'],
])('%s is refused', SLOW, async (args, reason) => {
  const { code, err } = await saltern(folder, args);
  expect(err).toContain(reason);
  expect(code).toBe(2);
});
