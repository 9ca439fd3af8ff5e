/** `saltern/project`: the check and the tests of a folder, for programs. docs/api.md has an example. */
import { resolve } from 'node:path';
import type { ProjectCheckRequest } from '../client/generated/types.js';
import { checkProject } from './check/check.js';
import type { CheckReport } from './check/report.js';
import { discoverConfig } from './discover/layout.js';
import { checkMounts, notesOn, openFolder, RENDER_PROGRAM } from './open.js';
import { run } from './project.js';
import { listTests as listTestsIn } from './test/files/parse.js';
import type { ListedTest, TestReport } from './test/report.js';
import { testProject } from './test/test.js';

export { Fault } from '../base/fault.js';
export type {
  Cause,
  CheckReport,
  CheckSummary,
  CoveredArm,
  CoveredFile,
  FleetFinding,
  LineCounts,
  ProjectCoverage,
  Warning,
} from './check/report.js';
export type {
  ListedTest,
  TestFailure,
  TestReport,
  TestResult,
  TestSource,
  TestSpan,
  TestSummary,
} from './test/report.js';
export type { ProjectCheckRequest };

export interface ProjectOptions {
  /** As `--config`, from the folder. Absent: the roots are found as the command finds them. */
  readonly config?: string;
  /** As `--master`, from the folder. */
  readonly master?: string;
  /** Variables such as `SALTERN_WORKERS`. Those of this process count only if they are given here. */
  readonly env?: Readonly<Record<string, string | undefined>>;
}

export interface CheckOptions {
  /** A git revision, whose own findings are left out. */
  readonly since?: string;
  readonly signal?: AbortSignal;
}

export interface TestOptions {
  /** Test files and folders, from the project's folder. Absent: all that are found. */
  readonly paths?: readonly string[];
  /** As `--filter`. */
  readonly filter?: string;
  /** Only the tests of just this name. */
  readonly name?: string;
  /** As `--update`. */
  readonly update?: boolean;
  readonly signal?: AbortSignal;
}

export interface Project {
  /** Checks the files as they are now, with the request's unsaved texts laid over them. */
  check(request?: ProjectCheckRequest, options?: CheckOptions): Promise<CheckReport>;
  /** Runs the tests on the files as they are now. A malformed test file is a Fault. */
  test(options?: TestOptions): Promise<TestReport>;
  /** Ends the render processes, which keep the program alive until then. */
  close(): Promise<void>;
}

/** This and `check` fail with a Fault if the config or the request is at fault. A mistake in a template is a finding. */
export async function openProject(path: string, options: ProjectOptions = {}): Promise<Project> {
  const folder = resolve(path);
  const [config, master] = [options.config, options.master].map((file) => file && resolve(folder, file));
  const found = discoverConfig({ config, master, bringsData: true }, folder, options.env ?? {});
  const opened = await openFolder(found, { folder, program: RENDER_PROGRAM });
  return {
    async check(request = {}, { since, signal } = {}) {
      const project = { ...opened, signal };
      const notes = notesOn(found);
      const body = { bytes: Buffer.from(JSON.stringify(request)), syntax: 'json' } as const;
      const [question] = await Promise.all([run(project, 'readCheck', body), opened.roots.refresh()]);
      checkMounts(opened.roots, (note) => notes.push(note));
      const report = await checkProject(project, { ...question, since });
      return { ...report, notes: [...notes, ...report.notes] };
    },
    async test({ paths, filter, name, update, signal } = {}) {
      const notes = notesOn(found);
      await opened.roots.refresh();
      checkMounts(opened.roots, (note) => notes.push(note));
      const report = await testProject({ ...opened, signal }, { paths, filter, name, update });
      return { ...report, notes: [...notes, ...report.notes] };
    },
    close: opened.close,
  };
}

/** The tests in the text of a test file, with their lines. Fails with a Fault if it is malformed. */
export function listTests(text: string, path: string): ListedTest[] {
  return listTestsIn(text, path);
}
