/**
 * Node 20's V8 optimizes a function only after thousands of calls, and most of ours run a few times in a request.
 * These make it start sooner. Later versions have a quick middle tier instead, and not all of these flags.
 */
export const EARLY_OPTIMIZATION: readonly string[] = process.versions.v8.startsWith('11.')
  ? ['--interrupt-budget=1000', '--always-sparkplug', '--no-lazy-feedback-allocation']
  : [];

export const RENDER_FLAGS: readonly string[] = EARLY_OPTIMIZATION;
