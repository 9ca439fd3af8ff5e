/** V8's settings for the server and its render processes. Each is here because the server is measurably slower or larger without it. */
import { getHeapSpaceStatistics, getHeapStatistics, setFlagsFromString } from 'node:v8';

/** It lacks the quick middle tier that later versions of V8 have. Delete what hangs on this once Node 20 is dropped. */
const IS_NODE_20 = process.versions.v8.startsWith('11.');

/**
 * Node 20's V8 optimizes a function only after thousands of calls, and most of ours run a few times in a request.
 * This makes it start sooner. Call it once the process has started, so that no time goes into optimizing what runs once.
 */
export function optimizeEarly(): void {
  if (IS_NODE_20) setFlagsFromString('--interrupt-budget=1000');
}

/**
 * On Node 20, optimizing large templates would take most of the compiler's time, although theirs goes into the
 * functions that they call. A long loop in such a template takes about 1.5 times as long for it.
 */
export function leaveLargeTemplates(): void {
  if (!IS_NODE_20) return;
  setFlagsFromString('--max-optimized-bytecode-size=4000');
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=600');
}

/** Most of our functions run once or twice for each minion, so V8 would wait for hundreds of minions. It compiles sooner and less. */
const MIDDLE_TIER_ONLY = [
  '--no-turbofan',
  '--no-maglev-inlining',
  '--no-maglev-loop-peeling',
  '--invocation-count-for-maglev=100',
  '--minimum-invocations-after-ic-update=50',
];

/**
 * For a command's render process, which ends before most optimized code has paid for itself. V8's top tier takes more
 * processor time than the whole check of a formula, on threads that compete with it. So it is off where V8 has a middle tier.
 */
export function tuneForCommands(): void {
  const hasMiddleTier = Reflect.get(process.config.variables, 'v8_enable_maglev');
  const flags = hasMiddleTier ? MIDDLE_TIER_ONLY : ['--no-turbo-inlining'];
  for (const flag of flags) setFlagsFromString(flag);
  // At V8's usual pace, the garbage beside a full file cache would pass the memory limit.
  setFlagsFromString('--heap-growing-percent=50');
  leaveLargeTemplates();
  allocateYoung();
}

let servesFleets = false;

/**
 * For a render process, from its first fleet on. A fleet makes hundreds of functions hot at once. With V8's usual
 * inlining, optimizing them keeps a core busy for seconds. The code is a little slower this way, so single requests do not call it.
 */
export function tuneForFleets(): void {
  if (servesFleets) return;
  servesFleets = true;
  allowForFleet();
  // Never `--max-inlined-bytecode-size`: V8 aborts if that changes while it is optimizing a function.
  if (IS_NODE_20) setFlagsFromString('--max-inlined-bytecode-size-cumulative=300');
}

/**
 * Data files that are kept for good and a request's own values are made by the same lines of code. Having seen the
 * first survive, V8 would put the second straight into its old generation, where they make every collection slow.
 */
export function allocateYoung(): void {
  setFlagsFromString('--no-allocation-site-pretenuring');
  // So little survives a render that waking other threads to move it would cost more than it saves.
  setFlagsFromString('--no-parallel-scavenge');
}

let youngMayGrow = true;

/** Node takes a limit for V8's young generation only on its command line, but its growth can be stopped. */
export function letYoungGrow(mayGrow: boolean): void {
  if (mayGrow !== youngMayGrow) setFlagsFromString(`--semi-space-growth-factor=${mayGrow ? 2 : 1}`);
  youngMayGrow = mayGrow;
}

/** Bytes of the server's young generation. Left alone, Node 24 takes eight times as much, though hardly anything there survives. */
const MOST_YOUNG = 16 * 1024 * 1024;
/** Milliseconds. */
const WATCH_YOUNG_EVERY = 100;

/** For the server, once its modules have loaded. They all survive, and would make it grow past the limit in one go. */
export function growYoungToLimit(): void {
  letYoungGrow(true);
  const watch = setInterval(() => {
    const young = getHeapSpaceStatistics().find(({ space_name: name }) => name === 'new_space');
    if (young && young.space_size < MOST_YOUNG) return;
    letYoungGrow(false);
    clearInterval(watch);
  }, WATCH_YOUNG_EVERY).unref();
}

/** By how much a heap may grow before it is collected, in percent. */
const LEAST_GROWTH = 30;
/**
 * Bytes, roughly, by which a heap that serves a fleet may grow. A share of a small one would be used up every few hundred minions,
 * and twice this takes a server past 500 MB on Node 24.
 */
const ALLOWANCE = 24 * 1024 * 1024;
/** Milliseconds. */
const REVIEW_EVERY = 1000;

let growth = 0;
let fleets = 0;

/** Left alone, V8 lets a heap grow to four times its live size, which in the server is mostly evicted replies. */
export function keepHeapSmall(): void {
  const allowed = fleets > 0 ? 10 * Math.round((10 * ALLOWANCE) / getHeapStatistics().used_heap_size) : 0;
  const due = Math.max(LEAST_GROWTH, allowed);
  if (due !== growth) setFlagsFromString(`--heap-growing-percent=${due}`);
  growth = due;
}

/** V8 counts the bytes that only pass through as growth too, and would collect again and again. Call the result at the end. */
export function allowForFleet(): () => void {
  const count = (change: number): void => {
    fleets += change;
    keepHeapSmall();
  };
  count(1);
  const review = setInterval(keepHeapSmall, REVIEW_EVERY).unref();
  return () => {
    clearInterval(review);
    count(-1);
  };
}
