import { expect, test } from 'vitest';
import { startEditor } from './client.js';

test('completion gives the keys of an unsaved pillar, in a line that does not parse', async () => {
  const editor = await startEditor({
    'states/top.sls': "base:\n  '*': [app]\n",
    'states/app.sls': 'a: test.nop\n',
    'pillar/top.sls': "base:\n  '*': [app]\n",
    'pillar/app.sls': 'app: {port: 80}\n',
  });
  await editor.edit('pillar/app.sls', 'app: {port: 81, api-token: swordfish}\n');
  await editor.edit('states/app.sls', 'é😀: {{ pillar.app.p');
  const { items } = await editor.request('textDocument/completion', editor.at('states/app.sls', 'app.p‸'));
  const range = (from, to) => ({ start: { line: 0, character: from }, end: { line: 0, character: to } });
  expect(items[0]).toMatchObject({
    label: 'port',
    detail: '81',
    textEdit: { range: range(19, 20), newText: 'port' },
  });
  expect(items.find(({ label }) => label === 'api-token')).toMatchObject({
    detail: '***',
    textEdit: { newText: "['api-token']" },
    additionalTextEdits: [{ range: range(18, 19), newText: '' }],
  });

  await editor.edit('pillar/app.sls', 'app: {{ grains.os_f');
  const inPillar = await editor.request('textDocument/completion', editor.at('pillar/app.sls', 'os_f‸'));
  expect(inPillar.items[0].label).toBe('os_family');
});

test('a runaway statement gives no keys, and the next question is answered', async () => {
  const editor = await startEditor({ 'top.sls': "base:\n  '*': [app]\n", 'app.sls': 'a: test.nop\n' });
  const ask = async (text) => {
    await editor.edit('app.sls', `{% set d = {'a': 1} %}${text}{{ d.`);
    return editor.request('textDocument/completion', editor.at('app.sls', '{{ d.‸'));
  };
  const loops =
    '{% for i in range(2000) %}{% for j in range(2000) %}{% do d.get(i) %}{% endfor %}{% endfor %}';
  expect(await ask(loops)).toBeNull();
  expect((await ask('')).items[0].label).toBe('a');
});

test("a formula's sample pillar and a first line with a BOM are completed", async () => {
  const editor = await startEditor({
    'app/init.sls': 'a: test.nop\n',
    'app/map.jinja': '{% set app = {} %}\n',
    'pillar.example': 'app: {port: 80}\n',
  });
  const first = async (path, text, needle) => {
    await editor.edit(path, text);
    return (await editor.request('textDocument/completion', editor.at(path, needle))).items[0];
  };
  expect(await first('app/init.sls', '\ufeff{{ pillar.app.p', 'app.p‸')).toMatchObject({
    label: 'port',
    textEdit: { range: { start: { character: 15 }, end: { character: 16 } } },
  });
  expect((await first('pillar.example', 'app: {{ grains.os_f', 'os_f‸')).label).toBe('os_family');
});
