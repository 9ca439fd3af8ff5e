/** A lens above each test, and one above a file that can be previewed. */
import type { CodeLens, Command } from 'vscode-languageserver';
import { Fault } from '../base/fault.js';
import { isTestFile } from '../project/test/files/find.js';
import { listTests } from '../project/test/files/parse.js';
import type { Feature } from './feature.js';
import { pathOfUri } from './positions.js';
import { COMMANDS } from './protocol.js';
import type { Server } from './server.js';

function lens(line: number, command: Command): CodeLens {
  const start = { line: line - 1, character: 0 };
  return { range: { start, end: start }, command };
}

function testLenses(uri: string, path: string, text: string): CodeLens[] {
  try {
    const run = (title: string, ...name: string[]): Command => ({
      title,
      command: COMMANDS.runTest,
      arguments: [uri, ...name],
    });
    const tests = listTests(text, path);
    return [
      lens(1, run('Run all tests')),
      ...tests.map(({ name, at }) => lens(at.line, run('Run test', name))),
    ];
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    // Its run says what is wrong with the file.
    return [lens(1, { title: 'Run all tests', command: COMMANDS.runTest, arguments: [uri] })];
  }
}

async function previewLenses(server: Server, uri: string, text: string): Promise<CodeLens[]> {
  if (!/\{[{%]/.test(text)) return [];
  const minions = await server.askFile(uri, undefined, async (_, question) => question.minions);
  if (!minions) return [];
  const preview = lens(1, {
    title: `Preview for ${minions[0].name}`,
    command: COMMANDS.preview,
    arguments: [uri],
  });
  const choose = lens(1, { title: 'Choose minion', command: COMMANDS.chooseMinion });
  return minions.length > 1 ? [preview, choose] : [preview];
}

export const lenses: Feature = {
  capabilities: { codeLensProvider: {} },
  register(server) {
    server.connection.onCodeLens(({ textDocument: { uri } }) => {
      const [path, text] = [pathOfUri(uri), server.documents.get(uri)?.getText()];
      if (path === undefined || text === undefined) return [];
      return isTestFile(path) ? testLenses(uri, path, text) : previewLenses(server, uri, text);
    });
    const refresh = (): void => {
      if (server.desk && server.client.workspace?.codeLens?.refreshSupport)
        server.inBackground(server.connection.sendRequest('workspace/codeLens/refresh'));
    };
    server.events.on('settled', refresh).on('preferred', refresh);
  },
};
