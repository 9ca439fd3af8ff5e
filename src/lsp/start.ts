/**
 * The language server. It translates between the protocol and project/editor/, which has the answers.
 *
 *   server.ts      what the features share
 *   features.ts    lists them, and each has a file
 *   positions.ts   the protocol's URIs and positions
 *   protocol.ts    our own settings and messages
 */
import { createConnection, TextDocumentSyncKind } from 'vscode-languageserver/node';
import { Fault } from '../base/fault.js';
import type { Flags } from '../config/load.js';
import { discoverConfig } from '../project/discover/layout.js';
import { Desk } from '../project/editor/desk.js';
import { openFolder } from '../project/open.js';
import type { Scope } from '../project/view.js';
import { FEATURES } from './features.js';
import { pathOfUri } from './positions.js';
import type { Settings } from './protocol.js';
import { Server } from './server.js';

export interface Start {
  readonly flags: Flags;
  readonly scope: Scope;
  /** Node's arguments for a render process. */
  readonly program: readonly string[];
  readonly version?: string;
}

export function startServer({ flags, scope, program, version }: Start): void {
  const connection = createConnection(process.stdin, process.stdout);
  const server = new Server(connection);
  const commands = new Map(FEATURES.flatMap((feature) => Object.entries(feature.commands ?? {})));

  connection.onInitialize(({ capabilities, workspaceFolders, rootUri, initializationOptions }) => {
    const settings: Settings = initializationOptions ?? {};
    const folder = pathOfUri(workspaceFolders?.[0]?.uri ?? rootUri ?? '') ?? process.cwd();
    const open = async (): Promise<Desk> => {
      const project = await openFolder(discoverConfig(flags, folder, process.env), { folder, program });
      server.desk = new Desk(project, scope, server.texts, server.preferences);
      return server.desk;
    };
    server.client = capabilities;
    server.preferences.minion = settings.minion;
    server.opening = open().catch((error) => {
      if (!(error instanceof Fault)) throw error;
      connection.window.showErrorMessage(`saltern: ${error.message}`);
      return undefined;
    });
    return {
      serverInfo: { name: 'saltern', version },
      capabilities: Object.assign(
        {
          textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
          executeCommandProvider: { commands: [...commands.keys()] },
        },
        ...FEATURES.map((feature) => feature.capabilities),
      ),
    };
  });
  connection.onExecuteCommand(({ command, arguments: args = [] }) => commands.get(command)?.(server, args));
  connection.onShutdown(async () => (await server.opening)?.project.close());
  for (const feature of FEATURES) feature.register(server);
  connection.listen();
}
