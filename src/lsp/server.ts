/** What the features share: the connection, the open documents, and the way from a request to a question. */
import type * as lsp from 'vscode-languageserver';
import { TextDocuments } from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { Fault } from '../base/fault.js';
import type { Desk, Preferences } from '../project/editor/desk.js';
import type {
  FileQuestion,
  PositionQuestion,
  ProjectQuestion,
  RootFile,
  Span,
} from '../project/editor/question.js';
import type { Project } from '../project/project.js';
import { fromPosition, pathOfUri, toRange, uriOfPath } from './positions.js';
import type { Notifications, Requests } from './protocol.js';

type Answer<Q, T> = (project: Project, question: Q) => Promise<T>;
type Token = lsp.CancellationToken | undefined;

export class Server {
  readonly documents = new TextDocuments(TextDocument);
  /** The open files' texts, by their paths. */
  readonly texts = new Map<string, string>();
  readonly preferences: Preferences = { mask: 'secrets' };
  client: lsp.ClientCapabilities = {};
  /** Gives nothing while the folder cannot be opened. */
  opening: Promise<Desk | undefined> = Promise.resolve(undefined);
  desk: Desk | undefined;

  constructor(readonly connection: lsp.Connection) {
    this.documents.onDidChangeContent(({ document }) => this.setText(document.uri, document.getText()));
    this.documents.onDidClose(({ document }) => this.setText(document.uri, undefined));
    this.documents.listen(connection);
  }

  /** Null if the folder is not open, if the request is cancelled, or if `answer` fails with a Fault. */
  askProject<T>(token: Token, answer: Answer<ProjectQuestion, T>): Promise<T | null> {
    return this.using(token, async (desk, project) => answer(project, await desk.question()));
  }

  /** As `askProject`, and null for a file outside the roots. */
  askFile<T>(uri: string, token: Token, answer: Answer<FileQuestion, T>): Promise<T | null> {
    return this.using(token, async (desk, project) => {
      const file = this.fileOf(uri);
      return file ? answer(project, { ...(await desk.question(file)), ...file }) : null;
    });
  }

  askAt<T>(
    { textDocument, position }: lsp.TextDocumentPositionParams,
    token: Token,
    answer: Answer<PositionQuestion, T>,
  ): Promise<T | null> {
    return this.askFile(textDocument.uri, token, (project, question) =>
      answer(project, { ...question, position: fromPosition(position) }),
    );
  }

  fileOf(uri: string): RootFile | undefined {
    const path = pathOfUri(uri);
    return path === undefined ? undefined : this.desk?.places.fileAt(path);
  }

  /** As the client spells it, if it is open. Nothing for a file from git. */
  uriOf(file: RootFile): string | undefined {
    const path = this.desk?.pathOf(file);
    return path && (this.documents.keys().find((uri) => pathOfUri(uri) === path) ?? uriOfPath(path));
  }

  locationOf(span: Span): lsp.Location | undefined {
    const uri = this.uriOf(span);
    return uri === undefined ? undefined : { uri, range: toRange(span) };
  }

  onRequest<M extends keyof Requests>(
    method: M,
    handler: (params: Requests[M][0], token: lsp.CancellationToken) => Promise<Requests[M][1]>,
  ): void {
    this.connection.onRequest<unknown, unknown>(method, handler);
  }

  notify<M extends keyof Notifications>(method: M, params: Notifications[M]): void {
    void this.connection.sendNotification(method, params);
  }

  private async using<T>(
    token: Token,
    work: (desk: Desk, project: Project) => Promise<T>,
  ): Promise<T | null> {
    const desk = await this.opening;
    if (!desk || token?.isCancellationRequested) return null;
    const abort = new AbortController();
    const listener = token?.onCancellationRequested(() => abort.abort());
    try {
      return await work(desk, { ...desk.project, signal: abort.signal });
    } catch (error) {
      // What is wrong with the files shows among the diagnostics.
      if (error instanceof Fault) return null;
      throw error;
    } finally {
      listener?.dispose();
    }
  }

  private setText(uri: string, text: string | undefined): void {
    const path = pathOfUri(uri);
    if (path === undefined) return;
    if (text === undefined) this.texts.delete(path);
    else this.texts.set(path, text);
    this.desk?.changed();
  }
}
