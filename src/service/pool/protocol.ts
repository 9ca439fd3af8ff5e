/**
 * What passes between the server and a render process: a `Setup`, then orders, each answered by a `Result`.
 *
 * A frame is two lengths, a head and a body. A single render and its reply have their fields in the head as JSON
 * and their bytes as the body, which spares the usual request two structured clones. All else is a clone in the body.
 */
import { deserialize, serialize } from 'node:v8';
import { Fault, type FaultCode } from '../../python/fault.js';
import type { Input, Output, TaskName } from '../tasks.js';

/** The render process's descriptor for frames in both directions. */
export const CHANNEL = 3;

/** The watchdog ends its process with a signal that says why. V8 aborts when its heap is full. */
export const OUT_OF_TIME = 'SIGALRM';
export const OUT_OF_MEMORY = 'SIGUSR2';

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
      return { code: error.code, detail: error.message, suggestions: error.suggestions };
    return { bug: error as Error };
  }
}

export function unwrap<T>(result: Result<T>): T {
  if ('output' in result) return result.output;
  throw 'bug' in result
    ? result.bug
    : new Fault(result.code, result.detail, { suggestions: result.suggestions });
}

const LENGTHS = 8;

/** The length of the frame that begins with `start`, or else at least the length that would tell. */
export function frameLength(start: Buffer): number {
  return start.length < LENGTHS ? LENGTHS : LENGTHS + start.readUInt32LE(0) + start.readUInt32LE(4);
}

/** A frame in two parts, so that a large body is not copied. */
export type Frame = [start: Buffer, body: Uint8Array];

function frameOf(head: string, body: Uint8Array): Frame {
  const headLength = Buffer.byteLength(head);
  const start = Buffer.allocUnsafe(LENGTHS + headLength);
  start.writeUInt32LE(headLength, 0);
  start.writeUInt32LE(body.length, 4);
  start.write(head, LENGTHS);
  return [start, body];
}

function partsOf(frame: Buffer): { head: string; body: Buffer } {
  const end = LENGTHS + frame.readUInt32LE(0);
  return { head: frame.toString('utf8', LENGTHS, end), body: frame.subarray(end) };
}

export function writeClone(value: unknown): Frame {
  return frameOf('', serialize(value));
}

export function readClone<T>(frame: Buffer): T {
  return deserialize(partsOf(frame).body);
}

export function writeOrder(order: Order): Frame {
  if (order.name !== 'render') return writeClone(order);
  const { call, ref, chosen } = order.input as Input<'render'>;
  const { route, form, syntax, mayReadPillar, bytes } = call;
  return frameOf(JSON.stringify([route, form, syntax, mayReadPillar, ref, chosen]), bytes);
}

export function readOrder(frame: Buffer): Order {
  const { head, body: bytes } = partsOf(frame);
  if (head === '') return deserialize(bytes);
  const [route, form, syntax, mayReadPillar, ref, chosen] = JSON.parse(head);
  const input: Input<'render'> = { call: { route, form, syntax, mayReadPillar, bytes }, ref, chosen };
  return { name: 'render', input };
}

export function writeResult({ name }: Order, result: Result<unknown>): Frame {
  const output = name === 'render' && 'output' in result ? (result.output as Output<'render'>) : undefined;
  if (!output || !('status' in output)) return writeClone(result);
  return frameOf(JSON.stringify([output.status, output.type, output.code, output.reuse]), output.bytes);
}

export function readResult(frame: Buffer): Result<unknown> {
  const { head, body: bytes } = partsOf(frame);
  if (head === '') return deserialize(bytes);
  const [status, type, code, reuse] = JSON.parse(head);
  const output: Output<'render'> = { status, type, bytes, code: code ?? undefined, reuse };
  return { output };
}
