/** What the features share: the connection, the open documents, and the way from a request to a question. */
import { EventEmitter } from 'node:events';
import type * as lsp from 'vscode-languageserver';
import { MessageType, TextDocuments } from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { Fault } from '../base/fault.js';
import { BOM } from '../base/lines.js';
import type { CheckSummary } from '../project/check/report.js';
import type { Checking } from '../project/editor/checking.js';
import type { Desk, Sitting } from '../project/editor/desk.js';
import { Edit } from '../project/editor/problems.js';
import type {
  FileQuestion,
  Position,
  PositionQuestion,
  ProjectQuestion,
  Range,
  RootFile,
  Span,
} from '../project/editor/question.js';
import type { Project } from '../project/project.js';
import type { TestReport } from '../project/test/report.js';
import type { Scope } from '../project/view.js';
import { fromPosition, pathOfUri, toRange, uriOfPath } from './positions.js';
import type { Notifications, Requests, Settings } from './protocol.js';

type Answer<Q, T> = (project: Project, question: Q) => Promise<T>;
type Token = lsp.CancellationToken | undefined;

interface Events {
  /** An open file's text has changed. */
  edited: [path: string, edit: Edit];
  /** The problems of a file may have changed. */
  found: [path: string];
  /** A whole check has ended, and nothing has changed since it began. */
  settled: [summary: CheckSummary];
  /** The chosen minion, the mask or another setting has changed. */
  preferred: [];
  /** The config has changed so that there is nothing to check. */
  emptied: [];
}

/** What the command brings. */
export interface Command {
  readonly scope: Scope;
  /** As `saltern test` prints it. */
  wordTests(report: TestReport): string;
}

export class Server {
  readonly documents = new TextDocuments(TextDocument);
  readonly events = new EventEmitter<Events>();
  readonly sitting: Sitting;
  settings: Settings = {};
  client: lsp.ClientCapabilities = {};
  /** Gives nothing while the folder cannot be opened. */
  opening: Promise<Desk | undefined> = Promise.resolve(undefined);
  desk: Desk | undefined;
  checking: Checking | undefined;
  /** When the latest key came, by `performance.now()`. */
  typedAt = -Infinity;
  private readonly texts = new Map<string, string>();
  /** Clients escape a path in different ways, and know a document only by their own spelling. */
  private readonly uris = new Map<string, string>();

  constructor(
    readonly connection: lsp.Connection,
    readonly command: Command,
  ) {
    this.sitting = { scope: command.scope, texts: this.texts, mask: 'secrets' };
    this.documents.onDidChangeContent(({ document }) => this.setText(document.uri, document.getText()));
    this.documents.onDidClose(({ document }) => this.forget(document.uri));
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
      return file ? answer(project, await desk.questionAbout(file)) : null;
    });
  }

  askAt<T>(
    { textDocument: { uri }, position }: lsp.TextDocumentPositionParams,
    token: Token,
    answer: Answer<PositionQuestion, T>,
  ): Promise<T | null> {
    const { line, column } = fromPosition(position);
    const own = { line, column: Math.max(column - this.markIn(uri, line), 1) };
    return this.askFile(uri, token, (project, question) => answer(project, { ...question, position: own }));
  }

  /** `project` with the processes for work on the whole fleet, so that a hover need not wait for it. */
  forFleet(project: Project): Project {
    return { ...project, runner: this.desk?.background.runner ?? project.runner };
  }

  fileOf(uri: string): RootFile | undefined {
    const path = pathOfUri(uri);
    return path === undefined ? undefined : this.desk?.places.fileAt(path);
  }

  /** Nothing for a file from git. */
  uriOf(file: RootFile): string | undefined {
    const path = this.desk?.pathOf(file);
    return path && this.uriAt(path);
  }

  uriAt(path: string): string {
    return this.uris.get(path) ?? uriOfPath(path);
  }

  rangeIn(uri: string, { start, end }: Range): lsp.Range {
    const own = ({ line, column }: Position): Position => ({ line, column: column + this.markIn(uri, line) });
    return toRange({ start: own(start), end: own(end) });
  }

  locationOf(span: Span): lsp.Location | undefined {
    const uri = this.uriOf(span);
    return uri === undefined ? undefined : { uri, range: this.rangeIn(uri, span) };
  }

  onRequest<M extends keyof Requests>(
    method: M,
    handler: (params: Requests[M][0], token: lsp.CancellationToken) => Promise<Requests[M][1]>,
  ): void {
    this.connection.onRequest<unknown, unknown>(method, handler);
  }

  notify<M extends keyof Notifications>(method: M, params: Notifications[M]): void {
    this.inBackground(this.connection.sendNotification(method, params));
  }

  /** A message for the user, who need not answer it. */
  show(type: 'Error' | 'Warning' | 'Info', message: string): void {
    this.inBackground(
      this.connection.sendNotification('window/showMessage', { type: MessageType[type], message }),
    );
  }

  /** Nobody waits for `work`, so a failure goes to the client's log. */
  inBackground(work: Promise<unknown>): void {
    work.catch((error) => this.connection.console.error(String(error?.stack ?? error)));
  }

  /** 1 on the first line of a document that was sent with its byte order mark, which our columns leave out. */
  private markIn(uri: string, line: number): number {
    return line === 1 && this.documents.get(uri)?.getText().startsWith(BOM) ? 1 : 0;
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
      if (!(error instanceof Fault)) throw error;
      // What is wrong with the files shows among the diagnostics. A change of the config ends the desk's processes.
      return desk === (await this.opening) ? null : this.using(token, work);
    } finally {
      listener?.dispose();
    }
  }

  private setText(uri: string, text: string): void {
    const path = pathOfUri(uri);
    if (path === undefined) return;
    const before = this.texts.get(path);
    this.texts.set(path, text);
    this.uris.set(path, uri);
    const edit = before === undefined ? undefined : new Edit(before, text);
    if (edit) {
      this.typedAt = performance.now();
      this.events.emit('edited', path, edit);
    }
    this.checking?.typed(path, edit);
  }

  private forget(uri: string): void {
    const path = pathOfUri(uri);
    if (path === undefined) return;
    const wasUnsaved = this.desk?.unsavedText(path) !== undefined;
    this.texts.delete(path);
    if (wasUnsaved) this.checking?.changed();
    this.events.emit('found', path);
  }
}
