/** The connection to the server of one folder. */
import { type LogOutputChannel, type Memento, type Uri, workspace } from 'vscode';
import {
  type DynamicFeature,
  ExecuteCommandRequest,
  LanguageClient,
  type StaticFeature,
} from 'vscode-languageclient/node';
import type { Requests, Settings } from '../../../src/lsp/protocol.js';
import { executableFor } from './launch.js';

export class Client extends LanguageClient {
  /** `pattern` has its files, from `folder`. `memory` keeps the chosen minion from one window to the next. */
  constructor(
    readonly folder: Uri,
    pattern: string,
    private readonly memory: Memento,
    outputChannel: LogOutputChannel,
  ) {
    super('saltern', executableFor(folder), {
      // A template can be in any language. The server knows which files lie in its roots.
      documentSelector: [{ scheme: 'file', pattern: { baseUri: folder.toString(), pattern } }],
      workspaceFolder: { uri: folder, name: 'saltern', index: 0 },
      initializationOptions: () => this.settings(),
      outputChannel,
    });
  }

  /** Each folder's server would claim the same commands, so the extension has them itself. */
  override registerFeature(feature: StaticFeature | DynamicFeature<unknown>): void {
    const method = 'registrationType' in feature ? feature.registrationType.method : undefined;
    if (method !== ExecuteCommandRequest.method) super.registerFeature(feature);
  }

  ask<M extends keyof Requests>(method: M, params: Requests[M][0]): Promise<Requests[M][1]> {
    return this.sendRequest(method, params);
  }

  async chooseMinion(name: string | undefined): Promise<void> {
    await this.memory.update(this.folder.toString(), name);
    await this.ask('saltern/chooseMinion', { name });
  }

  sendSettings(): Promise<void> {
    return this.sendNotification('workspace/didChangeConfiguration', {
      settings: { saltern: this.settings() },
    });
  }

  private settings(): Settings {
    const own = workspace.getConfiguration('saltern', this.folder);
    const minion = this.memory.get<string>(this.folder.toString());
    // We dim the arms ourselves, so that they do not count as problems.
    return { mask: own.get('mask'), inlayHints: own.get('inlayHints'), minion, dimArms: false };
  }
}
