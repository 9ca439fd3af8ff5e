import { Fault } from './fault.js';
import { type Message, say, term } from './message.js';

export interface Limits {
  /** Loop rounds, calls and items walked in one request. */
  readonly steps: number;
  /** Milliseconds for one request. */
  readonly time: number;
  /** Characters in one string or output, and items in one list. */
  readonly output: number;
  /** Macro calls, imports and includes inside one another. */
  readonly recursion: number;
  /** Brackets or blocks inside one another, in a template, a YAML document or a request. */
  readonly nesting: number;
  /** Nodes that the aliases of one YAML document may expand to. */
  readonly aliases: number;
}

export const DEFAULT_LIMITS: Limits = {
  steps: 20_000_000,
  time: 10_000,
  output: 16 * 1024 * 1024,
  recursion: 200,
  nesting: 200,
  aliases: 1_000_000,
};

const STEPS_PER_CLOCK_READING = 4096;

let onStart: (() => void) | undefined;

// A render is synchronous, so one meter serves every layer without being passed through each call.
let meter = { limits: DEFAULT_LIMITS, steps: 0, nextCheck: Infinity, deadline: Infinity };

export function limits(): Limits {
  return meter.limits;
}

/** Runs `work` on a fresh budget. Outside it, sizes are checked but steps and time are not. */
export function withLimits<T>(given: Limits, work: () => T): T {
  const outer = meter;
  if (outer.deadline === Infinity) onStart?.();
  meter = { limits: given, steps: 0, nextCheck: 0, deadline: performance.now() + given.time };
  try {
    return work();
  } finally {
    meter = outer;
  }
}

/** Runs `work`, which waits for something that later renders will find done, without using up this one's time. */
export function offTheClock<T>(work: () => T): T {
  const start = performance.now();
  try {
    return work();
  } finally {
    meter.deadline += performance.now() - start;
  }
}

/** Milliseconds until the render is over its time. */
export function timeLeft(): number {
  return meter.deadline - performance.now();
}

/** Calls `listener` whenever a budget of time starts that lies in no other. */
export function whenRenderStarts(listener: () => void): void {
  onStart = listener;
}

/** Counts work. Fails with `limit` once the steps or the time are used up. */
export function spend(steps: number): void {
  meter.steps += steps;
  if (meter.steps >= meter.nextCheck) checkBudget();
}

function checkBudget(): void {
  if (meter.nextCheck === Infinity) return;
  if (meter.steps > meter.limits.steps) throw overLimit('steps', say`the render takes too many steps`);
  if (timeLeft() < 0) throw overLimit('time', say`the render takes too long`);
  meter.nextCheck = Math.min(meter.steps + STEPS_PER_CLOCK_READING, meter.limits.steps + 1);
}

export function stepsSpent(): number {
  return meter.steps;
}

/** Call before making a string or list of `size`. */
export function checkSize(size: number): void {
  if (size > meter.limits.output) throw overLimit('output', say`a value or the output grows too large`);
}

export function overLimit(name: keyof Limits, what: Message): Fault {
  return new Fault('limit', say`${what} (the limit "${term(name)}" is ${term(meter.limits[name])})`);
}
