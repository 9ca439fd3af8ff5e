import { expect, test } from 'vitest';
import { folderOf, serve } from '../service/serving.js';

const TYPED = 'application/vnd.saltern.typed+json';

async function served(files = {}, master = {}) {
  const folder = folderOf({
    'states/a.sls': '',
    ...files,
    config: JSON.stringify({ file_roots: { base: ['states'] }, ...master }),
  });
  const { url } = await serve({ SALTERN_CONFIG: `${folder}/config`, SALTERN_WORKERS: '1' });
  return async (route, body, accept = TYPED) => {
    const headers = { 'content-type': TYPED, accept };
    return (await fetch(url + route, { method: 'POST', headers, body: JSON.stringify(body) })).json();
  };
}

test('typed JSON keeps what JSON would change, both ways', async () => {
  const post = await served();
  const pillar = {
    tuple: { '!tuple': [12, { '!bytes': '/w==' }] },
    ports: {
      '!dict': [
        [80, 'http'],
        ['80', { '!float': '-inf' }],
      ],
    },
    ordered: { '!ordered': [['b', { '!set': [1] }]] },
    lookalike: { '!dict': [['!tuple', 1]] },
  };
  expect((await post('/pillar', { pillar })).data).toEqual(pillar);
  const source = '{{ pillar.tuple >= (11,) }} {{ pillar.ports[80] }} {{ pillar.lookalike }}';
  expect((await post('/render', { pillar, source, renderer: 'jinja' })).text).toBe("True http {'!tuple': 1}");
  for (const bad of [{ '!tuple': 1 }, { '!what': [] }, { '!dict': [[1]] }, { '!dict': [[[], 1]] }])
    expect(await post('/pillar', { pillar: { bad } })).toMatchObject({ status: 400 });
});

const ALIASED = `${TYPED}; aliases=true`;

test('what stands in two places stays one object, for a caller that asks for aliases', async () => {
  const post = await served({
    'states/b.sls': 'b: {test.nop: [{x: &ports [80]}, {y: *ports}, {z: [80]}]}',
    'states/c.sls': 'c: {test.nop: [{x: [80]}]}',
  });
  const pillar = { a: { '!anchor': [0, [1]] }, b: { '!alias': 0 }, c: [1] };
  const source = '{% do pillar.a.append(2) %}{{ pillar.b }} {{ pillar.c }}';
  expect((await post('/render', { pillar, source, renderer: 'jinja' })).text).toBe('[1, 2] [1]');
  // The later minions get kept results.
  for (const id of ['a', 'b', 'c']) {
    const request = { id, sls: ['b', 'c'] };
    const { data } = await post('/states', request, ALIASED);
    expect(JSON.stringify(data).match(/"[xyz]",.*?]]}/g)).toEqual([
      '"x",{"!anchor":[0,[80]]}',
      '"y",{"!alias":0}]]}',
      '"z",[80]]]}',
      '"x",[80]]]}',
    ]);
    expect(JSON.stringify(await post('/states', request))).not.toMatch(/!a/);
  }
});

test('an alias needs an anchor before it, and may not expand without bound', async () => {
  const post = await served();
  const chain = (length, around) =>
    Array.from({ length }, (_, n) => ({ '!anchor': [n, n === 0 ? [] : around({ '!alias': n - 1 })] }));
  const wide = chain(60, (alias) => [alias, alias]);
  const deep = chain(150, (alias) => [[[[[[[[alias]]]]]]]]);
  for (const bad of [{ '!alias': 0 }, { '!anchor': [0, [{ '!alias': 0 }]] }, { '!anchor': 0 }, wide, deep])
    expect(await post('/pillar', { pillar: { bad } })).toMatchObject({ status: 400 });
});

test('/states names each SLS that it rendered, and tplpath follows the cachedir', async () => {
  const post = await served({ 'states/b.sls': 'include: [a]\nb: {test.nop: [{name: {{ tplpath }} }]}' });
  for (const [n, cachedir] of ['/var/cache/salt/minion', '/one', '/two', '/one'].entries()) {
    const request = { sls: ['b'], opts: { cachedir }, show_rendered: true, format: 'low' };
    expect(await post('/states', { ...request, id: `m${n}` })).toMatchObject({
      rendered: ['base:b', 'base:a'],
      data: [{ name: `${cachedir}/files/base/b.sls` }],
    });
  }
});

test('what the minion kept back is never made up, though the file is in the cache', async () => {
  const post = await served({
    'states/option.sls': "x: {{ salt['config.get']('site', 'none') }}",
    'states/grain.sls': "x: {{ salt['grains.get']('id') }}",
  });
  for (const id of ['a', 'b']) {
    expect((await post('/render', { id, sls: 'option', withheld_opts: ['other'] })).data).toEqual({
      '!ordered': [['x', 'none']],
    });
    expect((await post('/render', { id, sls: 'grain', overridden: ['grains.item'] })).text).toBe(`x: ${id}`);
  }
  expect(await post('/render', { id: 'a', sls: 'option', withheld_opts: ['site'] })).toMatchObject({
    code: 'unsupported',
    file: 'option.sls',
  });
  for (const name of ['grains', 'grains.get'])
    expect((await post('/render', { id: 'a', sls: 'grain', overridden: [name] })).needs).toMatchObject([
      { fun: 'grains.get' },
    ]);
});

test('/states shows the top, or takes one', async () => {
  const post = await served({
    'states/top.sls': "base: {'*': [one]}",
    'states/one.sls': 'one: test.nop',
    'states/two.sls': 'two: test.nop',
  });
  const shown = await post('/states', { show_top: true, format: 'low' });
  expect(shown).toMatchObject({ top: { base: ['one'] }, data: [{ name: 'one' }] });
  expect((await post('/states', { top: { base: ['two'] }, format: 'low' })).data).toMatchObject([
    { name: 'two' },
  ]);
  expect((await post('/states', { top: { base: ['three'] } })).detail).toContain('three');
  expect(await post('/states', { top: {}, sls: ['one'] })).toMatchObject({ status: 400 });
  expect(await post('/pillar', { require_roots: true })).toMatchObject({ status: 404 });
});

test("the master's entry for this service is no source of the service's own", async () => {
  const files = { 'pillar/top.sls': "base: {'*': [a]}", 'pillar/a.sls': 'a: 1' };
  const post = await served(files, { pillar_roots: { base: ['pillar'] }, ext_pillar: [{ saltern: {} }] });
  expect((await post('/pillar', { require_roots: true })).data).toEqual({ a: 1 });
});

test.each([
  ['withheld_opts', "salt['config.get']('site', 'none')", { withheld_opts: ['site'] }, {}],
  ['withheld opts', "opts.get('site')", { withheld_opts: ['site'] }, { opts: { site: 1 } }],
  ['overridden', "salt['grains.get']('id')", { overridden: ['grains'] }, {}],
  ['answers', "salt['cmd.run']('ls')", {}, { answers: [{ fun: 'cmd.run', result: 'a' }] }],
  ['an own module', "salt['corp.rack']()", {}, { answers: [{ fun: 'corp.rack', result: 'a' }] }],
  ['on_unanswered', "salt['cmd.run']('ls')", {}, { on_unanswered: 'unknown' }],
  ['grains', 'grains.rack', {}, { grains: { rack: 1 } }],
  ['platform', 'grains.fqdn', {}, { platform: 'debian-12' }],
  ['pillar', "pillar['a']['b']", { pillar: { a: {} } }, { pillar: { a: { b: 1 } } }],
  ['opts', 'opts.site', {}, { opts: { site: 1 } }],
  ['allow_undefined', 'nothing', {}, { opts: { allow_undefined: true } }],
  ['files', "salt['slsutil.renderer']('salt://d.yaml').a", {}, { files: { 'd.yaml': 'a: 1' } }],
])('a kept failure ends when the request mends it by %s', async (_, expression, failing, mended) => {
  const post = await served({ 'states/a.sls': `a: {test.nop: [name: "{{ ${expression} }}"]}` });
  for (const route of ['/render', '/states']) {
    const sls = route === '/render' ? 'a' : ['a'];
    for (const id of ['a', 'b']) expect((await post(route, { id, sls, ...failing })).status).toBe(422);
    expect(await post(route, { id: 'c', sls, ...mended })).toHaveProperty('data');
  }
});
