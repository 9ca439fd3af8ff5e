/** The minion whose values are shown: its name in the status bar, its choice, and the arms that it does not take. */
import { type QuickPickItem, StatusBarAlignment, type TextEditor, type Uri, window, workspace } from 'vscode';
import { COMMANDS } from '../../../src/lsp/protocol.js';
import type { Client } from './client.js';
import type { Clients } from './clients.js';

export class MinionView {
  private readonly item = window.createStatusBarItem('minion', StatusBarAlignment.Right, 200);
  private readonly dimmed = window.createTextEditorDecorationType({ opacity: '0.45' });

  /** `inFocus` gives the file that the status bar is about. */
  constructor(
    private readonly clients: Clients,
    private readonly inFocus: () => Uri | undefined,
  ) {
    this.item.name = 'Salt minion';
    this.item.command = COMMANDS.chooseMinion;
    this.item.tooltip = 'The minion whose values saltern shows. Click to choose another.';
  }

  async refresh(): Promise<void> {
    await Promise.all([this.showName(), ...window.visibleTextEditors.map((editor) => this.dim(editor))]);
  }

  dispose(): void {
    this.item.dispose();
    this.dimmed.dispose();
  }

  private async showName(): Promise<void> {
    const file = this.inFocus();
    const client = file && this.clients.of(file);
    const arms = await client?.ask('saltern/armsNotTaken', { uri: String(file) });
    const name = arms?.minion ?? (await client?.ask('saltern/minions', {}))?.chosen;
    if (String(file) !== String(this.inFocus())) return;
    this.item.text = `$(server) ${name ?? 'Choose a minion'}`;
    if (client) this.item.show();
    else this.item.hide();
  }

  private async dim(editor: TextEditor): Promise<void> {
    const { uri, version } = editor.document;
    const client = this.clients.of(uri);
    if (!client) return;
    const dims = workspace.getConfiguration('saltern', uri).get('dimArms');
    const arms = dims ? await client.ask('saltern/armsNotTaken', { uri: uri.toString() }) : null;
    if (editor.document.version !== version) return;
    editor.setDecorations(this.dimmed, await client.protocol2CodeConverter.asRanges(arms?.ranges ?? []));
  }
}

export async function pickMinion(client: Client): Promise<void> {
  const { minions, chosen } = await client.ask('saltern/minions', {});
  const items: (QuickPickItem & { name?: string })[] = [
    ...minions.map(({ name, reason }) => ({
      name,
      label: name,
      description: name === chosen ? 'chosen' : reason,
    })),
    { label: 'Automatic', description: 'for each file, the first minion that gets it' },
  ];
  const picked = await window.showQuickPick(items, { placeHolder: 'The minion whose values are shown' });
  if (picked) await client.chooseMinion(picked.name);
}
