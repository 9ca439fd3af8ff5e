/** Where cases come from. */
import type { Project } from '../project.js';
import type { View } from '../view.js';
import type { Case } from './case.js';
import { testFiles } from './files/source.js';
import { kitchenSuites } from './kitchen/source.js';
import type { Search } from './search.js';

export interface CaseSource {
  /**
   * The cases that `search` means, before any filter. A source passes over a path that is not of its kind, and tells
   * the project's `onNote` what it assumes. Fails with `bad_request` for a malformed file.
   */
  find(project: Project, view: View, search: Search): Promise<Case[]>;
}

export const CASE_SOURCES: readonly CaseSource[] = [testFiles, kitchenSuites];
