import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: { include: ['test/slow/*.test.ts'], fileParallelism: false, hookTimeout: 60_000 },
});
