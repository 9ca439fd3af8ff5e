/** The extension for VS Code. The server does the work, and this shows what the protocol has no words for. */
import { commands, type ExtensionContext, ProgressLocation, Uri, window, workspace } from 'vscode';
import { COMMANDS } from '../../../src/lsp/protocol.js';
import type { Client } from './client.js';
import { Clients } from './clients.js';
import { LAUNCH_SETTINGS } from './launch.js';
import { MinionView, pickMinion } from './minion.js';
import { Previews, showPreview, sourceOf } from './preview.js';

/** Milliseconds of rest after a key, before the preview and the arms follow. */
const PAUSE = 100;

let running: Clients | undefined;

function inFocus(): Uri | undefined {
  const uri = window.activeTextEditor?.document.uri;
  return uri && sourceOf(uri);
}

export async function activate({ subscriptions, workspaceState }: ExtensionContext): Promise<void> {
  const clients = new Clients(workspaceState);
  const [minion, previews] = [new MinionView(clients, inFocus), new Previews(clients)];
  running = clients;

  let timer: NodeJS.Timeout | undefined;
  const refresh = (): void => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      previews.refresh();
      // A server that restarts leaves its requests unanswered, and then sends news.
      minion.refresh().catch(() => undefined);
    }, PAUSE);
  };

  subscriptions.push(
    minion,
    previews,
    ...commandsOf(clients),
    clients.onNews(refresh),
    window.onDidChangeActiveTextEditor(refresh),
    window.onDidChangeVisibleTextEditors(refresh),
    workspace.onDidChangeTextDocument(({ document }) => clients.of(document.uri) && refresh()),
    workspace.onDidOpenTextDocument((document) => clients.serve(document)),
    workspace.onDidGrantWorkspaceTrust(() => clients.restart()),
    workspace.onDidChangeWorkspaceFolders(() => clients.restart()),
    workspace.onDidChangeConfiguration((change) => {
      if (LAUNCH_SETTINGS.some((name) => change.affectsConfiguration(name))) void clients.restart();
      else if (change.affectsConfiguration('saltern')) void clients.sendSettings();
    }),
  );
  await clients.serveOpenFiles();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}

function commandsOf(clients: Clients): { dispose(): void }[] {
  const output = window.createOutputChannel('saltern tests');

  /** A lens names its file by a string, a menu by a Uri, and the palette not at all. */
  const onFile =
    (run: (client: Client, file: Uri, name?: string) => Promise<void>) =>
    async (given?: string | Uri, name?: unknown): Promise<void> => {
      const file = typeof given === 'string' ? Uri.parse(given) : (given ?? inFocus());
      const client = file && clients.of(file);
      if (client) await run(client, file, typeof name === 'string' ? name : undefined);
      else void window.showInformationMessage('saltern: open a file of a Salt tree first.');
    };

  const runTest = async (client: Client, file: Uri, name?: string): Promise<void> => {
    const progress = { location: ProgressLocation.Window, title: 'Running the tests' };
    const result = await window.withProgress(progress, () =>
      client.ask('saltern/runTest', { uri: file.toString(), name }),
    );
    output.replace(result.output);
    if (result.passed)
      void window.showInformationMessage(`Passed: ${name ?? workspace.asRelativePath(file)}`);
    else output.show(true);
  };

  const chooseMinion = onFile((client, _, name) =>
    name === undefined ? pickMinion(client) : client.chooseMinion(name),
  );

  return [
    output,
    commands.registerCommand(COMMANDS.chooseMinion, (name?: string) => chooseMinion(undefined, name)),
    commands.registerCommand(
      COMMANDS.preview,
      onFile((_, file) => showPreview(file)),
    ),
    commands.registerCommand(COMMANDS.runTest, onFile(runTest)),
    commands.registerCommand('saltern.restart', () => clients.restart()),
  ];
}
