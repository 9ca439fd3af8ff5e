import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/editors/*.editor.ts'],
    // An editor is heavy, and each test is a whole sitting.
    fileParallelism: false,
    testTimeout: 900_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 180_000, interval: 250 } },
  },
});
