/** One server for each folder that holds SLS files. It starts when the first file of that folder is opened. */
import {
  EventEmitter,
  type Memento,
  RelativePattern,
  type TextDocument,
  Uri,
  window,
  workspace,
} from 'vscode';
import type { Notifications } from '../../../src/lsp/protocol.js';
import { Client } from './client.js';

const NEWS: readonly (keyof Notifications)[] = ['saltern/minionChanged', 'saltern/checked'];

export class Clients {
  private readonly byFolder = new Map<string, Client>();
  private readonly log = window.createOutputChannel('saltern', { log: true });
  private readonly news = new EventEmitter<void>();
  /** What a server said earlier may no longer hold. */
  readonly onNews = this.news.event;

  constructor(private readonly memory: Memento) {}

  /** Nothing until its server runs. */
  of(file: Uri): Client | undefined {
    const client = file.scheme === 'file' ? this.byFolder.get(folderOf(file).toString()) : undefined;
    return client?.isRunning() ? client : undefined;
  }

  async serve({ uri, languageId }: TextDocument): Promise<void> {
    const folder = folderOf(uri);
    const key = folder.toString();
    if (uri.scheme !== 'file' || this.byFolder.has(key)) return;
    const isInWorkspace = workspace.getWorkspaceFolder(uri) !== undefined;
    const isSalt = languageId === 'sls' || (isInWorkspace && (await hasSls(folder)));
    if (!isSalt || this.byFolder.has(key)) return;
    const client = new Client(folder, isInWorkspace ? '**' : '*', this.memory, this.log);
    this.byFolder.set(key, client);
    for (const method of NEWS) client.onNotification(method, () => this.news.fire());
    // The client itself tells the user why it could not start.
    await client.start().catch(() => undefined);
    // They may have changed while it started.
    await this.sendSettings();
  }

  async serveOpenFiles(): Promise<void> {
    await Promise.all(workspace.textDocuments.map((document) => this.serve(document)));
  }

  async sendSettings(): Promise<void> {
    const running = [...this.byFolder.values()].filter((client) => client.isRunning());
    await Promise.all(running.map((client) => client.sendSettings()));
    this.news.fire();
  }

  async stop(): Promise<void> {
    const clients = [...this.byFolder.values()];
    this.byFolder.clear();
    // One that is still starting cannot be stopped.
    await Promise.allSettled(clients.map((client) => client.start().then(() => client.dispose())));
  }

  async restart(): Promise<void> {
    await this.stop();
    await this.serveOpenFiles();
  }
}

function folderOf(file: Uri): Uri {
  return workspace.getWorkspaceFolder(file)?.uri ?? Uri.joinPath(file, '..');
}

async function hasSls(folder: Uri): Promise<boolean> {
  return (await workspace.findFiles(new RelativePattern(folder, '**/*.sls'), undefined, 1)).length > 0;
}
