import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { saltern, TREE } from '../cli/running.js';
import { tempFolder } from '../roots/fixtures.js';
import { startEditor, textAt } from './client.js';

const INIT = 'states/app/init.sls';
const MOTD = 'states/motd.sls';
const codes = (editor, path) => editor.diagnostics(path)?.map(({ code }) => code);
const published = (editor, path) =>
  editor.heard
    .filter(({ method, params }) => method.endsWith('publishDiagnostics') && params.uri === editor.uri(path))
    .map(({ params }) => params);

describe('diagnostics', () => {
  test('an unsaved mistake is marked with its code and span, and goes when it is mended', async () => {
    const editor = await startEditor(TREE);
    editor.edit(MOTD, TREE[MOTD].replace('grains.os', 'grains.os | uper'));
    await editor.until(() => expect(codes(editor, MOTD)).toEqual(['syntax']));
    const [{ range, severity, source, message }] = editor.diagnostics(MOTD);
    expect([textAt(editor.textOf(MOTD), range), severity, source]).toEqual(['uper', 1, 'saltern']);
    expect(message).toContain("Did you mean 'upper'?");
    editor.edit(MOTD, TREE[MOTD]);
    await editor.until(() => expect(codes(editor, MOTD)).toEqual([]));
  });

  test('they are those of the command, also in files that are not open', async () => {
    const files = {
      ...TREE,
      [MOTD]: '/etc/motd:\n  file.managed:\n    - require:\n      - pkg: nothing\n    - contents: x\n',
      'states/unused.sls': '{% if false %}\n{{ nobody }}\n{% endif %}\na:\n  file.manged: []\n',
      'pillar/app/init.sls': 'app:\n  password: {{ typo }}\n',
    };
    const editor = await startEditor(files);
    await editor.checked();
    const { data } = (await saltern(editor.folder, 'check --json --mask secrets')).json();
    const marked = Object.keys(files).flatMap((path) =>
      (editor.diagnostics(path) ?? []).map(({ code, range }) => `${path}:${range.start.line + 1} ${code}`),
    );
    expect(data.length).toBeGreaterThan(2);
    expect(marked.sort()).toEqual(data.map(({ path, line, code }) => `${path}:${line} ${code}`).sort());
  });

  test('an edit marks the other file that it breaks, until it is closed unsaved', async () => {
    const editor = await startEditor(TREE);
    editor.edit('pillar/app/init.sls', 'app:\n  passwd: first-secret\n');
    await editor.until(() => expect(codes(editor, 'states/app/app.conf.j2')).toEqual(['undefined']));
    editor.close('pillar/app/init.sls');
    await editor.until(() => expect(codes(editor, 'states/app/app.conf.j2')).toEqual([]));
  });

  test('a finding that only the whole check has stays in sight at every key, and moves with its line', async () => {
    const text = '/etc/motd:\n  file.managed:\n    - contents: x\n    - require:\n      - pkg: nothing\n';
    const editor = await startEditor({ ...TREE, [MOTD]: text });
    editor.edit(MOTD);
    await editor.checked();
    await editor.until(() => expect(published(editor, MOTD).at(-1).version).toBe(1));
    const first = published(editor, MOTD).length - 1;
    const typed = '{% set a = 1 %}';
    for (let length = 0; length <= typed.length; length++) {
      await editor.edit(MOTD, `${typed.slice(0, length)}\n${text}`);
      await editor.until(() => expect(published(editor, MOTD).at(-1).version).toBe(length + 2));
      if (length === 6) await editor.checked();
    }
    await editor.checked();
    const all = published(editor, MOTD).slice(first);
    const lines = all.map(
      ({ diagnostics }) => diagnostics.find(({ code }) => code === 'missing_requisite')?.range.start.line,
    );
    expect(lines).toEqual(all.map(({ version }) => (version === 1 ? 4 : 5)));
    expect(all.map(({ version }) => version)).toEqual(
      all.map(({ version }) => version).sort((a, b) => a - b),
    );
    expect(codes(editor, MOTD)).toEqual(['missing_requisite']);
  });

  test.each([
    ['CRLF', (text) => text.replaceAll('\n', '\r\n'), (text) => text],
    ['a BOM that the editor hides', (text) => `\ufeff${text}`, (text) => text.slice(1)],
    ['a BOM that the editor sends', (text) => `\ufeff${text}`, (text) => text],
  ])('spans hold with accents, emoji and %s', async (_, saved, shown) => {
    const path = 'states/app/app.conf.j2';
    const text = saved('é😀 {{ port }} {{ 😀 }}\nà🎉 {{ port }}\n'.replace('{{ 😀 }}', '{{ "😀" ~ prot }}'));
    const editor = await startEditor({ ...TREE, [path]: text });
    editor.edit(path, shown(text));
    await editor.checked();
    await editor.until(() => expect(editor.diagnostics(path)).toHaveLength(1));
    expect(textAt(shown(text), editor.diagnostics(path)[0].range)).toBe('prot');
    editor.edit(path, shown(text).replace('prot', 'port'));
    await editor.checked();
    for (const needle of ['é😀 {{ ‸port', '"😀" ~ ‸port', 'à🎉 {{ por‸t']) {
      const { range, contents } = await editor.request('textDocument/hover', editor.at(path, needle));
      expect([textAt(editor.textOf(path), range), contents.value]).toEqual([
        'port',
        expect.stringContaining('\n80\n'),
      ]);
    }
  });

  test('an unsaved file of another saltenv is checked in that one', async () => {
    const editor = await startEditor({
      'saltern.yaml': 'file_roots:\n  base: [base]\n  dev: [dev]\n',
      'base/top.sls': "base:\n  '*': [app]\n",
      'base/app.sls': 'a:\n  test.nop: []\n',
      'dev/app.sls': 'b:\n  test.nop: []\n',
    });
    editor.edit('dev/app.sls', 'b:\n  test.nop: {{ \n');
    await editor.checked();
    await editor.until(() => expect(codes(editor, 'dev/app.sls')).toEqual(['syntax']));
    expect(editor.diagnostics('base/app.sls') ?? []).toEqual([]);
  });

  test('a runaway template is marked, and the server goes on answering', async () => {
    const editor = await startEditor(TREE, { env: { SALTERN_LIMITS_STEPS: '3000000' } });
    await editor.checked();
    editor.edit(MOTD, '{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}\n');
    await editor.until(() => expect(codes(editor, MOTD)).toEqual(['limit']));
    const hover = await editor.request('textDocument/hover', editor.at(INIT, '‸app | json'));
    expect(hover.contents.value).toContain("'port': 80");
    editor.edit(MOTD, TREE[MOTD]);
    await editor.checked();
    expect(codes(editor, MOTD)).toEqual([]);
  });
});

describe('the disk', () => {
  const BROKEN = { [MOTD]: '{{ nobody }}\n' };

  test('a change is seen although the client watches no files', async () => {
    const editor = await startEditor(TREE);
    await editor.checked();
    editor.write(BROKEN);
    await editor.until(() => expect(codes(editor, MOTD)).toEqual(['undefined']));
    editor.write({ [MOTD]: null });
    await editor.until(() =>
      expect([codes(editor, MOTD), codes(editor, 'states/top.sls')]).toEqual([[], ['state']]),
    );
  });

  test('a client that can watch files is asked to', async () => {
    const capabilities = { workspace: { didChangeWatchedFiles: { dynamicRegistration: true } } };
    const editor = await startEditor(TREE, { capabilities });
    await editor.checked();
    expect(editor.heard.map(({ method }) => method)).toContain('client/registerCapability');
    editor.write(BROKEN);
    const changes = [{ uri: editor.uri(MOTD), type: 2 }];
    editor.connection.sendNotification('workspace/didChangeWatchedFiles', { changes });
    await editor.until(() => expect(codes(editor, MOTD)).toEqual(['undefined']));
  });

  test('a changed config counts, and a broken one is reported until it is mended', async () => {
    const editor = await startEditor({ ...TREE, ...BROKEN });
    await editor.until(() => expect(codes(editor, MOTD)).toEqual(['undefined']));
    editor.write({ 'saltern.yaml': 'saltern:\n  check:\n    ignore:\n      - code: undefined\n' });
    await editor.until(() => expect(codes(editor, MOTD)).not.toContain('undefined'));
    editor.write({ 'saltern.yaml': 'saltern: [\n' });
    await editor.until(() =>
      expect(editor.messages().join()).toMatch(/cannot check this folder: the config file/),
    );
    expect(await editor.request('textDocument/hover', editor.at(INIT, '‸app | json'))).toBeNull();
    editor.write({ 'saltern.yaml': null });
    await editor.until(() => expect(codes(editor, MOTD)).toEqual(['undefined']));
  });

  test('the copies of the files are deleted when the editor goes away', async () => {
    const cache = tempFolder();
    const editor = await startEditor(TREE, { env: { SALTERN_CACHE_DIR: cache } });
    await editor.checked();
    const files = () =>
      readdirSync(cache, { recursive: true, withFileTypes: true }).filter((one) => one.isFile());
    expect(files()).not.toEqual([]);
    editor.child.stdin.end();
    await once(editor.child, 'close');
    expect(files()).toEqual([]);
  });
});

describe("the tree's Python", () => {
  const files = {
    ...TREE,
    'states/_modules/own.py': 'def answer():\n    return 6 * 7\n',
    [MOTD]: "a:\n  test.nop:\n    - name: n{{ salt['own.answer']() }}\n",
  };
  const previewOf = async (editor) =>
    (await editor.request('saltern/preview', { uri: editor.uri(MOTD) }))?.text;

  test('it runs if the start allows it', async () => {
    expect(await previewOf(await startEditor(files, { settings: { python: true } }))).toContain('n42');
  });

  test('a found config and a later setting cannot turn it on', async () => {
    const editor = await startEditor({ ...files, 'saltern.yaml': 'saltern:\n  python: true\n' });
    await editor.connection.sendNotification('workspace/didChangeConfiguration', {
      settings: { saltern: { python: true } },
    });
    expect(await previewOf(editor)).toContain('n<computed>');
  });
});

describe('actions', () => {
  async function actionsAt(editor, path, needle) {
    const { textDocument, position } = editor.at(path, needle);
    const params = { textDocument, range: { start: position, end: position }, context: { diagnostics: [] } };
    const document = TextDocument.create(textDocument.uri, 'sls', 0, editor.textOf(path));
    return (await editor.request('textDocument/codeAction', params)).map(({ title, isPreferred, edit }) => ({
      title,
      isPreferred,
      result: TextDocument.applyEdits(document, edit.changes[textDocument.uri]),
    }));
  }

  test('a fix applies where its text has moved to', async () => {
    const text = 'a:\n  file.manged:\n    - name: /é😀\n';
    const editor = await startEditor({ ...TREE, [MOTD]: text });
    editor.edit(MOTD);
    await editor.checked();
    editor.edit(MOTD, `# new\n${text}`);
    const [fix] = await actionsAt(editor, MOTD, 'file.manged');
    expect(fix).toMatchObject({ isPreferred: true, result: `# new\n${text.replace('manged', 'managed')}` });
  });

  const state = (line, after = '') => `a:\n  test.nop:\n    - require:\n${line}\n${after}`;
  test.each([
    ['plain YAML', state('      - pkg: gone'), '', '- pkg: gone  # saltern: ignore missing_requisite\n'],
    [
      'CRLF',
      state('      - pkg: gone').replaceAll('\n', '\r\n'),
      '',
      'gone  # saltern: ignore missing_requisite\r\n',
    ],
    ['Jinja', state("      - pkg: {{ 'gone' }}"), '', '}}  {#- saltern: ignore missing_requisite #}\n'],
    [
      'trim_blocks',
      state("      - pkg: {{ 'gone' }}", 'b:\n  test.nop: []\n'),
      'jinja_sls_env: {trim_blocks: true}\n',
      'missing_requisite +#}\n',
    ],
    [
      'a comment for another code',
      state('      - pkg: gone  # saltern: ignore yaml as agreed'),
      '',
      'ignore yaml, missing_requisite as agreed',
    ],
  ])('a finding is silenced in %s, and the states stay the same', async (_, text, config, written) => {
    const editor = await startEditor({ ...TREE, [MOTD]: text, ...(config && { 'saltern.yaml': config }) });
    editor.edit(MOTD);
    await editor.until(() => expect(codes(editor, MOTD)).toEqual(['missing_requisite']));
    const { result } = (await actionsAt(editor, MOTD, 'gone')).find(({ title }) =>
      title.startsWith('Ignore'),
    );
    expect(result).toContain(written);
    const rendered = async () => {
      const { text } = await editor.request('saltern/preview', { uri: editor.uri(MOTD) });
      return text.replace(/ +#.*/g, '');
    };
    const before = await rendered();
    editor.edit(MOTD, result);
    await editor.checked();
    expect([codes(editor, MOTD), await rendered()]).toEqual([[], before]);
  });
});
