import type { ServerCapabilities } from 'vscode-languageserver';
import type { Server } from './server.js';

/** One thing that the server can do, in a file of its own and listed in features.ts. It only translates. */
export interface Feature {
  readonly capabilities?: ServerCapabilities;
  /** By name, for `workspace/executeCommand`. */
  readonly commands?: Readonly<Record<string, (server: Server, args: unknown[]) => Promise<unknown>>>;
  /** Adds its handlers to `server.connection`. */
  register(server: Server): void;
}
