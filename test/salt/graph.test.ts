import { expect, test } from 'vitest';
import { ask, memorySite } from '../site.js';

const state = (id, ...args) =>
  `${id}:\n  test.nop:\n    - comment: x\n${args.map((arg) => `    - ${arg}\n`).join('')}`;

function graphOf(files, more = {}) {
  const { data, ...rest } = ask('graph', { sls: ['a'], files, ...more });
  const labels = new Map(data?.nodes.map(({ id, label }) => [id, label]));
  const edges = data?.edges.map(
    ({ from, kind, to, file, line, cycle }) =>
      `${labels.get(from)} -${kind}-> ${labels.get(to)} at ${file}:${line}${cycle ? ' cycle' : ''}`,
  );
  return { ...rest, nodes: data?.nodes, edges };
}

test('every include and import is an edge with its line, also where the file was rendered already', () => {
  const uses = "{% from 'map.jinja' import m with context %}\n";
  const { edges } = graphOf({
    'a.sls': `${uses}include:\n  - b\n  - c\n`,
    'b.sls': `${uses}include: [c]\n`,
    'c.sls': '',
    'map.jinja': "\n{% import_yaml 'd.yaml' as m %}",
    'd.yaml': 'x: 1',
  });
  expect(edges.sort()).toEqual([
    'a -import-> map.jinja at a.sls:1',
    'a -include-> b at a.sls:3',
    'a -include-> c at a.sls:4',
    'b -import-> map.jinja at b.sls:1',
    'b -include-> c at b.sls:2',
    'map.jinja -import-> d.yaml at map.jinja:2',
  ]);
});

test('requisites join states: reversed, by SLS, and to what is missing', () => {
  const { nodes, edges } = graphOf({
    'a.sls': `include: [b]\n${state('one', 'require: [{sls: b}]', 'watch_in: [two]')}${state('two', 'require: [{pkg: gone}]')}`,
    'b.sls': state('three', 'names: [x, y]') + state('four'),
  });
  expect(edges.sort()).toEqual([
    'a -include-> b at a.sls:1',
    'one -require-> b at a.sls:5',
    'two -require-> pkg: gone at a.sls:10',
    'two -watch-> one at a.sls:6',
  ]);
  expect(nodes.filter(({ label }) => label === 'three')).toMatchObject([
    { kind: 'state', group: 'sls:base:b', function: 'test.nop', file: 'b.sls', line: 1 },
  ]);
  expect(nodes.at(-1)).toMatchObject({ kind: 'missing', label: 'pkg: gone' });
});

test.each([1, 2, 3])('a ring of %i states is marked, and what only waits for it is not', (size) => {
  const ring = Array.from({ length: size }, (_, i) =>
    state(`s${i}`, `require: [{test: s${(i + 1) % size}}]`),
  );
  const { nodes, edges } = graphOf({ 'a.sls': ring.join('') + state('out', 'require: [s0]') });
  expect(nodes.filter(({ cycle }) => cycle).length).toBe(size);
  expect(edges.filter((edge) => !edge.endsWith('cycle'))).toEqual([expect.stringMatching(/^out /)]);
});

test('an SLS that fails is marked, with a warning, and the rest is drawn', () => {
  const { nodes, warnings } = graphOf({
    'a.sls': `include: [b, nowhere]\n${state('one')}`,
    'b.sls': '{{ x }}',
  });
  expect(nodes).toMatchObject([
    { label: 'a' },
    { label: 'b', failed: true, failed_at: { file: 'b.sls', line: 1 } },
    { kind: 'missing' },
    { label: 'one' },
  ]);
  expect(warnings).toMatchObject([
    { code: 'undefined', file: 'b.sls' },
    { file: 'a.sls', line: 1 },
  ]);
});

test("a state's names are given only where nothing is masked", () => {
  const files = { 'a.sls': state('one', 'names: [x, "{{ pillar.pw }}"]') };
  const namesWith = (mask) => graphOf(files, { pillar: { pw: 'Zq9x' }, mask }).nodes[1].names;
  expect([undefined, 'secrets', 'none'].map(namesWith)).toEqual([undefined, undefined, ['x', 'Zq9x']]);
});

test('a call with no answer is a question to the caller', () => {
  expect(graphOf({ 'a.sls': "{{ salt.cmd.run('id') }}" })).toMatchObject({ needs: [{ fun: 'cmd.run' }] });
});

test("a state's ID stays text in DOT and in Mermaid", () => {
  const files = { 'a.sls': state(JSON.stringify('a"b\\\n<i>&#`')) };
  expect(graphOf(files, { format: 'dot' }).text).toContain('n1 [label="a\\"b\\\\ <i>&amp;#`\\ntest.nop"');
  expect(graphOf(files, { format: 'mermaid' }).text).toContain(
    'n1("a#34;b#92; #60;i#62;#38;#35;#96;<br>test.nop")',
  );
});

test('secrets in IDs are masked by default, and states that differ only in one stay apart', () => {
  const files = {
    'a.sls':
      state('mysql -p{{ pillar.pw }}') +
      state('mysql -p{{ pillar.old }}', 'require: ["mysql -p{{ pillar.pw }}", "gone {{ pillar.pw }}"]'),
  };
  const pillar = { pw: 'Zq9x-new', old: 'Zq9x-old', module: 'test' };
  const reply = graphOf(files, { pillar, format: 'dot' });
  expect(JSON.stringify(reply)).not.toContain('Zq9x');
  expect(reply.nodes.slice(1)).toMatchObject([
    { id: 'state:test:mysql -p***', label: 'mysql -p***', function: 'test.nop' },
    { id: 'state:test:mysql -p*** (3)', label: 'mysql -p***' },
    { id: 'missing:gone ***', label: 'gone ***' },
  ]);
  expect(reply.edges).toHaveLength(2);
  const labels = (mask) =>
    graphOf(files, { pillar, mask })
      .nodes.slice(1, 3)
      .map(({ label }) => label);
  expect(labels('secrets')).toEqual(['mysql -p***', 'mysql -pZq9x-old']);
  expect(labels('none')).toEqual(['mysql -pZq9x-new', 'mysql -pZq9x-old']);
});

test.each(['pillar.token', 'pillar.token | md5', "'mysql -p' ~ pillar.token", 'cwd=pillar.pin'])(
  'a call with %s in it is among the needs only when nothing is masked',
  (argument) => {
    const files = { 'a.sls': `{{ salt.cmd.run(${argument}) }}`, 'b.sls': "{{ salt.cmd.run('id') }}" };
    const request = { sls: ['a', 'b'], pillar: { token: 'Zq8xWv7Kp2Lm', pin: 918273 } };
    const masked = graphOf(files, request);
    expect(masked).toMatchObject({
      needs: [{ args: ['id'] }],
      detail: expect.stringContaining("mask 'none'"),
    });
    expect(JSON.stringify(masked)).not.toMatch(/Zq8xW|918273|[\da-f]{32}/);
    expect(graphOf(files, { ...request, mask: 'none' }).needs).toHaveLength(2);
  },
);

test.each([
  ["hash: {{ salt.cmd.run('Zq8xWv7Kp2Lm') }}", "base: {'*': []}"],
  ['token: Zq8xWv7Kp2Lm', "base: {'*': [{{ salt.cmd.run(pillar.token) }}]}"],
])('so is such a call in the pillar or the top file (%#)', (pillar, top) => {
  const pillarRoots = { base: { 'top.sls': "base: {'*': [a]}", 'a.sls': pillar } };
  const site = memorySite({ roots: { base: { 'top.sls': top } }, pillarRoots });
  const masked = ask('graph', {}, site);
  expect(masked.code).toBe('needs_answer');
  expect(JSON.stringify(masked)).not.toContain('Zq8xW');
  expect(ask('graph', { mask: 'none' }, site).needs).toMatchObject([{ args: ['Zq8xWv7Kp2Lm'] }]);
});
