/** The path variables of an SLS. Nearly every file always has the same name, so they are seldom worked out again. */
import type { Dict } from '../../semantics/values/dict.js';
import { LONGEST_NAME, remembered } from '../files/remembered.js';
import { detached } from '../files/reuse/detached.js';
import { type SlsPaths, slsVariables } from '../releases/path-variables.js';

interface Use {
  readonly rule: SlsPaths;
  readonly sls: string;
  readonly tplpath: string;
  readonly variables: Dict;
}

const usesOf = remembered((): { last?: Use } => ({}));

/** Callers must not change the result. `tplpath` is where the minion or the master has the file. */
export function pathVariablesOf(path: string, rule: SlsPaths, sls: string, tplpath: string): Dict {
  const uses = usesOf(path);
  const { last } = uses;
  if (last?.rule === rule && last.sls === sls && last.tplpath === tplpath) return last.variables;
  const variables = slsVariables(rule, sls, tplpath);
  if (Math.max(sls.length, tplpath.length) <= LONGEST_NAME)
    uses.last = { rule, sls: detached(sls), tplpath: detached(tplpath), variables: variables.copy(detached) };
  return variables;
}
