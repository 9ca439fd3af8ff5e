import type { CaseSource } from '../sources.js';

export const testFiles: CaseSource = {
  find: async () => [],
};
