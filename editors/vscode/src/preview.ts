/** The rendered file beside its source. It follows each edit and the choice of the minion. */
import { posix } from 'node:path';
import {
  CodeLens,
  type CodeLensProvider,
  EventEmitter,
  languages,
  Range,
  type TextDocument,
  type TextDocumentContentProvider,
  Uri,
  ViewColumn,
  window,
  workspace,
} from 'vscode';
import { COMMANDS, type Preview } from '../../../src/lsp/protocol.js';
import type { Clients } from './clients.js';

export const SCHEME = 'saltern-preview';

/** The file that a preview shows. Any other file stands for itself. */
export function sourceOf(uri: Uri): Uri {
  return uri.scheme === SCHEME ? Uri.parse(uri.query) : uri;
}

export async function showPreview(source: Uri): Promise<void> {
  const name = posix.basename(source.path).replace(/\.(jinja2?|j2|tmpl)$/, '');
  const uri = Uri.from({ scheme: SCHEME, path: `/rendered ${name}`, query: source.toString() });
  const document = await workspace.openTextDocument(uri);
  await window.showTextDocument(document, {
    viewColumn: ViewColumn.Beside,
    preserveFocus: true,
    preview: false,
  });
}

export class Previews implements TextDocumentContentProvider, CodeLensProvider {
  private readonly latest = new WeakMap<TextDocument, Preview>();
  private readonly stale = new EventEmitter<Uri>();
  private readonly staleLenses = new EventEmitter<void>();
  readonly onDidChange = this.stale.event;
  readonly onDidChangeCodeLenses = this.staleLenses.event;
  private readonly registered = [
    workspace.registerTextDocumentContentProvider(SCHEME, this),
    languages.registerCodeLensProvider({ scheme: SCHEME }, this),
  ];

  constructor(private readonly clients: Clients) {}

  refresh(): void {
    for (const { document } of window.visibleTextEditors)
      if (document.uri.scheme === SCHEME) this.stale.fire(document.uri);
  }

  /** While a render fails, the last text stays. */
  async provideTextDocumentContent(uri: Uri): Promise<string> {
    const source = sourceOf(uri);
    const preview = await this.clients.of(source)?.ask('saltern/preview', { uri: source.toString() });
    const shown = workspace.textDocuments.find((document) => document.uri.toString() === uri.toString());
    if (shown)
      this.latest.set(
        shown,
        preview ?? { minion: '', problem: 'the file is in no root, or the server is not running' },
      );
    this.staleLenses.fire();
    return preview?.text ?? shown?.getText() ?? '';
  }

  /** They stand above the text, which thus stays just as Salt would write it. */
  provideCodeLenses(document: TextDocument): CodeLens[] {
    const { minion, problem, text } = this.latest.get(document) ?? {};
    const top = new Range(0, 0, 0, 0);
    const warning = `$(warning) ${text === undefined ? 'Not rendered: ' : ''}${problem?.split('\n')[0]}`;
    return [
      ...(minion ? [new CodeLens(top, { title: `For ${minion}`, command: COMMANDS.chooseMinion })] : []),
      ...(problem
        ? [
            new CodeLens(top, {
              title: warning,
              tooltip: problem,
              command: 'workbench.actions.view.problems',
            }),
          ]
        : []),
    ];
  }

  dispose(): void {
    for (const one of this.registered) one.dispose();
  }
}
