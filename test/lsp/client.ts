import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { onTestFinished, vi } from 'vitest';
import {
  createMessageConnection,
  StreamMessageReader,
  StreamMessageWriter,
} from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { MAIN } from '../cli/running.js';
import { tempFolder, write } from '../roots/fixtures.js';

/** The position of the first `needle` in `text`. A `‸` in it marks the place, which is otherwise its start. */
export function positionIn(text, needle) {
  const found = text.indexOf(needle.replace('‸', ''));
  if (found < 0) throw new Error(`the text has no ${needle}`);
  const lines = text.slice(0, found + Math.max(needle.indexOf('‸'), 0)).split(/\r?\n/);
  return { line: lines.length - 1, character: lines.at(-1).length };
}

export function textAt(text, range) {
  return TextDocument.create('', '', 0, text).getText(range);
}

/** The built server, over stdio, on a new folder with these files. It ends with the test. */
export async function startEditor(files, { settings = {}, capabilities = {}, args = [], env = {} } = {}) {
  const folder = tempFolder(files);
  const child = spawn(process.execPath, [MAIN, 'lsp', '--stdio', ...args], {
    cwd: folder,
    env: { PATH: process.env.PATH, SALTERN_CACHE_DIR: tempFolder(), ...env },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const ended = once(child, 'close');
  const connection = createMessageConnection(
    new StreamMessageReader(child.stdout),
    new StreamMessageWriter(child.stdin),
  );
  /** The server's notifications and requests, in order. */
  const heard = [];
  connection.onNotification((method, params) => void heard.push({ method, params }));
  connection.onRequest((method, params) => {
    heard.push({ method, params });
    return null;
  });
  connection.listen();
  onTestFinished(async () => {
    connection.dispose();
    child.stdin.end();
    await ended;
  });

  const uri = (path) => pathToFileURL(join(folder, path)).href;
  const open = new Map();
  let version = 0;
  const editor = {
    folder,
    child,
    connection,
    heard,
    uri,
    write: (changed) => write(folder, changed),
    request: (method, params = {}) => connection.sendRequest(method, params),
    textOf: (path) => open.get(path) ?? readFileSync(join(folder, path), 'utf8'),
    /** Opens the file or replaces its text, and saves nothing. */
    edit(path, text = editor.textOf(path)) {
      const textDocument = { uri: uri(path), version: ++version };
      const wasOpen = open.has(path);
      open.set(path, text);
      return wasOpen
        ? connection.sendNotification('textDocument/didChange', { textDocument, contentChanges: [{ text }] })
        : connection.sendNotification('textDocument/didOpen', {
            textDocument: { ...textDocument, languageId: 'sls', text },
          });
    },
    close(path) {
      open.delete(path);
      return connection.sendNotification('textDocument/didClose', { textDocument: { uri: uri(path) } });
    },
    /** A request's params for a place, which is named as in `positionIn`. */
    at: (path, needle) => ({
      textDocument: { uri: uri(path) },
      position: positionIn(editor.textOf(path), needle),
    }),
    /** The latest that were published. */
    diagnostics: (path) =>
      heard.findLast(
        ({ method, params }) => method === 'textDocument/publishDiagnostics' && params.uri === uri(path),
      )?.params.diagnostics,
    /** Waits until a whole check has seen all edits. */
    checked: () => connection.sendRequest('saltern/whenChecked', {}),
    messages: () =>
      heard.flatMap(({ method, params }) => (method === 'window/showMessage' ? params.message : [])),
    /** Waits until `assertion` throws no more. */
    until: (assertion) => vi.waitFor(assertion, { timeout: 45_000, interval: 10 }),
  };
  const initialized = await editor.request('initialize', {
    processId: null,
    rootUri: pathToFileURL(folder).href,
    capabilities,
    initializationOptions: settings,
  });
  await connection.sendNotification('initialized', {});
  return { ...editor, initialized };
}
