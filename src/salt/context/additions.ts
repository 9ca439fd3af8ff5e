import { say, term } from '../../base/message.js';
import { tplrootOf } from '../releases/path-variables.js';
import type { RenderContext } from './render-context.js';
import type { Job } from './renderer.js';

const ADVICE: ReadonlyMap<string, string> = new Map([
  ['tplroot', "write {% set tplroot = tpldir.split('/')[0] %}, with as many parts as the formula is deep"],
  ['slsfile', 'write tplfile in the SLS, and hand it on to other files'],
  ['slsdir', 'write slspath in the SLS, and hand it on to other files'],
]);

/** The `default` profile's value for a variable that Salt does not set in `file`, which `job` has reached. */
export function additionOf(context: RenderContext, job: Job, file: string, name: string): string | undefined {
  if (!context.withAdditions || !/^(sls|tpl)/.test(name)) return undefined;
  if (name === 'tplroot') return job.tree.file(file) && tplrootOf(job.tree, file);
  return job.additions().get(name) as string | undefined;
}

export function warnOfAddition(context: RenderContext, job: Job, name: string): void {
  const sls = job.variables.get('sls');
  const advice =
    ADVICE.get(name) ??
    (typeof sls === 'string' && sls.endsWith('.')
      ? "include the folder by its name, not as '.'"
      : `pass it from the state, as in "- context: {${name}: {{ ${name} }}}"`);
  context.warn('not_in_salt', say`stock Salt does not give ${term(name)} this value here: ${term(advice)}`);
}
