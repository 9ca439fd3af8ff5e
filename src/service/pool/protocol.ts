/**
 * What passes between the server and a render process: an `Opening`, then orders, each answered by a `Result`.
 *
 * A single render and its reply have their fields in a frame's head, as JSON, and their bytes as its body. That
 * spares the usual request two structured clones. The lines of a batch have their pieces as the body. All else is
 * a clone in the body.
 */

import { deserialize, serialize } from 'node:v8';
import { Fault, type FaultCode } from '../../base/fault.js';
import { say } from '../../base/message.js';
import type { SnapshotRef } from '../../roots/manifest.js';
import type { Call, Rendered } from '../render-task.js';
import type { Setup } from '../setup.js';
import type { Input, Output, TaskName } from '../tasks.js';
import type { Frame } from './channel.js';
import { cut, type Pieces, whole } from './pieces.js';

/** The render process's descriptor of its channel. */
export const CHANNEL = 3;

/** Names every field of `T`, so that a new one cannot be left out of a frame unnoticed. */
type Whole<T> = T & Record<keyof T, unknown>;

export interface Opening {
  readonly setup: Setup;
  /** Bytes that the process may hold. */
  readonly memory: number;
  /** See `PoolOptions`. */
  readonly isBrief: boolean;
}

/** One task, or with `items` a turn of bulk work. */
export interface Order {
  readonly name: TaskName;
  readonly input: unknown;
  readonly items?: readonly unknown[];
}

export type Result<T> =
  | { readonly output: T }
  | { readonly code: FaultCode; readonly detail: string; readonly suggestions: string[] }
  | { readonly bug: Error };

export function attempt<T>(work: () => T): Result<T> {
  try {
    return { output: work() };
  } catch (error) {
    if (error instanceof Fault)
      return { code: error.code, detail: error.message, suggestions: error.suggestions.map(String) };
    return { bug: error as Error };
  }
}

export function unwrap<T>(result: Result<T>): T {
  if ('output' in result) return result.output;
  throw 'bug' in result
    ? result.bug
    : new Fault(result.code, say`${result.detail}`, { suggestions: result.suggestions });
}

/** Each `write` makes a frame, and the `read` of the same name gives back what went into it. */
export function writeClone(value: unknown): Frame {
  return { head: '', body: [serialize(value)] };
}

export function readClone<T>({ body }: Frame): T {
  return deserialize(whole(body));
}

/** An order without what the process has from the input before. */
interface Shortened extends Order {
  /** All of that input, or these of its members. */
  readonly kept: 'all' | readonly string[];
}

type Members = Record<string, unknown>;

/** The turns of bulk work share one input, and a frozen member such as a View cannot have changed. */
function shortened(order: Order, before: unknown): Shortened {
  if (order.items && order.input === before) return { ...order, input: undefined, kept: 'all' };
  const members = Object.entries(order.input as Members);
  const isKept = ([name, value]: [string, unknown]): boolean =>
    value instanceof Object && Object.isFrozen(value) && value === (before as Members | undefined)?.[name];
  const input = Object.fromEntries(members.filter((member) => !isKept(member)));
  return { ...order, input, kept: members.filter(isKept).map(([name]) => name) };
}

function restored({ kept, ...order }: Shortened, before: unknown): Order {
  if (kept === 'all') return { ...order, input: before };
  for (const name of kept) (order.input as Members)[name] = (before as Members)[name];
  return order;
}

/** `before` is the input of the latest order to that process, other than a single render. */
export function writeOrder(order: Order, before?: unknown): Frame {
  if (order.name !== 'render') return writeClone(shortened(order, before));
  const { call, ref, chosen } = order.input as Input<'render'>;
  const { route, form, syntax, mayReadPillar, bytes } = call;
  return { head: JSON.stringify([route, form, syntax, mayReadPillar, ref, chosen]), body: [bytes] };
}

type Head = [
  Call['route'],
  Call['form'],
  Call['syntax'],
  mayReadPillar: boolean,
  SnapshotRef,
  chosen: boolean,
];

/** Most orders have the same head as the one before. */
let latest: { head: string; fields: Head } | undefined;

export function readOrder(frame: Frame, before?: unknown): Order {
  if (frame.head === '') return restored(readClone(frame), before);
  if (frame.head !== latest?.head) latest = { head: frame.head, fields: JSON.parse(frame.head) };
  const [route, form, syntax, mayReadPillar, ref, chosen] = latest.fields;
  const call: Whole<Call> = { route, form, syntax, mayReadPillar, bytes: whole(frame.body) };
  const input: Whole<Input<'render'>> = { call, ref, chosen };
  return { name: 'render', input };
}

export function writeResult({ name, items }: Order, result: Result<unknown>): Frame {
  if (name === 'renderMinion' && items && 'output' in result) return writeLines(result.output as Pieces[]);
  const output = name === 'render' && 'output' in result ? (result.output as Output<'render'>) : undefined;
  if (!output || !('status' in output)) return writeClone(result);
  return {
    head: JSON.stringify([output.status, output.type, output.code, output.reuse]),
    body: [output.bytes],
  };
}

export function readResult(frame: Frame): Result<unknown> {
  if (frame.head === '') return readClone(frame);
  const head = JSON.parse(frame.head);
  if (!Array.isArray(head)) return { output: readLines(head, frame.body) };
  const [status, type, code, reuse] = head;
  const output: Whole<Rendered> = { status, type, bytes: whole(frame.body), code: code ?? undefined, reuse };
  return { output };
}

interface Lines {
  /** Of the body's pieces. */
  readonly lengths: number[];
  /** For each line, the numbers of its pieces. */
  readonly lines: number[][];
}

/** Most of a fleet's bytes are pieces that many lines share, and each of those is sent once. */
function writeLines(lines: readonly Pieces[]): Frame {
  const numbers = new Map<Uint8Array, number>();
  const numberOf = (piece: Uint8Array): number =>
    numbers.get(piece) ?? numbers.set(piece, numbers.size).size - 1;
  const numbered = lines.map((line) => line.map(numberOf));
  const body = [...numbers.keys()];
  const head: Lines = { lengths: body.map(({ length }) => length), lines: numbered };
  return { head: JSON.stringify(head), body };
}

function readLines({ lengths, lines }: Lines, body: Pieces): Pieces[] {
  const pieces = cut(body, lengths);
  return lines.map((line) => line.flatMap((number) => pieces[number]));
}
