/** The last steps for a file's own states, which depend on where the file stands in a highstate. */
import { str } from '../../semantics/operations/print.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import type { SlsName } from '../files/sls.js';
import { isInternal, listAt } from './high.js';

export interface Position {
  readonly name: SlsName;
  /** The SLS files that led to this one, the nearest first. */
  readonly includers: readonly string[];
  readonly autoOrder: boolean;
}

type Own = readonly [id: Value, body: Value][];

/** Numbers the states from `first` on, and notes their includers. Gives the next free number. */
export function finish(own: Own, position: Position, first: number): number {
  const next = own.reduce((order, [, body]) => number(body, position, order), first);
  noteIncluders(own, position);
  return next;
}

function noteIncluders(own: Own, { includers }: Position): void {
  for (const sls of includers) {
    for (const [id, body] of own) {
      if (body instanceof Dict && !isInternal(id)) listAt(body, '__sls_included_from__').push(sls);
    }
  }
}

/** Gives each state that has no `order` a number from `first` on, and gives the next free one. */
function number(body: Value, { autoOrder }: Position, first: number): number {
  let next = first;
  if (!autoOrder || !(body instanceof Dict)) return next;
  body.each((args, state) => {
    if (!Array.isArray(args) || str(state).startsWith('_')) return;
    if (args.some((arg) => arg instanceof Dict && arg.firstKey() === 'order')) return;
    args.push(Dict.single('order', next++));
  });
  return next;
}
