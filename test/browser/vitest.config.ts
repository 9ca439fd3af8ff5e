import { defineConfig } from 'vitest/config';

function project(name, files) {
  const patience = { testTimeout: 180_000, hookTimeout: 120_000, expect: { poll: { timeout: 45_000 } } };
  return {
    test: {
      name,
      include: [`test/browser/${files}.browser.ts`],
      env: { SALTERN_BROWSER: name },
      ...patience,
    },
  };
}

export default defineConfig({
  test: { projects: [project('chromium', '*'), project('firefox', '{editing,changes,graph}')] },
});
