import { relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { discoverConfig } from '../../src/project/discover/layout.js';
import { isSameConfig } from '../../src/project/editor/disk.js';
import { INDEXED } from '../project/indexed.js';
import { tempFolder, write } from '../roots/fixtures.js';
import { startEditor } from './client.js';

const capabilities = {
  workspace: { workspaceEdit: { documentChanges: true, resourceOperations: ['rename'] } },
  textDocument: { documentSymbol: { hierarchicalDocumentSymbolSupport: true } },
};

async function start(files = {}, settings = {}) {
  const editor = await startEditor({ ...INDEXED, ...files }, { capabilities, settings });
  const pathOf = (uri) => relative(editor.folder, fileURLToPath(uri));
  const documentOf = (path) =>
    TextDocument.create(path, 'sls', 0, editor.textOf(path).replace(/^\ufeff/, ''));
  const shown = ({ uri, range }) =>
    `${pathOf(uri)}:${range.start.line + 1} ${documentOf(pathOf(uri)).getText(range)}`.trim();
  const ask = async (method, path, needle, more = {}) =>
    (await editor.request(`textDocument/${method}`, { ...editor.at(path, needle), ...more })).map(shown);
  return {
    ...editor,
    definition: (path, needle) => ask('definition', path, needle),
    references: (path, needle, includeDeclaration = true) =>
      ask('references', path, needle, { context: { includeDeclaration } }),
    /** The lines that it writes, by file, and the move. Or else the reason. */
    async rename(path, needle, newName) {
      const edit = await editor
        .request('textDocument/rename', { ...editor.at(path, needle), newName })
        .catch((error) => error);
      if (edit instanceof Error) return edit.message;
      const entries = edit.documentChanges.map(({ textDocument, edits, oldUri, newUri }) => {
        if (!textDocument) return ['moves', [pathOf(oldUri), pathOf(newUri)]];
        const document = documentOf(pathOf(textDocument.uri));
        const old = document.getText().split('\n');
        const lines = TextDocument.applyEdits(document, edits).split('\n');
        return [document.uri, lines.filter((line) => !old.includes(line))];
      });
      return Object.fromEntries(entries);
    },
  };
}

const DEFINITIONS = [
  ['salt/top.sls', '- ‸app', 'salt/app/init.sls:1'],
  ['pillar/top.sls', '- ‸web', 'pillar/web.sls:1'],
  ['salt/app/init.sls', '.ser‸vice', 'salt/app/service.sls:1'],
  ['salt/app/init.sls', 'app/m‸ap', 'salt/app/map.jinja:1'],
  ['salt/app/init.sls', 'import a‸pp', 'salt/app/map.jinja:2 app'],
  ['salt/app/init.sls', '{{ a‸pp.path', 'salt/app/map.jinja:2 app'],
  ['salt/app/init.sls', 'macros.ow‸ned', 'salt/app/macros.jinja:1 owned'],
  ['salt/app/init.sls', 'files/ap‸p.conf', 'salt/app/files/app.conf:1'],
  ['salt/app/init.sls', 'app/si‸tes/', 'salt/app/sites/blog.conf:1'],
  ['salt/app/init.sls', 'app.pa‸th', 'pillar/web.sls:3 path'],
  ['salt/app/init.sls', 'app.us‸er', 'salt/app/defaults.yaml:2 user'],
  ['salt/app/init.sls', "'si‸tes'", 'pillar/web.sls:4 sites'],
  ['salt/app/files/app.conf', 'app.po‸rt', 'pillar/web.sls:2 port'],
  ['salt/app/map.jinja', "'app', def‸aults", 'salt/app/defaults.yaml:1'],
  ['salt/app/service.sls', 'app-co‸nfig', 'salt/app/init.sls:6 app-config'],
  ['salt/app/service.sls', 'file: si‸te-', 'salt/app/init.sls:14 site-{{ site }}'],
  ['salt/app/service.sls', 'app.po‸rt', 'pillar/web.sls:2 port'],
  ['salt/app/service.sls', 'app.us‸er', 'salt/app/defaults.yaml:2 user'],
  ['salt/app/service.sls', 'service: ap‸pd', 'salt/app/service.sls:2 appd'],
  ['salt/app/service.sls', 'acme.si‸ze', 'salt/_modules/acme.py:4 size'],
  ['salt/app/service.sls', 'acme.tu‸ned', 'salt/_states/acme.py:1 tuned'],
  ['salt/web.sls', '  ap‸pd:', 'salt/app/service.sls:2 appd'],
  ['salt/web.sls', 'site-b‸log', 'salt/app/init.sls:14 site-{{ site }}'],
  ['salt/web.sls', 'tls:k‸ey', 'pillar/web.sls:6 key'],
  ['salt/top.sls', 'I@ti‸er', 'pillar/common.sls:3 tier'],
];

test.each([
  ['as it is', (text) => text],
  ['with CRLF', (text) => text.replaceAll('\n', '\r\n')],
])('goes to the definition of each kind of use, in a tree %s', async (_, saved) => {
  const editor = await start(
    Object.fromEntries(Object.entries(INDEXED).map(([path, text]) => [path, saved(text)])),
  );
  const found = [];
  for (const [path, needle] of DEFINITIONS)
    found.push([path, needle, ...(await editor.definition(path, needle))]);
  expect(found).toEqual(DEFINITIONS);
});

test("lands on the chosen minion's winner, and follows unsaved lines", async () => {
  const context =
    "{% from 'app/map.jinja' import app with context %}\nx:\n  file.managed:\n    - source: salt://t.j2\n    - template: jinja\n    - context: {app: {{ app | json }} }\n";
  const editor = await start(
    { 'salt/extra.sls': context, 'salt/t.j2': '{{ app.user }}', 'salt/top.sls': "base: {'*': [app, extra]}" },
    { minion: 'db1' },
  );
  const both = async () => [
    ...(await editor.definition('salt/app/init.sls', 'app.pa‸th')),
    ...(await editor.definition('salt/app/files/app.conf', 'app.po‸rt')),
    ...(await editor.definition('salt/t.j2', 'app.us‸er')),
  ];
  expect(await both()).toEqual([
    'salt/app/defaults.yaml:1 path',
    'pillar/common.sls:2 port',
    'salt/app/defaults.yaml:2 user',
  ]);
  for (const path of ['salt/app/defaults.yaml', 'pillar/common.sls'])
    await editor.edit(path, `\n${editor.textOf(path)}`);
  expect(await both()).toEqual([
    'salt/app/defaults.yaml:2 path',
    'pillar/common.sls:3 port',
    'salt/app/defaults.yaml:3 user',
  ]);
});

test('finds references in every arm', async () => {
  const editor = await start();
  expect(await editor.references('pillar/common.sls', 'po‸rt')).toEqual([
    'pillar/common.sls:2 port',
    'pillar/web.sls:2 port',
    'salt/app/files/app.conf:2 port',
    'salt/app/service.sls:12 port',
  ]);
  expect(await editor.references('salt/app/service.sls', 'ap‸pd:', false)).toEqual([
    'salt/app/service.sls:15 appd',
    'salt/web.sls:5 appd',
  ]);
  expect(await editor.references('salt/app/defaults.yaml', 'pa‸th', false)).toEqual([
    'salt/app/init.sls:8 path',
  ]);
  expect(await editor.references('salt/app/macros.jinja', 'ow‸ned', false)).toEqual([
    'salt/app/init.sls:11 owned',
  ]);
  expect(await editor.references('salt/web.sls', 'app.ser‸vice', false)).toEqual([
    'salt/app/init.sls:4 .service',
    'salt/app/service.sls:16 app.service',
    'salt/web.sls:2 app.service',
  ]);
  expect(await editor.references('salt/app/init.sls', 'si‸te-{{')).toEqual([
    'salt/app/init.sls:14 site-{{ site }}',
    'salt/app/service.sls:7 site-{{ site }}',
    'salt/web.sls:14 site-blog',
  ]);
});

test('lists the symbols of a file and of the workspace', async () => {
  const editor = await start();
  const tree = ({ name, detail, children }) => [detail ? `${name} ${detail}` : name, ...children.map(tree)];
  const of = async (path) =>
    (await editor.request('textDocument/documentSymbol', { textDocument: { uri: editor.uri(path) } })).map(
      tree,
    );
  expect(await of('salt/app/init.sls')).toEqual([
    ['app-config file.managed'],
    ['site-{{ site }} file.managed'],
  ]);
  expect(await of('pillar/common.sls')).toEqual([['app', ['port']], ['tier']]);
  expect(await of('salt/app/map.jinja')).toEqual([['defaults'], ['app']]);
  const named = async (query) =>
    (await editor.request('workspace/symbol', { query })).map(({ name }) => name);
  expect(await named('tlskey')).toEqual(['tls:key']);
  expect(await named('APP.s')).toEqual(['app.service']);
  expect(await named('owned')).toEqual(['owned']);
});

test("renames a state's ID in every arm, and keeps the name that it stood for", async () => {
  const editor = await start({
    'salt/extra.sls': 'vim: pkg.installed\ngit:\n  pkg.installed\nzsh:\n  pkg.installed: []\n',
  });
  expect(await editor.rename('salt/web.sls', '  ap‸pd:', 'app-service')).toEqual({
    'salt/app/service.sls': ['app-service:', '    - name: appd', '      - service: app-service'],
    'salt/web.sls': ['  app-service:'],
  });
  expect(await editor.rename('salt/app/init.sls', 'app-co‸nfig', 'conf')).toEqual({
    'salt/app/init.sls': ['conf:'],
    'salt/app/service.sls': ['      - file: conf'],
  });
  for (const name of ['vim', 'git', 'zsh'])
    expect((await editor.rename('salt/extra.sls', `‸${name}:`, 'tool'))['salt/extra.sls']).toContain(
      `    - name: ${name}`,
    );
  expect(await editor.rename('salt/web.sls', 'site-b‸log', 'blog')).toBe(
    'Cannot rename: app/init.sls:14 computes this ID.',
  );
  expect(await editor.rename('salt/web.sls', 'web-k‸ey', 'appd')).toMatch(/declares 'appd' already/);
  expect(await editor.rename('salt/web.sls', 'web-k‸ey', 'a: b')).toMatch(/cannot be an ID/);
  await editor.edit('salt/extra.sls', 'a:\n  module.run:\n    - state.sls_id: [web-key, web]\n');
  expect(await editor.rename('salt/web.sls', 'web-k‸ey', 'b')).toMatch(/extra.sls may apply it by its ID/);
});

test('moves an SLS and a source, with the names that start from their folders', async () => {
  const editor = await start();
  expect(await editor.rename('salt/web.sls', 'app.ser‸vice', 'app.daemon')).toEqual({
    'salt/app/init.sls': ['  - .daemon'],
    'salt/app/service.sls': ['      - sls: app.daemon'],
    'salt/web.sls': ['  - app.daemon'],
    moves: ['salt/app/service.sls', 'salt/app/daemon.sls'],
  });
  expect(await editor.rename('salt/top.sls', '- ‸app', 'shop')).toEqual({
    'salt/app/init.sls': ['  - app.service', '    - source: salt://app/files/app.conf'],
    'salt/top.sls': ['    - shop'],
    moves: ['salt/app/init.sls', 'salt/shop/init.sls'],
  });
  expect(await editor.rename('salt/app/init.sls', 'files/ap‸p.conf', 'app/files/main.conf')).toEqual({
    'salt/app/init.sls': ['    - source: salt://{{ tpldir }}/files/main.conf'],
    moves: ['salt/app/files/app.conf', 'salt/app/files/main.conf'],
  });
  expect(await editor.rename('pillar/top.sls', '- ‸common', 'all')).toEqual({
    'pillar/top.sls': ['    - all'],
    moves: ['pillar/common.sls', 'pillar/all.sls'],
  });
  // No minion has this site.
  expect(await editor.rename('salt/app/sites/shop.conf', '‸shop', 'app/sites/store.conf')).toBe(
    "Cannot rename: app/init.sls:17 computes a name that can be this file's.",
  );
  for (const name of ['../out', 'web'])
    expect(await editor.rename('salt/top.sls', '- ‸extra', name)).toMatch(/^Cannot rename: '/);
});

test("renames a pillar's key through maps, templates, targets and unsaved texts", async () => {
  const editor = await start();
  await editor.edit('salt/extra.sls', "{% if false %}{{ salt['pillar.get']('app:port') }}{% endif %}\n");
  expect(await editor.rename('pillar/web.sls', 'po‸rt', 'tcp-port')).toEqual({
    'pillar/common.sls': ['  tcp-port: 80'],
    'pillar/web.sls': ['  tcp-port: 8080'],
    'salt/app/files/app.conf': ["port {{ app['tcp-port'] }}"],
    'salt/app/service.sls': ["    - port: {{ app['tcp-port'] }}"],
    'salt/extra.sls': ["{% if false %}{{ salt['pillar.get']('app:tcp-port') }}{% endif %}"],
  });
  expect(await editor.rename('pillar/web.sls', '‸tls', 'ssl')).toEqual({
    'pillar/web.sls': ['ssl:'],
    'salt/web.sls': ['    - contents_pillar: ssl:key'],
  });
  expect((await editor.rename('pillar/common.sls', '‸tier', 'level'))['salt/top.sls']).toEqual([
    "  'I@level:gold':",
  ]);
  expect(await editor.rename('pillar/web.sls', 'pa‸th', 'home')).toEqual({
    'pillar/web.sls': ['  home: /srv/app'],
    'salt/app/defaults.yaml': ['home: /opt/app'],
    'salt/app/init.sls': ['    - name: {{ app.home }}/app.conf'],
  });
});

test("renames a key in a map's defaults and in the tables of all systems, or says why not", async () => {
  const map = `{% import_yaml 'app/defaults.yaml' as defaults %}
{% import_yaml 'app/systems.yaml' as systems %}
{% set own = salt['grains.filter_by']({'Plan9': {'path': '/9'}, 'default': {}}, grain='os') %}
{% set family = salt['grains.filter_by'](systems, merge=salt['pillar.get']('app:lookup', {})) %}
{% set base = salt['slsutil.merge'](defaults, salt['slsutil.merge'](own, family)) %}
{% set app = salt['pillar.get']('app', base, merge=True) %}
`;
  const files = {
    'salt/app/map.jinja': map,
    'salt/app/defaults.yaml': 'path: /opt/app\nuser: app\nlog:\n  path: /var/log\n',
    'salt/app/systems.yaml': 'Debian:\n  user: www\nRedHat:\n  path: /red\n',
  };
  // This minion has the key from the defaults.
  const editor = await start(files, { minion: 'db1' });
  const rename = (name = 'home') => editor.rename('salt/app/init.sls', 'app.pa‸th', name);
  expect(await rename()).toEqual({
    'pillar/web.sls': ['  home: /srv/app'],
    'salt/app/defaults.yaml': ['home: /opt/app'],
    'salt/app/systems.yaml': ['  home: /red'],
    'salt/app/map.jinja': [map.split('\n')[2].replace("'path'", "'home'")],
    'salt/app/init.sls': ['    - name: {{ app.home }}/app.conf'],
  });
  expect(await rename('log')).toMatch(/defaults.yaml:3 has 'log' already/);
  const refusals = [
    ['salt/app/map.jinja', `${map}{% set flags = {'path': app.path} %}`, /map.jinja:7 has 'path' in a dict/],
    ['salt/app/systems.yaml', 'Debian: {}\nRedHat: {path: /red}\n', /systems.yaml has the key 'path' where/],
    ['salt/app/map.jinja', `${map}{% set top = defaults.get('path') %}`, /map.jinja:7 has 'path'/],
    [
      'salt/app/map.jinja',
      `${map}{% set other = salt['pillar.get']('other', defaults, merge=True) %}{% if false %}{{ other.path }}{% endif %}`,
      /map.jinja:7 may read the same default/,
    ],
  ];
  for (const [path, text, reason] of refusals) {
    await editor.edit(path, text);
    expect(await rename()).toMatch(reason);
    await editor.edit(path, files[path]);
  }
});

test('a rename never shows a name that a secret went into', async () => {
  const editor = await start({
    'pillar/common.sls': 'app:\n  port: 80\n  password: hunter2-Zq9\nby:\n  hunter2-Zq9: 1\n',
    'salt/web.sls': `{% set p = pillar.app.password %}
u-{{ p }}:
  cmd.run:
    - name: echo {{ p }} {{ pillar.by[p] }}
    - require:
      - cmd: v-{{ p }}
`,
  });
  for (const needle of ['‸u-', '‸echo', 'by[‸p]', '‸v-']) {
    const prepared = await editor
      .request('textDocument/prepareRename', editor.at('salt/web.sls', needle))
      .catch((error) => error.message);
    const renamed = await editor.rename('salt/web.sls', needle, 'x');
    expect([prepared, renamed]).toEqual(
      Array(2).fill(expect.stringMatching(/^Cannot rename: (this name is computed|only a state's ID)/)),
    );
  }
});

test('a rename goes by the disk as it is now, moves no file for a variable, and overlooks no broken file', async () => {
  const editor = await start();
  await editor.checked();
  editor.write({ 'pillar/web.sls': `\n\n${INDEXED['pillar/web.sls']}` });
  expect(await editor.rename('salt/web.sls', '‸tls', 'ssl')).toHaveProperty(['pillar/web.sls'], ['ssl:']);
  expect(await editor.rename('salt/app/service.sls', 'import a‸pp', 'shop')).toMatch(/only a state's ID/);
  await editor.edit('salt/extra.sls', "{% from 'app/map.jinja' import app %}{{ app.port }}{% if");
  expect(await editor.rename('pillar/web.sls', 'po‸rt', 'tcp')).toMatch(/extra.sls does not parse/);
});

test('a tree with a minions file keeps its warm processes when a file is saved', () => {
  const folder = tempFolder(INDEXED);
  const discover = () => discoverConfig({}, folder, {});
  const first = discover();
  expect(isSameConfig(first, discover())).toBe(true);
  write(folder, {
    'other.yaml': '[]',
    'saltern.yaml': INDEXED['saltern.yaml'].replace('minions.', 'other.'),
  });
  expect(isSameConfig(first, discover())).toBe(false);
});

test('hover and definition work beside a tag that is being typed, under any spelling of the URI', async () => {
  const editor = await start();
  const path = 'salt/app/init.sls';
  await editor.edit(path, editor.textOf(path).replace('include:', '{% if grains.\ninclude:'));
  expect(await editor.definition(path, 'app.pa‸th')).toEqual(['pillar/web.sls:3 path']);
  const hover = (uri) =>
    editor.request('textDocument/hover', { ...editor.at(path, 'app.pa‸th'), textDocument: { uri } });
  for (const start of ['file:///', 'file:/', 'file://localhost/']) {
    const { contents } = await hover(editor.uri(path).replace('file:///', start));
    expect(contents.value).toMatch(/'\/srv\/app'.*does not parse/s);
  }
  expect(await hover('file:///a%2Fb')).toBeNull();
});

test('renames in files with CRLF, accents, a byte order mark and no last line break', async () => {
  const editor = await start({
    'salt/extra.sls': 'café:\r\n  pkg.installed:\r\n    - hold: {{ "é" and pillar.tier }}',
    'pillar/common.sls': '\ufefftier: plain\r\napp:\r\n  port: 80',
  });
  expect(await editor.rename('salt/extra.sls', 'ca‸fé', 'thé')).toEqual({
    'salt/extra.sls': ['thé:\r', '    - name: café\r'],
  });
  expect(await editor.rename('salt/extra.sls', 'ti‸er', 'level')).toMatchObject({
    'salt/extra.sls': ['    - hold: {{ "é" and pillar.level }}'],
    'pillar/common.sls': ['level: plain\r'],
  });
});

test('renames beside a private pillar, and beside a test for the scheme of a URL', async () => {
  const editor = await start({
    'salt/extra.sls': "{% if 'salt://' in grains.os %}{% endif %}",
    'pillar/top.sls': `${INDEXED['pillar/top.sls']}  'db*': [vault]\n`,
    'saltern.yaml': INDEXED['saltern.yaml'].replace('{minions', '{private_pillar: [vault], minions'),
  });
  expect(await editor.rename('pillar/web.sls', '‸tls', 'ssh')).toHaveProperty(['pillar/web.sls'], ['ssh:']);
  expect(await editor.rename('salt/top.sls', '- ‸web', 'www')).toHaveProperty('moves', [
    'salt/web.sls',
    'salt/www.sls',
  ]);
});

test('refuses a rename that changes what a minion gets, or that an arm which nobody takes could feel', async () => {
  const editor = await start();
  const refusal = async (text, ...asked) => {
    await editor.edit('salt/web.sls', text);
    return editor.rename(...asked);
  };
  const key = ['pillar/web.sls', '‸key', 'private'];
  const dump = 'a:\n  file.managed:\n    - contents: {{ pillar.tls | tojson | yaml_dquote }}\n';
  expect(await refusal(dump, ...key)).toBe('Cannot rename: for web1, a state of web would change.');
  expect(await refusal(`{% if false %}\n${dump}{% endif %}`, ...key)).toMatch(
    /web.sls:4 takes the dict that holds it whole/,
  );
  expect(
    await refusal("{% if false %}{{ salt['pillar.get']('tls:' ~ grains.x) }}{% endif %}", ...key),
  ).toMatch(/web.sls:1 computes a key/);
  expect(
    await refusal('a:\n  file.absent:\n    - name: /etc/{{ sls }}.conf\n', 'salt/top.sls', '- ‸web', 'www'),
  ).toBe('Cannot rename: for web1, a state of web would change.');
  const required = "a:\n  test.nop:\n    - require:\n      - {{ ['app', 'config'] | join('-') }}\n";
  expect(await refusal(required, 'salt/app/init.sls', 'app-co‸nfig', 'conf')).toMatch(
    /for web1, a requisite in web would change/,
  );
});
