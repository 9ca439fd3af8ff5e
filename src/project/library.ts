/** `saltern/project`: the check, the tests and the index of a folder, for programs. docs/api.md has an example. */
import { resolve } from 'node:path';
import type {
  ProjectCheckRequest,
  ProjectRefsRequest,
  ProjectUnusedRequest,
} from '../client/generated/types.js';
import { checkProject } from './check/check.js';
import type { CheckReport } from './check/report.js';
import { discoverConfig } from './discover/layout.js';
import type { RefsReport, UnusedReport } from './index/report.js';
import { refsInProject, unusedInProject } from './index/review.js';
import { checkMounts, notesOn, openFolder, RENDER_PROGRAM } from './open.js';
import { type Project as Asked, run } from './project.js';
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
export type { ArmCoverage, FileCoverage, Share, TestCoverage } from './test/coverage/report.js';
export type {
  ListedTest,
  TestFailure,
  TestReport,
  TestResult,
  TestSource,
  TestSpan,
  TestSummary,
} from './test/report.js';
export type { ProjectCheckRequest, ProjectRefsRequest, ProjectUnusedRequest, RefsReport, UnusedReport };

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
  /** As `--coverage`. */
  readonly coverage?: boolean;
  readonly signal?: AbortSignal;
}

export interface Project {
  /** Checks the files as they are now, with the request's unsaved texts laid over them. */
  check(request?: ProjectCheckRequest, options?: CheckOptions): Promise<CheckReport>;
  /** Runs the tests on the files as they are now. A malformed test file is a Fault. */
  test(options?: TestOptions): Promise<TestReport>;
  /** The declarations and uses of one subject, such as `pillar:app:port`. */
  refs(request: ProjectRefsRequest, options?: Pick<CheckOptions, 'signal'>): Promise<RefsReport>;
  /** The pillar keys, SLS files, sources and macros that nothing can use. */
  unused(request?: ProjectUnusedRequest, options?: Pick<CheckOptions, 'signal'>): Promise<UnusedReport>;
  /** Ends the render processes, which keep the program alive until then. */
  close(): Promise<void>;
}

/** This and `check` fail with a Fault if the config or the request is at fault. A mistake in a template is a finding. */
export async function openProject(path: string, options: ProjectOptions = {}): Promise<Project> {
  const folder = resolve(path);
  const [config, master] = [options.config, options.master].map((file) => file && resolve(folder, file));
  const found = discoverConfig({ config, master, bringsData: true }, folder, options.env ?? {});
  const opened = await openFolder(found, { folder, program: RENDER_PROGRAM });
  /** Reads the files again first. */
  async function ask<T extends { readonly notes: readonly string[] }>(
    signal: AbortSignal | undefined,
    answer: (project: Asked) => Promise<T>,
  ): Promise<T> {
    const notes = notesOn(found);
    await opened.roots.refresh();
    checkMounts(opened.roots, (note) => notes.push(note));
    const report = await answer({ ...opened, signal });
    return { ...report, notes: [...notes, ...report.notes] };
  }
  const bodyOf = (request: object) =>
    ({ bytes: Buffer.from(JSON.stringify(request)), syntax: 'json' }) as const;
  return {
    check: (request = {}, { since, signal } = {}) =>
      ask(signal, async (project) =>
        checkProject(project, { ...(await run(project, 'readCheck', bodyOf(request))), since }),
      ),
    test: ({ paths, filter, name, update, coverage, signal } = {}) =>
      ask(signal, (project) =>
        testProject(project, { paths, filter, name, update, coverage: coverage ? 'counts' : undefined }),
      ),
    refs: (request, { signal } = {}) =>
      ask(signal, async (project) => refsInProject(project, await run(project, 'readRefs', bodyOf(request)))),
    unused: (request = {}, { signal } = {}) =>
      ask(signal, async (project) =>
        unusedInProject(project, await run(project, 'readUnused', bodyOf(request))),
      ),
    close: opened.close,
  };
}

/** The tests in the text of a test file, with their lines. Fails with a Fault if it is malformed. */
export function listTests(text: string, path: string): ListedTest[] {
  return listTestsIn(text, path);
}
