/** A render that only tests its host's name serves all hosts that give the same answers. */
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SharedStore } from '../../src/salt/files/reuse/store.js';
import { loadJson } from '../../src/semantics/json/index.js';
import { toPlain } from '../../src/semantics/values/plain.js';
import { answer } from '../../src/service/answer.js';
import { memorySite } from '../site.js';

const NAMES = ["grains['id']", 'grains.id', "grains.get('host')", "grains.get('host', 'x')", 'opts.id'];
const CONTAINERS = [
  'pillar.hosts',
  'pillar.hosts.keys()',
  'pillar.list',
  "pillar.get('none', {})",
  "{'web2': 1, '?': 2}",
  "('db1', 5, None, 'a b')",
  "['web1' | safe]",
  "'web1 web2'",
  "[salt.cmd.run('x')]",
  "{'web' ~ salt.cmd.run('x'): 1}",
  'opts',
  'grains',
  'nothing',
  "[grains.update(id='db1', host='db1'), 'web1']",
];
const TEXTS = [
  "'web1'",
  "'web'",
  "'1'",
  "''",
  "'?'",
  "'a b'",
  '5',
  'pillar.master',
  'grains.host',
  "('w', 'd')",
];

const name = fc.constantFrom(...NAMES);
const [container, text] = [fc.constantFrom(...CONTAINERS), fc.constantFrom(...TEXTS)];
const expression = fc.oneof(
  fc.tuple(name, fc.constantFrom('in', 'not in'), container).map((parts) => parts.join(' ')),
  fc.tuple(container, name).map(([dict, key]) => `${dict}.get(${key}, 'none')`),
  fc.tuple(container, name).map(([dict, key]) => `${dict}.get(${key})`),
  fc.tuple(name, fc.constantFrom('==', '!='), text).map((parts) => parts.join(' ')),
  fc.tuple(text, fc.constantFrom('==', 'in'), name).map((parts) => parts.join(' ')),
  fc.tuple(name, fc.constantFrom('startswith', 'endswith'), text).map(([a, how, b]) => `${a}.${how}(${b})`),
  name.map((read) => `1 if ${read} else 2`),
);
const host = fc.constantFrom('web1', 'web2', 'web3', 'db1', 'db2', 'a b', 'a:b', '?', 'master_ip', '5');
const minion = fc.record({
  id: host,
  grains: fc.record({ host: fc.oneof(host, fc.constantFrom('', 5, null)) }, { requiredKeys: [] }),
  pillar: fc.record({
    hosts: fc.constantFrom({ web1: 'one', a: { b: 1 } }, { db1: 'two', 'a b': 3 }),
    list: fc.constantFrom(['web1', 'db2'], [], [['web1']]),
    master: fc.constantFrom('db1', 'web'),
  }),
  on_unanswered: fc.constantFrom('unknown', 'unknown', 'fail'),
});

function siteOf(expressions) {
  const states = expressions.map((one, n) => `s${n}: {test.nop: [{name: "x{{ ${one} }}"}]}`);
  const roots = { base: { 'top.sls': "base: {'*': [a]}", 'a.sls': states.join('\n') } };
  return { ...memorySite({ roots }), store: new SharedStore(1024 * 1024) };
}

function replyOf(route, fields, site) {
  const { status, body } = answer(route, () => loadJson(JSON.stringify(fields)), site);
  return { status, ...toPlain(body) };
}

test('each test of a name gives what it gives with `cache: false`', () => {
  const statuses = new Set();
  const property = fc.property(
    fc.array(expression, { minLength: 1, maxLength: 2 }),
    fc.array(minion, { minLength: 10, maxLength: 10 }),
    fc.constantFrom('states', 'check'),
    (expressions, minions, route) => {
      const site = siteOf(expressions);
      for (const fields of minions) {
        const uncached = replyOf(route, { ...fields, cache: false }, site);
        expect(replyOf(route, fields, site)).toEqual(uncached);
        statuses.add(uncached.status);
      }
    },
  );
  fc.assert(property, { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 200) });
  expect([...statuses].sort()).toEqual([200, 422]);
});

test.each([
  ['grains.id in pillar.hosts', 'xFalse', 'xTrue'],
  ["pillar.hosts.get(grains['id'], 'none')", 'xnone', 'xone'],
  ["opts.id == 'db1'", 'xFalse', 'xTrue'],
  ["'db' in grains.get('id')", 'xFalse', 'xTrue'],
  ["grains.id.startswith('db') if grains.id else 0", 'xFalse', 'xTrue'],
])('%s is rendered once for all hosts that give one answer', (expression, ofOthers, ofListed) => {
  const site = siteOf([expression]);
  const nameFor = (id) =>
    replyOf('states', { id, pillar: { hosts: { db1: 'one' } }, format: 'low' }, site).data[0].name;
  for (const id of ['web1', 'web2', 'web3', 'web4']) expect(nameFor(id)).toBe(ofOthers);
  const { misses } = site.store;
  expect(nameFor('web5')).toBe(ofOthers);
  expect(site.store.misses).toBe(misses);
  expect(nameFor('db1')).toBe(ofListed);
});
