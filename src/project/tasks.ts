import { SERVICE_TASKS, type Tasks } from '../service/tasks.js';
import { findLackedKeys } from './check/causes/lacked-keys.js';
import { listSlsFiles } from './check/lines/files.js';
import { forceFiles, judgeRequisites } from './check/lines/force.js';
import { readLines } from './check/lines/read.js';
import { listStates, planCheck } from './check/plan.js';
import { readCheck } from './check/question.js';
import { checkRun, tryEntryPoint } from './check/run.js';
import { findComments } from './editor/actions.js';
import { completeAt } from './editor/completion/index.js';
import { findOwnFindings } from './editor/fixes.js';
import { annotateFile, previewFile } from './editor/hints.js';
import { findHover, findOwnHover } from './editor/hover.js';
import { checkFile } from './editor/quick-check.js';
import { admitQuestion, readEditorRequest } from './editor/request.js';
import { INDEX_TASKS } from './index/tasks.js';
import { convertDiff, diffMinion, planDiff } from './preview/diff/tasks.js';
import { listEdits } from './preview/ledger.js';
import { planPreview } from './preview/plan.js';
import { convertUpgrade, planUpgrade, tryUpgrade } from './preview/upgrade/tasks.js';
import { listRoles, readRolesRequest } from './roles.js';
import { showMinion } from './show.js';
import { coverFiles } from './test/coverage/task.js';
import { listTargeted } from './test/files/targets.js';
import { runCases } from './test/run.js';
import { listTouched } from './test/touched.js';

/** A task that is listed here can be given to `run` and `runEach`, with its types. */
const PROJECT_TASKS = {
  readCheck,
  planCheck,
  listStates,
  tryEntryPoint,
  checkRun,
  listSlsFiles,
  forceFiles,
  judgeRequisites,
  readLines,
  findLackedKeys,
  planPreview,
  listEdits,
  planDiff,
  diffMinion,
  convertDiff,
  planUpgrade,
  tryUpgrade,
  convertUpgrade,
  showMinion,
  coverFiles,
  ...INDEX_TASKS,
  completeAt,
  checkFile,
  findComments,
  findHover,
  readEditorRequest,
  admitQuestion,
  findOwnHover,
  findOwnFindings,
  annotateFile,
  previewFile,
  listTargeted,
  readRolesRequest,
  listRoles,
  runCases,
  listTouched,
};

type ProjectTasks = typeof PROJECT_TASKS;

declare module '../service/tasks.js' {
  interface Tasks extends ProjectTasks {}
}

export const TASKS: Tasks = { ...SERVICE_TASKS, ...PROJECT_TASKS };
