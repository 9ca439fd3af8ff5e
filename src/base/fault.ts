/**
 * What every layer needs. fault.ts has the one error type, message.ts its words, limits.ts the budget of a render,
 * origin.ts the record of what set a value, and near.ts the suggestions for a mistyped name.
 */
import { type Message, type Suggestion, say } from './message.js';

/** These say that a request could not be taken up, as opposed to a tree that does not render. */
export type RefusalCode =
  | 'bad_request'
  | 'too_large'
  | 'unsupported_media_type'
  | 'unauthorized'
  | 'forbidden'
  | 'not_found'
  | 'overloaded';

export type FaultCode =
  | RefusalCode
  | 'syntax'
  | 'undefined'
  | 'template_not_found'
  | 'runtime'
  | 'yaml'
  | 'state'
  | 'needs_answer'
  | 'unsupported'
  | 'limit';

/**
 * A span of a template, or only its start. Lines and columns count from 1. A column counts UTF-16 units,
 * as editors and SARIF do, and a byte order mark is not counted.
 */
export interface Place {
  readonly file: string;
  readonly line: number;
  readonly column?: number;
  readonly endLine?: number;
  /** Just past the last character. */
  readonly endColumn?: number;
  /** Whether the span spells out the thing itself, as opposed to code that computed it. Only then can a fix replace it. */
  readonly literal?: boolean;
  /** The file's text, for the excerpt. Left out where it is secret, as in the pillar roots. */
  readonly source?: string;
  /** The text of such a file. Only masking reads it, to find what a message has taken from it. */
  readonly secretSource?: string;
  /** Absent for a file of the states. */
  readonly inPillar?: boolean;
}

type More = Partial<
  Pick<Fault, 'exception' | 'offset' | 'end' | 'place' | 'suggestions' | 'errors' | 'members'>
>;

/** The workbench checks this file with a browser's types, which lack this setting. */
const V8Error: ErrorConstructor & { stackTraceLimit?: number } = Error;

/** The one error type. Low layers say what went wrong, and the renderer adds where. */
export class Fault extends Error {
  /** What went wrong. Change it with `reword`. */
  readonly detail: Message;
  /** The text of `detail`, with nothing masked. */
  declare readonly message: string;
  /** The Python exception that this stands for, where callers catch by class. */
  exception?: string;
  /** Where a parser stopped, in UTF-16 units of the text that it was given. */
  offset?: number;
  /** Where the faulty text ends, if that is not with the token at `offset`. */
  end?: number;
  place?: Place;
  /** The imports, includes and macro calls that led to `place`, outermost first. */
  chain: Place[] = [];
  /** Names close to the one that was missing. */
  suggestions: Suggestion[] = [];
  /** Every failure of an operation that goes on after the first, that one included. */
  errors: Fault[] = [];
  /** Further members of the problem reply, such as `needs`. They are results, and are not masked. */
  members: Record<string, unknown> = {};

  constructor(code: FaultCode, detail: Message, more?: More);
  /** Most refusals arise outside a render, where nothing is masked. Inside one, all of a plain text can be. */
  constructor(code: RefusalCode, detail: Message | string, more?: More);
  constructor(
    readonly code: FaultCode,
    detail: Message | string,
    more: More = {},
  ) {
    // Nobody reads a Fault's stack. Taking it is slow, and would keep the whole request alive for as long as the Fault is kept.
    const [message, frames] = [detail.toString(), V8Error.stackTraceLimit];
    V8Error.stackTraceLimit = 0;
    super(message);
    V8Error.stackTraceLimit = frames;
    this.detail = typeof detail === 'string' ? say`${detail}` : detail;
    Object.assign(this, more);
  }

  reword(detail: Message): void {
    Object.assign(this, { detail, message: detail.toString() });
  }
}

/** `error`, or a `limit` Fault if it is V8's refusal of a string, list or stack of that size. */
export function limitIfOverflow(error: unknown): unknown {
  return error instanceof RangeError ? new Fault('limit', say`a value is too large or too deep`) : error;
}

/** Something that Salt can do and that we refuse, since we could not give its exact result. */
export function unsupported(detail: Message): Fault {
  return new Fault('unsupported', detail);
}
