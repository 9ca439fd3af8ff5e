/**
 * The language server. It translates between the protocol and project/editor/, which has the answers.
 *
 *   server.ts      what the features share
 *   features.ts    lists them, and each has a file
 *   folder.ts      opens the folder, and again when its config changes
 *   positions.ts   the protocol's URIs and positions
 *   protocol.ts    our own settings and messages
 */
import {
  createConnection,
  StreamMessageReader,
  StreamMessageWriter,
  TextDocumentSyncKind,
} from 'vscode-languageserver/node';
import { FEATURES } from './features.js';
import { Folder, type Opening } from './folder.js';
import { pathOfUri } from './positions.js';
import { type Command, Server } from './server.js';
import { applySettings, pythonOf } from './settings.js';

export interface Start extends Command, Omit<Opening, 'folder'> {
  readonly version?: string;
}

export function startServer(start: Start): void {
  const connection = createConnection(
    new StreamMessageReader(process.stdin),
    new StreamMessageWriter(process.stdout),
  );
  const server = new Server(connection, start);
  const commands = new Map(FEATURES.flatMap((feature) => Object.entries(feature.commands ?? {})));
  let folder: Folder | undefined;

  connection.onInitialize(({ capabilities, workspaceFolders, rootUri, initializationOptions }) => {
    server.client = capabilities;
    applySettings(server, initializationOptions);
    folder = new Folder(server, {
      folder: pathOfUri(workspaceFolders?.[0]?.uri ?? rootUri ?? '') ?? process.cwd(),
      flags: { ...start.flags, python: start.flags.python ?? pythonOf(initializationOptions) },
      program: start.program,
    });
    return {
      serverInfo: { name: 'saltern', version: start.version },
      capabilities: Object.assign(
        {
          textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
          executeCommandProvider: { commands: [...commands.keys()] },
        },
        ...FEATURES.map((feature) => feature.capabilities),
      ),
    };
  });
  connection.onInitialized(() => folder && server.inBackground(folder.watch()));
  connection.onDidChangeConfiguration(({ settings }) => applySettings(server, settings?.saltern));
  connection.onDidChangeWatchedFiles(({ changes }) => folder?.touched(changes.map(({ uri }) => uri)));
  server.documents.onDidSave(({ document }) => folder?.touched([document.uri]));
  connection.onExecuteCommand(({ command, arguments: args = [] }) => commands.get(command)?.(server, args));
  let isShutDown = false;
  connection.onShutdown(() => {
    isShutDown = true;
    return folder?.close();
  });

  // The roots must delete their copies of the files also if the editor just goes away.
  const endWith = (code: number): void => {
    // Whatever is still being answered now fails on the closed connection, which must not end the process first.
    process.removeAllListeners('uncaughtException').on('uncaughtException', () => {});
    void Promise.resolve(folder?.close()).finally(() => process.exit(code));
  };
  const end = (): void => endWith(0);
  // In place of the library's handler, which would not wait for that.
  connection.onNotification('exit', () => endWith(isShutDown ? 0 : 1));
  process.stdin.once('end', end);
  process.stdout.on('error', end);
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, end);

  for (const feature of FEATURES) feature.register(server);
  connection.listen();
}
