import type { Project } from '../project/project.js';
import { testProject } from '../project/test/test.js';
import { EXIT } from './exit.js';
import { choicesOf } from './inputs.js';
import type { TestOptions } from './options.js';
import { stdout } from './terminal.js';
import { reportLines } from './test-report.js';

export async function test(
  project: Project,
  paths: readonly string[],
  options: TestOptions,
): Promise<number> {
  const { filter, json } = options;
  const report = await testProject(project, { scope: choicesOf(options), paths, filter });
  if (json) stdout.data(`${JSON.stringify(report)}\n`);
  else stdout.lines(reportLines(report, options, stdout.colors));
  return report.summary.failed > 0 ? EXIT.failed : EXIT.ok;
}
