import type { Session } from '../session/session.js';
import type { Job } from './jobs.js';
import type { Text } from './loading/load.js';

/** A template language. To add one, write a file like jinja.ts and list it in index.ts. */
export interface Engine {
  /** As a request's `renderer` names it. */
  readonly name: string;
  /** The endings of the file templates that it renders when no `renderer` is given. */
  readonly extensions: readonly string[];
  /** Fails with a Fault that has its place. */
  render(session: Session, job: Job): Text;
}
