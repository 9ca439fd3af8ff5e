import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { startEditor } from './client.js';

/** `TYPED_TREE` and `TYPED_FILES`, with commas between them, try another tree. */
const TREE = process.env.TYPED_TREE ?? fileURLToPath(new URL('../../examples', import.meta.url));
const FILES = process.env.TYPED_FILES?.split(',') ?? [
  'states/chrony/config.sls',
  'states/chrony/map.jinja',
  'states/chrony/files/chrony.conf.jinja',
  'states/top.sls',
  'pillar/web.sls',
];

function filesOf(folder) {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((one) => one.isFile());
  const paths = entries.map(({ parentPath, name }) => relative(folder, join(parentPath, name)));
  const own = paths.filter((path) => !path.startsWith('.git/'));
  return Object.fromEntries(own.map((path) => [path, readFileSync(join(folder, path))]));
}

test('every prefix of a real file, as it is typed, gets its replies', { timeout: 900_000 }, async () => {
  const capabilities = { textDocument: { publishDiagnostics: { tagSupport: { valueSet: [1] } } } };
  const editor = await startEditor(filesOf(TREE), { capabilities });
  await editor.checked();
  let answers = 0;
  for (const path of FILES) {
    const [whole, before] = [editor.textOf(path), editor.diagnostics(path) ?? []];
    const textDocument = { uri: editor.uri(path) };
    for (let length = 0; length <= whole.length; length++) {
      const lines = whole.slice(0, length).split('\n');
      const position = { line: lines.length - 1, character: lines.at(-1).length };
      const range = { start: { line: 0, character: 0 }, end: position };
      const behind = { ...position, character: Math.max(position.character - 4, 0) };
      editor.edit(path, whole.slice(0, length));
      // A request that fails rejects.
      const replies = await Promise.all([
        editor.request('textDocument/completion', { textDocument, position }),
        editor.request('textDocument/hover', { textDocument, position: behind }),
        editor.request('textDocument/inlayHint', { textDocument, range }),
        editor.request('textDocument/codeAction', { textDocument, range, context: { diagnostics: [] } }),
        editor.request('textDocument/codeLens', { textDocument }),
        editor.request('textDocument/definition', { textDocument, position: behind }),
        editor.request('textDocument/documentSymbol', { textDocument }),
        editor.request('saltern/preview', textDocument),
      ]);
      expect(replies.at(-1), `${path} at ${length}`).not.toBeNull();
      if (replies[1]) answers++;
    }
    await editor.checked();
    expect(editor.diagnostics(path).filter(({ tags }) => !tags)).toEqual(before);
  }
  expect(answers).toBeGreaterThan(0);
  const failures = editor.heard.filter(
    ({ method, params }) => method === 'window/logMessage' && params.type === 1,
  );
  expect(failures).toEqual([]);
});
