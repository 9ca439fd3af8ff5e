import { say } from '../../base/message.js';
import { toInt } from '../../semantics/operations/convert.js';
import { isIterable, toList } from '../../semantics/operations/iterate.js';
import { str } from '../../semantics/operations/print.js';
import { truthy } from '../../semantics/operations/truth.js';
import { Dict } from '../../semantics/values/dict.js';
import { isPyError } from '../../semantics/values/exceptions.js';
import type { Value } from '../../semantics/values/object.js';
import type { RenderContext } from '../context/render-context.js';
import { type Faults, itemPlace, placeOf, StateFault } from '../files/faults.js';
import type { Environments } from '../files/site.js';
import { findSls } from '../files/sls.js';
import { confirmTop, findTopFile, type Matches, renderTopFile, targetsOf, type Wanted } from '../top/file.js';

export interface PillarTop {
  readonly matches: Matches;
  /** `saltenv:sls` of the names under an `ignore_missing`, in any target, matched or not. */
  readonly optional: ReadonlySet<string>;
}

/** What the rendered top files give this minion. With a `pillarenv`, only that section counts. */
export function matchPillarTop(
  context: RenderContext,
  files: readonly Dict[],
  pillarenv: string | undefined,
): PillarTop {
  const sections = new Map<string, Dict>();
  const optional = new Set<string>();
  for (const file of files) {
    for (const key of file.keys()) {
      if (key === 'include') continue;
      const saltenv = str(key);
      const targets = targetsOf(file, key);
      if (targets.size > 0) sections.set(saltenv, (sections.get(saltenv) ?? new Dict()).update(targets));
      for (const target of targets.keys()) {
        const entries = entriesOf(targets, target);
        if (!entries.some((entry) => entry instanceof Dict && truthy(entry.get('ignore_missing') ?? null)))
          continue;
        for (const entry of entries) if (typeof entry === 'string') optional.add(`${saltenv}:${entry}`);
      }
    }
  }
  const matches: Matches = new Map();
  for (const [saltenv, targets] of sections) {
    if (!pillarenv || saltenv === pillarenv) matches.set(saltenv, matchSection(context, targets));
  }
  return { matches, optional };
}

/** An environment's top file, then those that it includes by name. */
export function renderTopFiles(
  context: RenderContext,
  roots: Environments,
  saltenv: string,
  faults: Faults,
): Dict[] {
  const tree = roots.tree(saltenv);
  const file = findTopFile(context, tree);
  if (!tree || !file) return [];
  const tops: Dict[] = [];
  try {
    const top = renderTopFile(context, saltenv, file, tree);
    tops.push(top);
    for (const name of new Set(top.has('include') ? entriesOf(top, 'include') : [])) {
      const included = findSls(tree, str(name));
      if (included) tops.push(renderTopFile(context, saltenv, included, tree));
    }
  } catch (error) {
    faults.add(error);
  }
  return tops;
}

function entriesOf(targets: Dict, target: Value): readonly Value[] {
  const entries = targets.get(target) ?? null;
  if (Array.isArray(entries)) return entries;
  if (isIterable(entries)) return toList(entries);
  throw new StateFault(say`'${str(target)}' in the pillar's top file needs a list`, placeOf(targets, target));
}

function matchSection(context: RenderContext, targets: Dict): Wanted[] {
  const wanted = new Map<string, Wanted>();
  const ordered = targets
    .keys()
    .map((target) => ({ target, entries: entriesOf(targets, target), place: placeOf(targets, target) }))
    .sort((a, b) => orderOf(a.entries) - orderOf(b.entries));
  for (const { target, entries, place } of ordered) {
    if (!confirmTop(context, target, entries, place)) continue;
    entries.forEach((sls, index) => {
      if (typeof sls !== 'string' || wanted.has(sls)) return;
      wanted.set(sls, { sls, place: itemPlace(entries, index) ?? place });
    });
  }
  return [...wanted.values()];
}

function orderOf(entries: readonly Value[]): number {
  const option = entries.findLast((entry) => entry instanceof Dict && entry.has('order'));
  if (!(option instanceof Dict)) return 0;
  try {
    return Number(toInt(option.get('order') ?? null));
  } catch (error) {
    if (isPyError(error, 'ValueError')) return 0;
    throw isPyError(error) ? new StateFault(say`order must be a number`, placeOf(option, 'order')) : error;
  }
}
