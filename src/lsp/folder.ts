/** Keeps the server's folder open, and follows what happens to it on disk. */
import { DidChangeWatchedFilesNotification } from 'vscode-languageserver';
import { Fault } from '../base/fault.js';
import { didYouMean } from '../base/message.js';
import type { Flags } from '../config/load.js';
import { discoverConfig, type FoundConfig } from '../project/discover/layout.js';
import { Checking } from '../project/editor/checking.js';
import { Desk } from '../project/editor/desk.js';
import { isSameConfig, keepLooking, lookAgain, stampOf } from '../project/editor/disk.js';
import type { Server } from './server.js';

export interface Opening {
  readonly folder: string;
  readonly flags: Flags;
  /** Node's arguments for a render process. */
  readonly program: readonly string[];
}

/** Milliseconds between two looks at what the roots have found. */
const INTERVAL = 500;
/** Milliseconds in which the client's reports of changes are gathered. */
const GATHERING = 50;
const NEVER_READ = /\/(\.git|node_modules)\//;

export class Folder {
  private readonly timer = setInterval(() => this.poll(), INTERVAL);
  private gathering: NodeJS.Timeout | undefined;
  private stamp: string;
  private isWatched = false;
  private isOpening = false;
  private isClosed = false;
  /** The latest that was shown, until a check succeeds. */
  private problem: string | undefined;

  constructor(
    private readonly server: Server,
    private readonly opening: Opening,
  ) {
    this.stamp = stampOf(opening.folder, undefined);
    this.reconsider();
  }

  /** Asks the client to report changes, if it can. The roots then need not walk their folders while nobody types. */
  async watch(): Promise<void> {
    const { connection, client } = this.server;
    if (!client.workspace?.didChangeWatchedFiles?.dynamicRegistration) return;
    await connection.client.register(DidChangeWatchedFilesNotification.type, {
      watchers: [{ globPattern: '**/*' }],
    });
    this.isWatched = true;
  }

  /** The client says that these have changed. */
  touched(uris: readonly string[]): void {
    if (uris.every((uri) => NEVER_READ.test(uri))) return;
    this.gathering ??= setTimeout(() => {
      this.gathering = undefined;
      this.server.inBackground(this.look());
    }, GATHERING);
  }

  async close(): Promise<void> {
    this.isClosed = true;
    clearInterval(this.timer);
    clearTimeout(this.gathering);
    await this.server.opening;
    await this.leave();
  }

  private async look(): Promise<void> {
    const desk = await this.server.opening;
    if (!desk) return this.reconsider();
    await lookAgain(desk.project);
    this.poll();
  }

  private poll(): void {
    const { desk } = this.server;
    if (this.isOpening || this.isClosed) return;
    if (desk && !this.isWatched) this.server.inBackground(keepLooking(desk.project));
    const stamp = stampOf(this.opening.folder, desk?.project);
    if (stamp === this.stamp) return;
    this.stamp = stamp;
    this.reconsider();
  }

  /** Any change may move the roots, as a new top file does. */
  private reconsider(): void {
    const { server } = this;
    if (this.isOpening || this.isClosed) return;
    let config: FoundConfig | undefined;
    try {
      config = discoverConfig(this.opening.flags, this.opening.folder, process.env);
    } catch (error) {
      this.show(error);
    }
    if (config && server.desk && isSameConfig(config, server.desk.project.config)) {
      server.checking?.changed();
      return;
    }
    this.isOpening = true;
    server.opening = this.open(config).finally(() => {
      this.isOpening = false;
    });
  }

  private async open(config: FoundConfig | undefined): Promise<Desk | undefined> {
    const { server, opening } = this;
    const before = stampOf(opening.folder, undefined);
    await this.leave();
    try {
      server.desk = config && (await Desk.open(config, opening, server.sitting));
    } catch (error) {
      this.show(error);
    }
    const { desk } = server;
    // A config that was written meanwhile must count as a change.
    this.stamp = stampOf(opening.folder, undefined) === before ? stampOf(opening.folder, desk?.project) : '';
    if (!desk) server.events.emit('emptied');
    server.checking =
      desk &&
      new Checking(desk, {
        found: (path) => server.events.emit('found', path),
        settled: (summary) => {
          this.problem = undefined;
          server.events.emit('settled', summary);
        },
        noted: (note) => server.connection.console.info(note),
        failed: (error) => this.show(error),
      });
    return desk;
  }

  private async leave(): Promise<void> {
    const { server } = this;
    const { desk, checking } = server;
    server.desk = server.checking = undefined;
    checking?.close();
    await desk?.close();
  }

  private show(error: unknown): void {
    const { connection } = this.server;
    if (!(error instanceof Fault)) connection.console.error(String((error as Error).stack));
    const why = error instanceof Fault ? `${error.message}${didYouMean(error.suggestions)}` : String(error);
    const message = `saltern cannot check this folder: ${why}`;
    if (message === this.problem) return;
    this.problem = message;
    this.server.show('Error', message);
  }
}
