import { defineConfig } from 'vitest/config';

export default defineConfig({
  // Many tests start real processes, which a busy machine makes slow.
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/slow/**'],
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
