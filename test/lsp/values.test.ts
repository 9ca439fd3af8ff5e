import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { tempFolder } from '../roots/fixtures.js';
import { startEditor, textAt } from './client.js';

const INIT = 'states/app/init.sls';
const MAP = 'states/app/map.jinja';
const CONF = 'states/app/app.conf';
const SITE = {
  'saltern.yaml': 'saltern:\n  minions: minions.yaml\n',
  'minions.yaml':
    '- {id: db1, platform: rocky-9}\n- {id: web1, platform: debian-12}\n- {id: web2, platform: debian-12}\n- {id: web3, platform: rocky-9}\n',
  'states/top.sls': "base:\n  'db*': [other]\n  'web*': [app]\n",
  'states/other.sls': 'other:\n  test.nop: []\n',
  'states/lonely.sls': 'lonely:\n  test.nop:\n    - name: {{ grains.id }}\n',
  'states/app/defaults.yaml': 'path: /opt/app\nport: 80\n',
  [MAP]: `{% import_yaml 'app/defaults.yaml' as app %}
{% do app.update(pillar.get('app', {})) %}
{% macro label(word) %}{{ word | upper }}{% endmacro %}
`,
  [INIT]: `{% from 'app/map.jinja' import app, label with context %}
{% set port = salt['pillar.get']('app:port', 1) %}
app-config:
  file.managed:
    - name: {{ app.path }}/{{ tpldir }}.conf
    - source: salt://app/app.conf
    - template: jinja
    - context: {port: {{ app.port }}, label: {{ label('x') }}}
{% if grains.os_family == 'Debian' %}
    - user: www-data
{% else %}
    - user: {{ 'apa' ~ 'che' }}
{% endif %}
{% for user in ['ann', 'bob'] %}
{{ user }}-{{ port }}:
  test.nop: []
{% endfor %}
{% if salt['cmd.run']('true') %}
unsure:
  test.nop: []
{% endif %}
`,
  [CONF]: 'listen {{ port + 1 }}\n',
  'pillar/top.sls': "base:\n  'web*': [app]\n  web3: [three]\n",
  'pillar/app.sls': 'app:\n  port: 8080\n  host: {{ grains.id }}.example.com\n',
  'pillar/three.sls': 'app:\n  port: 3333\n',
};
const EVERYWHERE = { start: { line: 0, character: 0 }, end: { line: 999, character: 0 } };

async function open(files = SITE, options = {}) {
  const editor = await startEditor(files, options);
  await editor.checked();
  return {
    ...editor,
    /** Without the targets of its links. */
    async hover(path, needle) {
      const hover = await editor.request('textDocument/hover', editor.at(path, needle));
      return hover?.contents.value.replace(/\]\(file:[^)]*\)/g, ']');
    },
    async hints(path) {
      const textDocument = { uri: editor.uri(path) };
      const hints = await editor.request('textDocument/inlayHint', { textDocument, range: EVERYWHERE });
      return hints.map(({ label }) => label.slice(2));
    },
    preview: (path) => editor.request('saltern/preview', { uri: editor.uri(path) }),
  };
}

describe('hover', () => {
  test('a value is shown with the line that set it, grouped by minion', async () => {
    const editor = await open();
    await editor.until(async () =>
      expect(await editor.hover(INIT, 'app.‸port')).toBe(
        '```python\n8080\n```\nfor **web1**, **web2**  \nset at [app.sls:2] (pillar), over [app/defaults.yaml:2]' +
          '\n\n---\n\n```python\n3333\n```\nfor **web3**  \n' +
          'set at [three.sls:2] (pillar), over [app.sls:2] (pillar), [app/defaults.yaml:2]',
      ),
    );
    const { contents, range } = await editor.request('textDocument/hover', editor.at(INIT, 'app.‸path'));
    expect(contents.value).toContain(`[app/defaults.yaml:1](${editor.uri('states/app/defaults.yaml')}#L1)`);
    expect(textAt(SITE[INIT], range)).toBe('app.path');
    expect(await editor.hover(INIT, '-{{ ‸port')).toContain('set at [app.sls:2] (pillar)');
    expect(await editor.hover(INIT, '‸app-config')).toBeUndefined();
  });

  test('it sees into loops, macros, templates, the pillar and arms that others take', async () => {
    const editor = await open();
    expect(await editor.hover(INIT, '{{ ‸user')).toMatch(/'ann'\n'bob'.*in turn/s);
    expect(await editor.hover(MAP, '‸word |')).toContain("'x'");
    expect(await editor.hover(CONF, 'port ‸+')).toContain('\n8081\n');
    expect(await editor.hover('pillar/app.sls', 'grains.‸id')).toContain("'web1'");
    await editor.until(async () =>
      expect(await editor.hover(INIT, "'apa' ‸~")).toMatch(
        /'apache'.*web3.*not run for \*\*web1\*\*, \*\*web2/s,
      ),
    );
  });

  test('it follows unsaved text in another file', async () => {
    const editor = await open();
    editor.edit('pillar/app.sls', '# moved\napp:\n  port: 9090\n');
    expect(await editor.hover(INIT, 'app.‸port')).toMatch(/^```python\n9090\n.*set at \[app.sls:3\]/s);
    expect(await editor.hover(CONF, '‸port')).toContain('\n9090\n');
  });

  test('it says what it could not see', async () => {
    const editor = await open();
    expect(await editor.hover(INIT, "'cmd.‸run'")).toMatch(/<computed>.*cmd.run needs the minion/s);
    editor.edit(CONF, "{% set out = salt['cmd.run']('id') %}\n{{ out }}{{ 1 // (port - 3333) }}{{ port }}");
    expect(await editor.hover(CONF, '{{ ‸out')).toContain('cmd.run needs the minion');
    await editor.until(async () =>
      expect(await editor.hover(CONF, '{{ ‸port')).toContain('the render fails before this for **web3**'),
    );
    expect(await editor.hover('states/lonely.sls', 'grains.‸id')).toMatch(/'db1'.*rendered on its own/s);
  });

  test('a path variable has its meaning, and its value by release', async () => {
    const editor = await open({
      ...SITE,
      'states/top.sls': "base:\n  '*': [app.app]\n",
      'states/app/app.sls': '# {{ tpldir }}\n',
    });
    const text = await editor.hover('states/app/app.sls', '‸tpldir');
    expect(text).toContain("Salt 3000, 3006, 3007, 3008: 'app'");
    expect(text).toContain("Salt 3004: '.'");
    expect(text).toContain('The folder of `tplfile`');
  });

  test('a state and a function have their signature and their page, also in a file that does not parse', async () => {
    const editor = await open();
    editor.edit(INIT, `${SITE[INIT]}{% if`);
    expect(await editor.hover(INIT, 'file.‸managed')).toMatch(
      /file.managed\(name, source=None.*en\/3007\/ref\/states\/all\/salt.states.file.html#salt.states.file.managed\)/s,
    );
    expect(await editor.hover(INIT, "'cmd.‸run'")).toMatch(
      /cmd.run\(cmd, cwd=\.\.\..*salt.modules.cmdmod.html#salt.modules.cmdmod.run/s,
    );
  });

  test("a value's text stays text", async () => {
    const editor = await open({ ...SITE, [CONF]: '{{ "```\\n[a](b) <b>\\n" ~ port }}' });
    expect(await editor.hover(CONF, '‸~')).toMatch(/^````text\n```\n\[a\]\(b\) <b>\n8080\n````\n/);
  });
});

describe('the shown minion', () => {
  const capabilities = { textDocument: { publishDiagnostics: { tagSupport: { valueSet: [1] } } } };
  const dimmed = (editor) =>
    editor
      .diagnostics(INIT)
      ?.flatMap(({ tags, range }) => (tags ? textAt(editor.textOf(INIT), range).trim() : []));

  test('hints, dimmed arms and the preview are those of the first that gets the file, and then of the chosen one', async () => {
    const editor = await open(SITE, { capabilities });
    editor.edit(INIT);
    expect(await editor.hints(INIT)).toEqual(['/opt/app', 'app', '8080', 'X', 'ann | bob', '8080']);
    await editor.until(() => expect(dimmed(editor)).toEqual(["- user: {{ 'apa' ~ 'che' }}"]));
    expect(await editor.preview(CONF)).toEqual({ minion: 'web1', text: 'listen 8081\n' });

    await editor.request('workspace/executeCommand', {
      command: 'saltern.chooseMinion',
      arguments: ['web3'],
    });
    expect(await editor.hints(INIT)).toEqual(['/opt/app', 'app', '3333', 'X', 'apache', 'ann | bob', '3333']);
    await editor.until(() => expect(dimmed(editor)).toEqual(['- user: www-data']));
    expect(await editor.preview(CONF)).toEqual({ minion: 'web3', text: 'listen 3334\n' });
    expect(editor.heard.findLast(({ method }) => method === 'saltern/minionChanged').params.chosen).toBe(
      'web3',
    );
  });

  test('settings turn the hints and the dimming off', async () => {
    const editor = await open(SITE, { capabilities });
    editor.edit(INIT);
    await editor.until(() => expect(dimmed(editor)).toHaveLength(1));
    const settings = { saltern: { inlayHints: false, dimArms: false } };
    editor.connection.sendNotification('workspace/didChangeConfiguration', { settings });
    await editor.until(() => expect(dimmed(editor)).toEqual([]));
    expect(await editor.hints(INIT)).toEqual([]);
  });

  test('a template gets the context that another SLS adds by extend', async () => {
    const editor = await open({
      ...SITE,
      'states/top.sls': "base:\n  '*': [app, other]\n",
      'states/other.sls': 'extend:\n  app-config:\n    file:\n      - context: {port: 7}\n',
    });
    expect((await editor.preview(CONF)).text).toBe('listen 8\n');
  });

  test('a preview says why there is none', async () => {
    const editor = await open();
    expect((await editor.preview(MAP)).problem).toContain('import');
    editor.edit(CONF, '{{ nothing }}');
    expect((await editor.preview(CONF)).problem).toMatch(/^app\/app.conf:1: 'nothing' is undefined/);
  });

  test('the lens opens the preview in any client', async () => {
    const editor = await open(SITE, { capabilities: { window: { showDocument: { support: true } } } });
    editor.edit(CONF);
    const [{ command }] = await editor.request('textDocument/codeLens', {
      textDocument: { uri: editor.uri(CONF) },
    });
    expect(command.title).toBe('Preview for web1');
    await editor.request('workspace/executeCommand', command);
    const { uri } = editor.heard.find(({ method }) => method === 'window/showDocument').params;
    expect(readFileSync(fileURLToPath(uri), 'utf8')).toBe('listen 8081\n');
  });

  test('the lens of a test runs it on the unsaved texts', async () => {
    const path = 'tests/app_test.yaml';
    const tests =
      'sls: [other]\ntests:\n  - name: first\n    expect:\n      - {state: other}\n  - name: second\n    expect:\n      - {state: gone}\n';
    const editor = await open({ ...SITE, [path]: tests });
    editor.edit(path);
    const lenses = await editor.request('textDocument/codeLens', { textDocument: { uri: editor.uri(path) } });
    expect(lenses.map(({ range }) => range.start.line)).toEqual([0, 2, 5]);
    const passes = async (index) =>
      (await editor.request('workspace/executeCommand', lenses[index].command)).passed;
    expect([await passes(0), await passes(1), await passes(2)]).toEqual([false, true, false]);
    expect(editor.messages().at(-1)).toContain('gone');
    editor.edit('states/other.sls', 'gone:\n  test.nop: []\n');
    expect([await passes(1), await passes(2)]).toEqual([false, true]);
  });
});

describe('masking', () => {
  const SECRET = 'Zq7hunterXv9';
  const OTHERS = 'Kw3elsewhereJp5';
  const md5 = createHash('md5').update(SECRET).digest('hex');
  const derived = (name) => `a: {{ ${name} }}
b: {{ ${name} | md5 }}
c: {{ ${name}[2:9] }}
d: {{ ${name} | upper }}
e: {{ ${name} | base64_encode }}
f: {{ 'mysql://me:' ~ ${name} ~ '@db' }}
g: {{ ${name} | reverse }}
h: {{ ${name} | list | join('-') }}
{% set kept = {'x': ${name} | md5, ${name}: 1} %}
i: {{ kept | json }}
{% for letter in ${name}.split('7') %}j{{ loop.index }}: {{ letter }}
{% endfor %}`;
  const files = {
    'states/top.sls': "base:\n  '*': [app]\n",
    'states/app.sls': `{% set all = pillar %}{% load_yaml as data %}\n${derived('pillar.db.password')}{% endload %}
conf:
  file.managed:
    - source: salt://conf.j2
    - template: jinja
    - name: /etc/{{ pillar.db.user }}
    - context: {word: {{ pillar.db.password }}, hashed: {{ data.b }}}
`,
    'states/conf.j2': `${derived('word')}\nk: {{ hashed }}\nl: {{ pillar.db.user }}\n`,
    'pillar/top.sls': "base:\n  '*': [db, made]\n",
    'pillar/hosts.yaml': `here: {password: ${SECRET}}\nthere: {password: ${OTHERS}}\n`,
    'pillar/db.sls':
      "{% import_yaml 'hosts.yaml' as hosts %}\ndb:\n  user: alice\n  password: {{ hosts.here.password }}\n",
    'pillar/made.sls': `{% import_yaml 'hosts.yaml' as hosts %}\n{% set word = hosts.here.password %}\n${derived('word')}`,
  };
  const LEAKS = [
    SECRET,
    OTHERS,
    md5.slice(0, 12),
    'hunter',
    'HUNTER',
    'retnuh',
    'h-u-n',
    btoa(SECRET).slice(0, 12),
    'Zq',
  ];

  /** The hints, the preview, and the hover at each word. */
  async function allShown(editor, path) {
    const shown = [...(await editor.hints(path)), (await editor.preview(path)).text];
    for (const [line, text] of files[path].split('\n').entries()) {
      for (const { index: character } of text.matchAll(/\w+|[[|~{]/g)) {
        const params = { textDocument: { uri: editor.uri(path) }, position: { line, character } };
        shown.push(
          (await editor.request('textDocument/hover', params))?.contents.value.replace(/\(file:[^)]*\)/g, ''),
        );
      }
    }
    return shown.join('\n');
  }

  test('by default neither a secret nor anything made from it is shown, and other values are', async () => {
    const editor = await open(files);
    for (const path of ['states/app.sls', 'states/conf.j2', 'pillar/db.sls', 'pillar/made.sls']) {
      const shown = await allShown(editor, path);
      expect([path, LEAKS.filter((leak) => shown.includes(leak))]).toEqual([path, []]);
      expect(shown).toContain('***');
    }
    expect(await editor.hints('states/conf.j2')).toEqual(
      expect.arrayContaining(['alice', 'mysql://me:***@db']),
    );
    expect(await editor.hover('states/app.sls', 'all = ‸pillar')).toContain("'user': 'alice'");
  });

  test('the setting shows all or nothing', async () => {
    const editor = await open(files, { settings: { mask: 'none' } });
    const shown = await allShown(editor, 'states/conf.j2');
    expect(LEAKS.filter((leak) => !shown.includes(leak))).toEqual([OTHERS]);
    const settings = { saltern: { mask: 'all' } };
    editor.connection.sendNotification('workspace/didChangeConfiguration', { settings });
    expect(await allShown(editor, 'states/conf.j2')).not.toMatch(/alice|hunter/);
  });
});

test('a pillar file that fails shows nothing of what it loads, since no key tells what is secret', async () => {
  const sound = "{% import_yaml 'data.yaml' as data %}\npassword: {{ data.a }}\n";
  const editor = await startEditor({
    'salt/top.sls': "base: {'*': []}",
    'pillar/top.sls': "base: {'*': [db]}",
    'pillar/data.yaml': 'a: Zq9hunter2Xw\n',
    'pillar/db.sls': sound,
  });
  await editor.checked();
  for (const rest of ['', 'b: {{ absent | default(1) }}', 'b: "open\n', '{{ nothing.here }}']) {
    await editor.edit('pillar/db.sls', sound + rest);
    const hover = await editor.request('textDocument/hover', editor.at('pillar/db.sls', 'data.‸a'));
    const preview = await editor.request('saltern/preview', { uri: editor.uri('pillar/db.sls') });
    expect(hover.contents.value).toContain('***');
    expect(JSON.stringify([hover, preview])).not.toContain('hunter');
  }
});

test('an exit with no shutdown leaves no copy of the files', async () => {
  const cache = tempFolder();
  const editor = await startEditor({ 'a.sls': 'a: test.nop\n' }, { env: { SALTERN_CACHE_DIR: cache } });
  const copies = () => readdirSync(cache, { recursive: true }).filter((path) => path.includes('packs/'));
  await editor.checked();
  expect(copies()).not.toEqual([]);
  const ended = once(editor.child, 'exit');
  await editor.connection.sendNotification('exit');
  await ended;
  expect(copies()).toEqual([]);
});
