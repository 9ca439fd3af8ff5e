/** A file as it renders for the shown minion. A client with no view of its own gets it as a temporary file. */
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { previewOf } from '../project/editor/hints.js';
import type { Feature } from './feature.js';
import { uriOfPath } from './positions.js';
import { COMMANDS } from './protocol.js';
import type { Server } from './server.js';

let folder: string | undefined;

/** Only its owner can enter it. */
function temporaryFolder(): string {
  if (folder !== undefined) return folder;
  const made = mkdtempSync(join(tmpdir(), 'saltern-preview-'));
  process.once('exit', () => rmSync(made, { recursive: true, force: true }));
  folder = made;
  return made;
}

async function show(server: Server, [uri]: unknown[]): Promise<void> {
  const { window } = server.connection;
  const [preview, file] = [
    await server.askFile(String(uri), undefined, previewOf),
    server.fileOf(String(uri)),
  ];
  if (!file || preview?.text === undefined) {
    server.show('Warning', `saltern has no preview: ${preview?.problem ?? 'the file is not in the roots'}`);
    return;
  }
  const name = basename(file.file)
    .replace(/\.(jinja2?|j2)$/, '')
    .replace(/\.sls$/, '.yaml');
  const path = join(temporaryFolder(), `${preview.minion.replace(/[^\w.-]+/g, '-')}.${name}`);
  writeFileSync(path, preview.text);
  if (server.client.window?.showDocument?.support)
    await window.showDocument({ uri: uriOfPath(path), takeFocus: true });
  else server.show('Info', `saltern has written the preview to ${path}`);
}

export const preview: Feature = {
  commands: { [COMMANDS.preview]: show },
  register(server) {
    server.onRequest('saltern/preview', ({ uri }, token) => server.askFile(uri, token, previewOf));
  },
};
