import type { Place } from '../../base/fault.js';
import type { RenderContext } from '../context/render-context.js';
import { detached } from '../files/reuse/detached.js';
import type { SourceFile, Tree } from '../files/site.js';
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

/** By tree too, so that they never keep an old revision's files alive. */
const revivals = new WeakMap<Tree, WeakMap<readonly KeptVisit[], readonly Visit[]>>();

/** A stretch is kept only for the very same trees, so all minions share what this gives. */
export function revived(context: RenderContext, kept: readonly KeptVisit[]): readonly Visit[] {
  const tree = kept.length > 0 ? context.tree(kept[0].saltenv) : undefined;
  if (!tree) return withFiles(context, kept);
  const byKept = revivals.get(tree) ?? new WeakMap();
  const visits = byKept.get(kept) ?? withFiles(context, kept);
  revivals.set(tree, byKept.set(kept, visits));
  return visits;
}

function withFiles(context: RenderContext, kept: readonly KeptVisit[]): Visit[] {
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
