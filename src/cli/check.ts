import { checkProject } from '../project/check/check.js';
import { fixProject } from '../project/check/fix.js';
import { misuse, type Project } from '../project/project.js';
import { scopeOf } from '../project/view.js';
import { report } from './check-report.js';
import { choicesOf, sharedFields } from './inputs.js';
import type { CheckOptions } from './options.js';

export async function check(
  project: Project,
  sls: readonly string[],
  options: CheckOptions,
): Promise<number> {
  const ignore = options.ignore?.map((rule) => {
    const [, code, path] = /^([^:]+)?(?::(.+))?$/s.exec(rule) ?? [];
    if (!code && !path) throw misuse('--ignore takes CODE, CODE:GLOB or :GLOB');
    return { code, path };
  });
  const { each, since } = options;
  const scope = scopeOf(sharedFields(options), choicesOf(options));
  return report(
    await (options.fix ? fixProject : checkProject)(project, { scope, sls, each, ignore, since }),
    options,
  );
}
