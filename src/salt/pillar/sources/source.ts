import type { Dict } from '../../../python/values/dict.js';
import type { RenderContext } from '../../context/render-context.js';
import type { Faults } from '../../files/faults.js';
import type { ExtPillar } from '../../files/site.js';

/** One kind of `ext_pillar`. To add one, write a file beside this, and list it in registry.ts. */
export interface PillarSource {
  /** As the master's config names it. */
  readonly name: string;
  /** Its data, which the compiler merges over `soFar`. It reports to `faults` and goes on where it can. */
  load(entry: ExtPillar, context: RenderContext, soFar: Dict, faults: Faults): Dict;
}
