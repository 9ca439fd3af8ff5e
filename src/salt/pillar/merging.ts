import { str } from '../../semantics/operations/print.js';
import { truthy } from '../../semantics/operations/truth.js';
import { deepCopy } from '../../semantics/values/copy.js';
import type { Dict } from '../../semantics/values/dict.js';
import { merge, strategyFor, update } from '../data/merge.js';

/** Merges pillar data by `pillar_source_merging_strategy` and `pillar_merge_lists`. */
export class Merging {
  readonly strategy: string;
  private readonly renderer: string;
  private readonly lists: boolean;

  constructor(opts: Dict) {
    const strategy = opts.get('pillar_source_merging_strategy') ?? null;
    this.strategy = truthy(strategy) ? str(strategy) : 'smart';
    this.renderer = str(opts.get('renderer') ?? 'yaml');
    this.lists = truthy(opts.get('pillar_merge_lists') ?? false);
  }

  merge(older: Dict, newer: Dict): Dict {
    const merged = merge(older, newer, this.strategy, this.renderer, this.lists);
    merged.unseen ??= newer.unseen ?? older.unseen;
    return merged;
  }

  /** `merge`, where nothing else refers to `total`. Salt copies the total for each file, which is quadratic. */
  accumulate(total: Dict, newer: Dict): Dict {
    const strategy = strategyFor(this.strategy, this.renderer);
    // A copy would lose yamlex's marks, and that strategy changes neither side.
    const copy = strategy === 'aggregate' ? newer : deepCopy(newer);
    return strategy === 'recurse' ? update(total, copy, true, this.lists) : this.merge(total, copy);
  }
}
