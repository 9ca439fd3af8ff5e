import { setFlagsFromString } from 'node:v8';

const EARLY_OPTIMIZATION = ['--interrupt-budget=1000', '--always-sparkplug', '--no-lazy-feedback-allocation'];
const LITTLE_INLINING = ['--max-inlined-bytecode-size=120', '--max-inlined-bytecode-size-cumulative=300'];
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
}
