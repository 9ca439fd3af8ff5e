/** The results as JUnit's XML, which CI systems show. */
import picocolors from 'picocolors';
import { groupBy } from '../base/groups.js';
import { titleOf } from '../project/test/case.js';
import type { TestReport, TestResult } from '../project/test/report.js';
import { summaryOf } from '../project/test/results.js';
import { visible } from '../service/wording.js';
import { failureLines } from './test-report.js';

const PLAIN = picocolors.createColors(false);

export function junitOf({ data }: TestReport): string {
  const suites = [...groupBy(data, ({ at }) => at.path)].flatMap(([path, results]) => [
    `  <testsuite${attributes({ name: path, ...countsOf(results) })}>`,
    ...results.map(caseOf),
    '  </testsuite>',
  ]);
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites${attributes({ name: 'saltern', ...countsOf(data) })}>`,
    ...suites,
    '</testsuites>\n',
  ].join('\n');
}

function countsOf(results: readonly TestResult[]): Record<string, number> {
  const { failed, skipped } = summaryOf(results);
  return { tests: results.length, failures: failed, errors: 0, skipped };
}

function caseOf(result: TestResult): string {
  const { at, status, failures, reason = '' } = result;
  const start = `    <testcase${attributes({ name: titleOf(result), classname: at.path, file: at.path, line: at.line })}`;
  if (status === 'pass') return `${start}/>`;
  if (status === 'skipped') return `${start}><skipped${attributes({ message: reason })}/></testcase>`;
  const [{ finding, detail }] = failures;
  const text = failures
    .flatMap((failure) => failureLines(failure, PLAIN))
    .map(escaped)
    .join('\n');
  return `${start}><failure${attributes({ message: finding?.detail ?? detail })}>${text}</failure></testcase>`;
}

function attributes(all: Record<string, string | number>): string {
  return Object.entries(all)
    .map(([name, value]) => ` ${name}="${escaped(String(value))}"`)
    .join('');
}

/** XML has no way to hold most control characters, or the last two of the basic plane. */
function escaped(line: string): string {
  return visible(line)
    .replace(/[\ufffe\uffff]/g, '\ufffd')
    .replace(/[&<>"]/g, (char) => `&#${char.charCodeAt(0)};`);
}
