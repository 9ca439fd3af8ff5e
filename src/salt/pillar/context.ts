/** What the pillar's templates, and the functions that they call, see while `salt.pillar.Pillar` compiles. */
import { str } from '../../semantics/operations/print.js';
import { Dict } from '../../semantics/values/dict.js';
import type { RenderContext } from '../context/render-context.js';
import { addMinion, masterOpts } from './master-opts.js';

/**
 * `external` is what the `ext_pillar`s gave under `ext_pillar_first`. Salt loads the execution functions before
 * it has that, and with the options as they were: `pillar.get` sees nothing, and `config.get` no `minion_id`.
 * Since 3008 the functions do see it.
 */
export function pillarContext(minion: RenderContext, external?: Dict): RenderContext {
  const { masterOpts: config } = minion.site;
  const ofFunctions = (config ? masterOpts(minion, config) : minion.opts.copy()).set('file_client', 'local');
  ofFunctions.delete('pillar');
  const top = str(ofFunctions.get('state_top') ?? 'top.sls').replace(/^(salt:\/\/|\/)/, '');
  const ofTemplates = ofFunctions.copy().set('state_top', `salt://${top}`).set('minion_id', minion.id);
  if (config) addMinion(ofTemplates, minion);
  if (external) ofTemplates.set('pillar', external);
  const seen = minion.release.showsPillarSoFar ? external : undefined;
  return minion.forPillar(
    external ?? new Dict(),
    ofTemplates,
    minion.forPillar(seen ?? new Dict(), ofFunctions),
  );
}

/** Where the `ext_pillar`s run once the pillar roots have given `pillar`. */
export function afterRoots(context: RenderContext, pillar: Dict): RenderContext {
  if (!context.release.showsPillarSoFar) return context;
  return context.forPillar(pillar, context.opts, context.forPillar(pillar, context.forFunctions.opts));
}
