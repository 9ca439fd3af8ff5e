/** A pillar made of SLS files and a top file, as the pillar roots and each git branch hold one. */

import { say, series } from '../../base/message.js';
import { str } from '../../semantics/operations/print.js';
import { Dict } from '../../semantics/values/dict.js';
import { textOf } from '../../semantics/values/types.js';
import type { RenderContext } from '../context/render-context.js';
import { envOrder } from '../context/saltenvs.js';
import type { Faults } from '../files/faults.js';
import { expandSls } from '../files/globs.js';
import type { Elsewhere, Environments } from '../files/site.js';
import { findTopFile, type Matches } from '../top/file.js';
import { Merging } from './merging.js';
import { PillarRenderer } from './render.js';
import { matchPillarTop, renderTopFiles } from './top.js';
import { unseenPart, watchBranches } from './unseen.js';

/** The one pillar environment that counts, if there is one. */
export function pillarenvOf({ opts }: RenderContext): string | undefined {
  return textOf(opts.get('pillarenv'));
}

/** What `__env__` stands for. The saltenv is the minion's, or else the master's own. */
export function dynamicEnvOf(context: RenderContext): string {
  return pillarenvOf(context) || textOf(context.opts.get('saltenv')) || 'base';
}

/** The environments whose top files are read. */
function topEnvironments(context: RenderContext, roots: Environments): string[] {
  const pillarenv = pillarenvOf(context);
  if (pillarenv) return [pillarenv];
  if (new Merging(context.opts).strategy === 'none') return [context.requestedSaltenv ?? 'base'];
  return [
    ...new Set(['base', ...roots.names().map((name) => (name === '__env__' ? dynamicEnvOf(context) : name))]),
  ];
}

/** The environments that `env_order` lists come first, in the releases that heed it here. */
function inMergingOrder(context: RenderContext, matches: Matches): Matches {
  const listed = (context.release.ordersPillarenvs && envOrder(context)) || [];
  const names = [...listed.filter((name) => matches.has(name)), ...matches.keys()];
  return new Map(names.map((name) => [name, matches.get(name) ?? []]));
}

interface Options {
  /** Default: as the options say. */
  readonly environments?: readonly string[];
  /** What the files are merged into. */
  readonly start?: Dict;
  /** Where the top files are rendered, if not in the context in which they are matched. */
  readonly topContext?: RenderContext;
}

export function compileRoots(
  context: RenderContext,
  roots: Environments,
  faults: Faults,
  { environments = topEnvironments(context, roots), start = new Dict(), topContext = context }: Options = {},
): Dict {
  const merging = new Merging(context.opts);
  const known = faults.all.length;
  const [{ matches, optional }, unseen] = watchBranches(context, () => {
    const files = environments.flatMap((saltenv) => renderTopFiles(topContext, roots, saltenv, faults));
    return matchPillarTop(context, files, pillarenvOf(context));
  });
  let pillar = start;
  // A top file that failed, or that we saw only in part, may have named any file.
  pillar.unseen =
    faults.all.length > known ? unseenPart(context, 'the top file of the pillar').unseen : unseen;
  const [reason] = context.takesUnknowns
    ? environments.flatMap((name) => whyNoTop(context, roots, name) ?? [])
    : [];
  if (reason) {
    // The coverage must name it for each minion, so this pillar is not kept.
    context.journal.effect('stateful');
    context.journal.gaps.push({ path: 'top.sls', root: 'pillar', reason });
    pillar.unseen ??= unseenPart(context, 'the top file of the pillar').unseen;
  }
  for (const [saltenv, wanted] of inMergingOrder(context, matches)) {
    const tree = roots.tree(saltenv);
    if (!tree) {
      // Salt always knows `base`, and passes over the names in it if it has no root.
      if (wanted.length > 0 && saltenv !== 'base') {
        faults.report(say`there is no pillar environment '${saltenv}'`, wanted[0].place);
      }
      continue;
    }
    const isOptional = (sls: string): boolean => optional.has(`${saltenv}:${sls}`);
    const renderer = new PillarRenderer(context, { saltenv, tree, isOptional }, merging, faults);
    for (const { sls: pattern, place } of wanted) {
      for (const sls of expandSls(tree, pattern)) {
        const data = renderer.render(sls, place);
        if (data) pillar = merging.accumulate(pillar, data);
      }
    }
  }
  return pillar;
}

/** Nothing unless the top file of `saltenv` lives elsewhere. */
function whyNoTop(context: RenderContext, roots: Environments, saltenv: string): Elsewhere | undefined {
  const tree = roots.tree(saltenv);
  if (tree ? findTopFile(context, tree) : roots.names().length > 0) return undefined;
  return context.elsewhere(tree, 'top.sls', 'pillar');
}

/** For a pillar that came out empty. Salt is silent where the cause is a top file that it did not find. */
export function warnOfNoTop(context: RenderContext, roots: Environments): void {
  const environments = topEnvironments(context, roots);
  if (roots.names().length === 0 || environments.some((name) => findTopFile(context, roots.tree(name))))
    return;
  const file = str(context.opts.get('state_top') ?? null).replace('salt://', '');
  const where = series(
    environments.map((name) => say`'${name}'`),
    ' or ',
  );
  context.warn(
    'no_pillar_top',
    say`the pillar is empty, since there is no ${file} in the pillar environment ${where}`,
  );
}
