/** The parts of the index that run in a render process. */
import { findDefinition } from './definition.js';
import { listAlone, sightRun } from './fleet.js';
import { joinReferences } from './references.js';
import { compareRenamed } from './rename/compare.js';
import { planRename } from './rename/rename.js';
import { readRefs, readUnused } from './review.js';
import { spelledSubjectAt, subjectAt } from './subject.js';
import { findSymbols, listFileSymbols } from './symbols.js';
import { judgeUnused } from './unused/unused.js';

export const INDEX_TASKS = {
  readRefs,
  readUnused,
  listAlone,
  sightRun,
  subjectAt,
  spelledSubjectAt,
  findDefinition,
  joinReferences,
  listFileSymbols,
  findSymbols,
  judgeUnused,
  planRename,
  compareRenamed,
};
