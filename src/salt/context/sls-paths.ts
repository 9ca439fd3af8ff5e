/** The path variables of an SLS. Nearly every file always has the same name, so they are seldom worked out again. */
import type { Dict } from '../../semantics/values/dict.js';
import { LONGEST_NAME, remembered } from '../files/remembered.js';
import { detached } from '../files/reuse/detached.js';
import { cachePath, type SlsPaths, slsVariables } from '../releases/path-variables.js';

interface Use {
  readonly rule: SlsPaths;
  readonly sls: string;
  readonly saltenv: string | undefined;
  readonly variables: Dict;
}

const usesOf = remembered((): { last?: Use } => ({}));

/** Callers must not change the result. A pillar file has no `saltenv`. */
export function pathVariablesOf(
  path: string,
  rule: SlsPaths,
  sls: string,
  saltenv: string | undefined,
): Dict {
  const uses = usesOf(path);
  const { last } = uses;
  if (last?.rule === rule && last.sls === sls && last.saltenv === saltenv) return last.variables;
  const tplpath = saltenv === undefined ? `/srv/pillar/${path}` : cachePath(saltenv, path);
  const variables = slsVariables(rule, sls, tplpath);
  if (Math.max(sls.length, tplpath.length) <= LONGEST_NAME)
    uses.last = { rule, sls: detached(sls), saltenv: detached(saltenv), variables: variables.copy(detached) };
  return variables;
}
