/** A pillar made of SLS files and a top file, as the pillar roots and each git branch hold one. */
import { truthy } from '../../python/operations/truth.js';
import { Dict } from '../../python/values/dict.js';
import { textOf } from '../../python/values/types.js';
import type { RenderContext } from '../context/render-context.js';
import type { Faults } from '../files/faults.js';
import { expandSls } from '../files/globs.js';
import type { Environments } from '../files/site.js';
import { Merging } from './merging.js';
import { PillarRenderer } from './render.js';
import { readPillarTop } from './top.js';

/** The one pillar environment that counts, if there is one. */
export function pillarenvOf({ opts, request }: RenderContext): string | undefined {
  const followsSaltenv = truthy(opts.get('pillarenv_from_saltenv') ?? false);
  return textOf(opts.get('pillarenv')) ?? (followsSaltenv ? request.saltenv : undefined);
}

/** The environments whose top files are read. */
function topEnvironments(context: RenderContext, roots: Environments): string[] {
  const pillarenv = pillarenvOf(context);
  const saltenv = context.request.saltenv ?? 'base';
  if (pillarenv) return [pillarenv];
  if (new Merging(context.opts).strategy === 'none') return [saltenv];
  return [...new Set(['base', ...roots.names().map((name) => (name === '__env__' ? saltenv : name))])];
}

export function compileRoots(
  context: RenderContext,
  roots: Environments,
  faults: Faults,
  environments = topEnvironments(context, roots),
): Dict {
  const merging = new Merging(context.opts);
  const { matches, optional } = readPillarTop(context, roots, environments, pillarenvOf(context), faults);
  let pillar = new Dict();
  for (const [saltenv, wanted] of matches) {
    const tree = roots.tree(saltenv);
    if (!tree) {
      // Salt always knows `base`, and passes over the names in it if it has no root.
      if (wanted.length > 0 && saltenv !== 'base') {
        faults.report(`there is no pillar environment '${saltenv}'`, wanted[0].place);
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
