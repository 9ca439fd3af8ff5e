import type { Place } from '../../base/fault.js';
import type { RenderContext } from '../context/render-context.js';
import { detached } from '../files/reuse/detached.js';
import type { SourceFile } from '../files/site.js';
import { findSls, type SlsName } from '../files/sls.js';

/** An SLS that a highstate asked for. It has no file if it is missing, or `unknown`. */
export interface Visit extends SlsName {
  readonly file?: SourceFile;
  rendered: boolean;
  /** Where its render failed, which may be in a file that it imports. */
  failedAt?: Place;
  /** Why we cannot tell what it holds. The `sls` of a computed name is a glob. */
  readonly unknown?: 'computed' | 'elsewhere';
  /** The first that included it. Absent if the top file or the request names it. */
  readonly includer?: Visit;
}

/** A visit to a file that rendered, as the store holds it. */
export interface KeptVisit extends SlsName {
  /** Its place in the same list, or -1. */
  readonly includer: number;
}

export function keptVisits(visits: readonly Visit[]): KeptVisit[] {
  return visits.map(({ sls, saltenv, includer }) => ({
    sls: detached(sls),
    saltenv: detached(saltenv),
    includer: includer ? visits.indexOf(includer) : -1,
  }));
}

export function revived(context: RenderContext, kept: readonly KeptVisit[]): Visit[] {
  const visits: Visit[] = [];
  for (const { sls, saltenv, includer } of kept) {
    const tree = context.tree(saltenv);
    visits.push({
      sls,
      saltenv,
      file: tree && findSls(tree, sls),
      rendered: true,
      includer: visits[includer],
    });
  }
  return visits;
}
