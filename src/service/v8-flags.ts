import { setFlagsFromString } from 'node:v8';

const EARLY_OPTIMIZATION = ['--interrupt-budget=1000', '--always-sparkplug', '--no-lazy-feedback-allocation'];
/** With so many functions to optimize, V8's usual inlining would keep a core busy for seconds, and gain little. */
const LITTLE_INLINING = ['--max-inlined-bytecode-size=120', '--max-inlined-bytecode-size-cumulative=300'];

/**
 * Node 20's V8 optimizes a function only after thousands of calls, and most of ours run a few times in a request.
 * This makes it start sooner. Later versions have a quick middle tier instead, and not all of these flags.
 * Call it once the process has started, so that no time goes into optimizing what runs once.
 */
export function optimizeEarly(): void {
  if (process.versions.v8.startsWith('11.'))
    for (const flag of [...EARLY_OPTIMIZATION, ...LITTLE_INLINING]) setFlagsFromString(flag);
}

/**
 * Data files that are kept for good and a request's own values are made by the same lines of code. Having seen the
 * first survive, V8 would put the second straight into its old generation, where they make every collection slow.
 */
export function allocateYoung(): void {
  setFlagsFromString('--no-allocation-site-pretenuring');
}
