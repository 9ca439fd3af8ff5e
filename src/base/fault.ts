/**
 * What every layer needs. fault.ts has the one error type, limits.ts the budget of a render, origin.ts the
 * record of what set a value, and near.ts the suggestions for a mistyped name.
 */
export type FaultCode =
  | 'bad_request'
  | 'too_large'
  | 'unsupported_media_type'
  | 'unauthorized'
  | 'forbidden'
  | 'not_found'
  | 'syntax'
  | 'undefined'
  | 'template_not_found'
  | 'runtime'
  | 'yaml'
  | 'state'
  | 'needs_answer'
  | 'unsupported'
  | 'limit'
  | 'overloaded';

/** A position in a template. Lines and columns count from 1. */
export interface Place {
  readonly file: string;
  readonly line: number;
  readonly column?: number;
  /** The file's text, for the excerpt. Left out where it is secret, as in the pillar roots. */
  readonly source?: string;
  /** The text of such a file. Only masking reads it, to find what a message has taken from it. */
  readonly secretSource?: string;
  /** Absent for a file of the states. */
  readonly inPillar?: boolean;
}

/** The one error type. Low layers say what went wrong, and the renderer adds where. */
export class Fault extends Error {
  /** The Python exception that this stands for, where callers catch by class. */
  exception?: string;
  /** Where a parser stopped, in UTF-16 units of the text that it was given. */
  offset?: number;
  place?: Place;
  /** The imports, includes and macro calls that led to `place`, outermost first. */
  chain: Place[] = [];
  /** Names close to the one that was missing. */
  suggestions: string[] = [];
  /** Every failure of an operation that goes on after the first, that one included. */
  errors: Fault[] = [];
  /** Further members of the problem reply, such as `needs`. They are results, and are not masked. */
  members: Record<string, unknown> = {};

  constructor(
    readonly code: FaultCode,
    detail: string,
    more: Partial<Pick<Fault, 'exception' | 'offset' | 'place' | 'suggestions' | 'errors' | 'members'>> = {},
  ) {
    super(detail);
    Object.assign(this, more);
  }
}

/** `error`, or a `limit` Fault if it is V8's refusal of a string, list or stack of that size. */
export function limitIfOverflow(error: unknown): unknown {
  return error instanceof RangeError ? new Fault('limit', 'a value is too large or too deep') : error;
}

/** Something that Salt can do and that we refuse, since we could not give its exact result. */
export function unsupported(detail: string): Fault {
  return new Fault('unsupported', detail);
}

/** Marks a name in a message as ours although it stands in quotes, so that masking leaves it alone. The build looks for this call. */
export function ours(name: string): string {
  return name;
}
