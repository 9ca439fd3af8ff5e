import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { openProject } from '../../dist/project/library.js';
import { saltern } from '../cli/running.js';
import { tempFolder, write } from '../roots/fixtures.js';
import { folderOf, serve } from '../service/serving.js';
import { INDEXED } from './indexed.js';

async function open(files) {
  const folder = tempFolder(files);
  const project = await openProject(folder, { env: { SALTERN_CACHE_DIR: tempFolder() } });
  onTestFinished(project.close);
  return { ...project, folder };
}

const named = (all) => all.map(({ kind, name }) => `${kind} ${name}`);

test('refs gives each use with the minions that reach it', async () => {
  const project = await open({ ...INDEXED, 'salt/extra.sls': '{{ pillar.app | yaml }}' });
  const refs = async (subject) =>
    (await project.refs({ subject })).data.map(({ path, line, kind, minions }) =>
      `${path}:${line} ${kind} ${minions}`.trim(),
    );
  expect(await refs('pillar:app:port')).toEqual([
    'pillar/common.sls:2 declaration web1,db1',
    'pillar/web.sls:2 declaration web1',
    'salt/app/files/app.conf:2 use web1,db1',
    'salt/app/service.sls:12 use',
    'salt/extra.sls:1 whole',
  ]);
  expect(await refs('grain:os')).toEqual(['salt/app/service.sls:9 use web1,db1']);
  expect(await refs('state:site-blog')).toEqual([
    'salt/app/init.sls:14 declaration web1',
    'salt/app/service.sls:7 computed web1',
    'salt/web.sls:14 use web1',
  ]);
  expect(await refs('file:salt/app/sites/blog.conf')).toContain('salt/app/init.sls:17 computed web1');
  expect(await refs('file:app/sites/shop.conf')).toContain('salt/app/init.sls:17 possible');
  expect(await refs('pillar_sls:web')).toEqual([
    'pillar/top.sls:5 use web1',
    'pillar/web.sls:1 declaration web1',
  ]);
  expect(await refs('macro:owned')).toEqual([
    'salt/app/init.sls:11 use web1,db1',
    'salt/app/macros.jinja:1 declaration web1,db1',
  ]);
  expect((await project.refs({ subject: 'sls:app.servce' })).notes).toContain(
    "there is no SLS 'app.servce'; did you mean 'app.service'?",
  );
  await expect(project.refs({ subject: 'pilar:a' })).rejects.toMatchObject({
    code: 'bad_request',
    suggestions: ['pillar'],
  });
});

const STALE = {
  ...INDEXED,
  'salt/old.sls': 'old: test.nop\n',
  'salt/app/files/old.conf': 'old\n',
  'salt/app/macros.jinja': `${INDEXED['salt/app/macros.jinja']}{% macro idle() %}{{ idle() }}{% endmacro %}\n`,
  'pillar/old.sls': 'gone: 1\n',
  'pillar/common.sls': 'app:\n  port: 80\n  legacy:\n    a: 1\ntier: plain\n',
};
const ALL_STALE = ['source app/files/old.conf', 'macro idle', 'sls old', 'pillar app:legacy', 'sls old'];

test('the commands print lines for people', async () => {
  const folder = tempFolder(STALE);
  const [refs, unused] = await Promise.all([
    saltern(folder, 'refs sls:web'),
    saltern(folder, 'unused --exit-code'),
  ]);
  expect(refs.out).toBe(
    'salt/top.sls:5: used (web1)\nsalt/web.sls:1: declared (web1)\nsls:web: 1 declaration, 1 use\n',
  );
  expect([unused.code, ...unused.out.split('\n')]).toEqual([
    3,
    'salt/app/files/old.conf:1: source app/files/old.conf',
    'salt/app/macros.jinja:4: macro idle',
    'salt/old.sls:1: SLS old',
    'pillar/common.sls:3: pillar key app:legacy',
    'pillar/old.sls:1: SLS old',
    'Unused: 1 source, 1 macro, 2 SLS files, 1 pillar key',
    '',
  ]);
});

const never = (text) => ({ 'salt/extra.sls': `{% if grains.os == 'Plan9' %}\n${text}\n{% endif %}\n` });
const inState = (call, argument) => never(`a:\n  ${call}:\n    - ${argument}`);
const MAP = "{% from 'app/map.jinja' import app with context %}";

/** Each keeps that thing, and only that, out of the list. */
const KEEPING = [
  ['pillar app:legacy', never(`${MAP}{{ app.legacy }}`)],
  ['pillar app:legacy', never(`${MAP}{{ app | yaml }}`)],
  ['pillar app:legacy', never(`${MAP}{% for k, v in app.items() %}{{ v }}{% endfor %}`)],
  ['pillar app:legacy', never("{{ salt['pillar.get']('app:le' ~ grains.x) }}")],
  ['pillar app:legacy', never("{{ salt['config.get']('app:legacy') }}")],
  ['pillar app:legacy', never("{% macro m(k) %}{{ pillar.app[k] }}{% endmacro %}{{ m('legacy') }}")],
  ['pillar app:legacy', never('{% macro m(d) %}{{ d.legacy }}{% endmacro %}{{ m(pillar.app) }}')],
  [
    'pillar app:legacy',
    { ...never("{% set own = pillar.app %}{% include 'part.j2' %}"), 'salt/part.j2': '{{ own.legacy }}' },
  ],
  ['pillar app:legacy', never("{% set d = {} %}{% do d.update(pillar.app) %}{{ d.get('legacy') }}")],
  ['pillar app:legacy', never("{{ salt['mine.get']('I@app:legacy:a:1', 'x', 'compound') }}")],
  ['pillar app:legacy', inState('file.managed', 'contents_pillar: app:legacy')],
  ['pillar app:legacy', inState('test.check_pillar', 'present:\n      - app:legacy')],
  ['pillar app:legacy', inState('module.run', 'pillar.get:\n      - key: app:legacy')],
  ['pillar app:legacy', inState('module.run', 'name: pillar.get\n    - key: app:legacy')],
  ['pillar app:legacy', inState('cmd.run', 'unless:\n      - fun: pillar.get\n        args: [app:legacy]')],
  ['pillar app:legacy', inState('cmd.run', 'name: {% raw %}echo {{ pillar.app }}{% endraw %}')],
  ['pillar app:legacy', inState('cmd.run', `name: echo {{ "{{ pillar['app'] }}" }}`)],
  ['pillar app:legacy', never("{{ salt['cmd.run']('salt-call pillar.get app:le%s' % grains.x) }}")],
  ['pillar app:legacy', never("{{ salt['match.filter_by']({'app:legacy:a:1': 1}, tgt_type='pillar') }}")],
  [
    'pillar app:legacy',
    { 'pillar/web.sls': `${INDEXED['pillar/web.sls']}mine_functions:\n  pillar.item:\n    - app:legacy\n` },
  ],
  [
    'pillar app:legacy',
    inState('file.managed', 'contents_pillar: app|legacy\n    - contents_delimiter: "|"'),
  ],
  ['pillar app:legacy', never('a: {file.managed: [{contents_pillar: "app:legacy"}]}')],
  ['sls old', { 'salt/top.sls': "base: {'*': [app, web], 'I@tier:gold': [extra, old]}" }],
  [
    'pillar app:legacy',
    {
      'pillar/web.sls': `${INDEXED['pillar/web.sls']}{% if false %}{{ salt['slsutil.renderer']('/srv/pillar/com' ~ grains.x ~ '.sls') }}{% endif %}`,
    },
  ],
  ['sls old', never('include: [\n  old\n]')],
  ['pillar app:legacy', inState('cmd.run', 'name: __slot__:salt:pillar.get(app:legacy)')],
  [
    'pillar app:legacy',
    { 'salt/top.sls': `${INDEXED['salt/top.sls']}  'app:legacy:a:1':\n    - match: pillar\n    - extra\n` },
  ],
  ['pillar app:legacy', { 'salt/_modules/own.py': "def f():\n    return __pillar__['app']\n" }],
  [
    'pillar app:legacy',
    { 'salt/_modules/own.py': "def f():\n    return __salt__['pillar.get']('app:legacy')\n" },
  ],
  ['pillar app:legacy', { 'salt/run.sh': 'salt-call pillar.get app:legacy\n' }],
  ['pillar app:legacy', { 'pillar/common.sls': 'app:\n  port: 80\n  legacy: &l\n    a: 1\ntier: *l\n' }],
  ['pillar app:legacy', { 'pillar/common.sls': 'app:\n  legacy:\n    a: 1\ntier: plain\n' }],
  ['source app/files/old.conf', inState('file.recurse', 'source: salt://app/files')],
  ['source app/files/old.conf', inState('file.managed', 'source: salt://app/files/{{ grains.x }}.conf')],
  ['source app/files/old.conf', inState('file.managed', 'source: salt://app/files/old.conf?saltenv=base')],
  [
    'source app/files/old.conf',
    { 'salt/app/defaults.yaml': 'path: /a\nuser: a\nfile: salt://app/files/old.conf\n' },
  ],
  [
    'source app/files/old.conf',
    { 'pillar/web.sls': `${INDEXED['pillar/web.sls']}schedule: {a: 'salt://app/files/old.conf'}\n` },
  ],
  ['source app/files/old.conf', never("{% include 'app/files/old.conf' %}")],
  ['macro idle', never("{% from 'app/macros.jinja' import idle as other %}{{ other() }}")],
  ['sls old', inState('salt.state', 'sls: [old]')],
  ['sls old', inState('cmd.run', 'name: salt-call state.apply old')],
  ['sls old', never('include:\n  - o{{ grains.x }}')],
  [
    'sls old',
    {
      'pillar/web.sls': `${INDEXED['pillar/web.sls']}schedule:\n  a:\n    function: state.sls\n    args: [old]\n`,
    },
  ],
  ['sls old', { Makefile: 'all:\n\tsalt-call state.apply old\n' }],
  ['sls old', { 'salt/old.sls': 'a:\n  salt.function:\n    - tgt: x\n' }],
  ['sls old', { 'salt/old.sls': 'a:\n  local.test.ping:\n    - tgt: x\n' }],
];

test('unused keeps all that anything could use', async () => {
  const project = await open(STALE);
  expect(named((await project.unused()).data)).toEqual(ALL_STALE);
  for (const [kept, files] of KEEPING) {
    write(project.folder, files);
    const { data, doubtful } = await project.unused();
    expect([files, named(data), doubtful]).toEqual([
      files,
      ALL_STALE.toSpliced(ALL_STALE.indexOf(kept), 1),
      [],
    ]);
    for (const path of Object.keys(files)) rmSync(join(project.folder, path));
    write(project.folder, STALE);
  }
});

test("unused keeps what another site's top file lists, though it lies outside the roots", async () => {
  const project = await open({ ...STALE, 'prod/top.sls': "base:\n  '*':\n    - old\n" });
  expect(named((await project.unused()).data)).toEqual(ALL_STALE.filter((name) => name !== 'sls old'));
});

test('a name that could be any leaves in doubt what nothing else names', async () => {
  const project = await open(STALE);
  const doubts = async (text) => {
    const { data, doubtful } = await project.unused({ files: { 'extra.sls': text } });
    expect(data.length + doubtful.length).toBe(ALL_STALE.length);
    return doubtful.map(({ kind, name, kept_by }) => `${kind} ${name} by ${kept_by.file}:${kept_by.line}`);
  };
  for (const text of [
    '{{ pillar[grains.x] }}',
    '{{ pillar | yaml }}',
    "{{ salt['pillar.items']() }}",
    'include: [a-formula]',
  ])
    expect(await doubts(text)).toEqual(['pillar app:legacy by extra.sls:1']);
  expect(await doubts('include:\n  - {{ grains.role }}')).toEqual(['sls old by extra.sls:2']);
  expect(await doubts("{% import 'app/macros.jinja' as m %}{{ m[grains.x]() }}")).toEqual([
    'macro idle by extra.sls:1',
  ]);
});

test("Salt's own keys and a formula's entry points stay", async () => {
  const own = 'schedule: {a: 1}\nbeacons: {a: 1}\nmine_functions: {a: 1}\nmysql.pass: x\nstale: 1\n';
  const formula = await open({
    'app/init.sls': 'a: test.nop\n',
    'app/extra.sls': 'b: test.nop\n',
    'app/files/old': 'x',
    'pillar.example': own,
  });
  expect(named((await formula.unused()).data)).toEqual(['source app/files/old', 'pillar stale']);
});

describe('the routes', async () => {
  const tokens = [
    { token: 'a'.repeat(32), scopes: ['render', 'pillar'] },
    { token: 'r'.repeat(32), scopes: ['render'] },
  ];
  const config = {
    file_roots: { base: ['salt'] },
    pillar_roots: { base: ['pillar'] },
    saltern: { minions: 'minions.yaml', tokens },
  };
  const secret = 'key-{{ pillar.tls.key }}:\n  test.nop:\n    - require: [app-config]\n';
  const folder = folderOf({ ...STALE, 'salt/web.sls': secret, 'saltern.yaml': JSON.stringify(config) });
  const server = await serve({ SALTERN_CONFIG: join(folder, 'saltern.yaml') });
  const post = (route, body, letter) =>
    server.post(`/project/${route}`, body, { authorization: `Bearer ${letter.repeat(32)}` });

  test("give places, and neither values nor the server's paths", async () => {
    const replies = await Promise.all([
      post('unused', {}, 'a'),
      ...['pillar:tls:key', 'state:app-config'].map((subject) => post('refs', { subject }, 'a')),
    ]);
    expect(named(replies[0].json.data)).toEqual(ALL_STALE);
    expect(replies[1].json.data.map(({ root, file }) => `${root} ${file}`)).toEqual([
      'pillar web.sls',
      'states web.sls',
    ]);
    for (const { text } of replies) expect(text).not.toMatch(new RegExp(`first-secret|"path"|${folder}`));
  });

  test("keep the pillar's keys and places from a caller without its scope", async () => {
    const own = { id: 'web1', grains: { os: 'Debian' }, pillar: {} };
    for (const [route, body] of [
      ['unused', own],
      ['refs', { subject: 'pillar:app', ...own }],
      ['refs', { subject: 'pillar_sls:web', ...own }],
      ['refs', { subject: 'sls:web' }],
    ])
      expect((await post(route, body, 'r')).status).toBe(403);
    const { json } = await post('refs', { subject: 'grain:os', ...own }, 'r');
    expect(json.data.map(({ root, file }) => `${root} ${file}`)).toEqual(['states app/service.sls']);
  });
});
