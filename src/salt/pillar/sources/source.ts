import type { Dict } from '../../../semantics/values/dict.js';
import type { Value } from '../../../semantics/values/object.js';
import { loadYaml } from '../../../yaml/load.js';
import type { RenderContext } from '../../context/render-context.js';
import type { Faults } from '../../files/faults.js';
import type { ExtPillar, Folder } from '../../files/site.js';

/** One kind of `ext_pillar`. To add one, write a file beside this, and list it in registry.ts. */
export interface PillarSource {
  /** As the master's config names it. */
  readonly name: string;
  /** Its data, which the compiler merges over `soFar`. It reports to `faults` and goes on where it can. */
  load(entry: ExtPillar, context: RenderContext, soFar: Dict, faults: Faults): Dict;
}

/** What follows the entry's name in the config. */
export function argumentsOf(entry: ExtPillar): Value {
  return (loadYaml(entry.arguments ?? '[null]') as Value[])[0];
}

/** The folders that a `path` in the entry stands for. None if it does not exist. */
export function foldersOf(
  { roots, paths = [] }: ExtPillar,
  path: string,
  environment: string,
): readonly Folder[] {
  return roots[paths.indexOf(path)]?.folders?.(environment) ?? [];
}

/** An `ext_pillar` has the options of the pillar's templates, but with the `id` of the master. */
export function sourceOpts({ opts, forFunctions }: RenderContext): Dict {
  return opts.copy().set('id', forFunctions.opts.get('id') ?? null);
}
