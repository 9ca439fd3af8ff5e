import { setFlagsFromString } from 'node:v8';

const EARLY_OPTIMIZATION = ['--interrupt-budget=1000', '--always-sparkplug', '--no-lazy-feedback-allocation'];
/** Not `--max-inlined-bytecode-size`: V8 aborts if that changes while it is optimizing a function. */
const LITTLE_INLINING = ['--max-inlined-bytecode-size-cumulative=300'];
const ONLY_SMALL_FUNCTIONS = [
  '--max-optimized-bytecode-size=4000',
  '--max-inlined-bytecode-size-cumulative=600',
];
const IS_NODE_20 = process.versions.v8.startsWith('11.');

/**
 * Node 20's V8 optimizes a function only after thousands of calls, and most of ours run a few times in a request.
 * This makes it start sooner. Later versions have a quick middle tier instead, and not all of these flags.
 * Call it once the process has started, so that no time goes into optimizing what runs once.
 */
export function optimizeEarly(): void {
  if (IS_NODE_20) for (const flag of EARLY_OPTIMIZATION) setFlagsFromString(flag);
}

/**
 * Optimizing large templates would take most of the compiler's time, although theirs goes into the functions that
 * they call. A long loop in such a template takes about 1.5 times as long for it.
 */
export function leaveLargeTemplates(): void {
  if (IS_NODE_20) for (const flag of ONLY_SMALL_FUNCTIONS) setFlagsFromString(flag);
}

let inlinesLittle = false;

/**
 * A fleet makes hundreds of functions hot at once. With V8's usual inlining, optimizing them keeps a core busy for
 * seconds, and takes it from the fleet. The code is about 3 percent slower this way, so single requests do not call it.
 */
export function optimizeCheaply(): void {
  if (inlinesLittle || !IS_NODE_20) return;
  inlinesLittle = true;
  for (const flag of LITTLE_INLINING) setFlagsFromString(flag);
}

/**
 * Data files that are kept for good and a request's own values are made by the same lines of code. Having seen the
 * first survive, V8 would put the second straight into its old generation, where they make every collection slow.
 */
export function allocateYoung(): void {
  setFlagsFromString('--no-allocation-site-pretenuring');
  // So little survives a render that waking other threads to move it would cost more than it saves.
  if (IS_NODE_20) setFlagsFromString('--no-parallel-scavenge');
}

/** By how much the server's heap may grow before it is collected, in percent. */
const GROWTH = { usual: 30, whileStreaming: 100 };

let streams = 0;

/** By default V8 lets the heap grow to four times its live size, which in the server is mostly evicted replies. */
export function keepHeapSmall(): void {
  setFlagsFromString(`--heap-growing-percent=${streams > 0 ? GROWTH.whileStreaming : GROWTH.usual}`);
}

/** V8 counts the bytes that only pass through as growth too, and would collect again and again. Call the result at the end. */
export function allowForStream(): () => void {
  const count = (change: number): void => {
    streams += change;
    keepHeapSmall();
  };
  count(1);
  return () => count(-1);
}
