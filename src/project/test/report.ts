/** What a run of the tests gives. It is plain data, and its JSON is that of `saltern test --json`. */
import type { Finding } from '../check/report.js';
import type { TestCoverage } from './coverage/report.js';

/** A stretch of a test file. Lines and columns count from 1, and the end is just past it. */
export interface TestSpan {
  /** From the project's folder. */
  path: string;
  line: number;
  column?: number;
  end_line?: number;
  end_column?: number;
}

/** A line of a template, a map or a pillar file. */
export interface TestSource {
  root: 'states' | 'pillar';
  /** Its path in the roots. */
  file: string;
  /** Its path from the project's folder, if it has one. */
  path?: string;
  line: number;
  column?: number;
  /** The line itself, unless it may be secret. */
  text?: string;
}

export interface TestFailure {
  /** The expectation that does not hold, or else the test. */
  at: TestSpan;
  detail: string;
  /** Texts to be compared line by line. Pillar that the test did not give is masked. */
  expected?: string;
  got?: string;
  /** What made the value. */
  source?: TestSource;
  /** The error of the check that the test did not expect. */
  finding?: Finding & { path?: string; excerpt?: string };
}

/** One test for one minion. */
export interface TestResult {
  name: string;
  /** Its platform or minion, and its release. */
  variant: string;
  at: TestSpan;
  status: 'pass' | 'fail' | 'skipped';
  failures: TestFailure[];
  /** Why it was skipped. A case that fails has one if a part of it could not be judged. */
  reason?: string;
  /** The functions that were called and had no answer. */
  unanswered?: string[];
}

export interface TestSummary {
  passed: number;
  failed: number;
  skipped: number;
}

export interface TestReport {
  /** In the order of the files, and of the tests in each. */
  data: TestResult[];
  summary: TestSummary;
  /** If it was asked for. */
  coverage?: TestCoverage;
  /** What was assumed, and what became of the snapshot files. */
  notes: string[];
  revision: string;
}

/** A test as its file has it. */
export interface ListedTest {
  name: string;
  at: TestSpan;
}
