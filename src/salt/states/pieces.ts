/** High data as a row of pieces, so that a kept piece goes into the reply without a look at each of its states. */
import { spend } from '../../base/limits.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import type { RenderContext } from '../context/render-context.js';
import type { Faults } from '../files/faults.js';
import { COMMON_LISTS, cleanExtensions, mergeStates, moveList } from './merge.js';

export class Pieces {
  /** In the order of high data. No ID is in two of them. */
  private row: Dict[] = [];
  private readonly ids = new Set<Value>();
  /** The piece that holds each of the COMMON_LISTS. */
  private readonly lists = new Map<string, Dict>();
  /** The only piece, once an ID has come twice. */
  private merged: Dict | undefined = undefined;

  constructor(
    private readonly context: RenderContext,
    private readonly faults: Faults,
  ) {}

  /** As `mergeStates`. Gives whether all of `states` became one new piece. */
  add(states: Dict): boolean {
    const keys = states.keys();
    if (!this.merged && keys.some((id) => this.ids.has(id))) {
      this.merged = joined(this.row);
      this.row = [this.merged];
    }
    if (this.merged) {
      mergeStates(this.context, this.merged, states, this.faults);
      return false;
    }
    spend(keys.length);
    const common = COMMON_LISTS.filter((key) => keys.includes(key));
    for (const key of common) moveList(this.holderOf(key), states, key);
    for (const id of common.length > 0 ? states.keys() : keys) this.ids.add(id);
    this.row.push(states);
    return common.length === 0;
  }

  /** Ends the adding. */
  finish(): readonly Dict[] {
    const holder = this.merged ?? this.lists.get('__extend__');
    if (holder) cleanExtensions(holder);
    return this.row;
  }

  private holderOf(key: string): Dict {
    let holder = this.lists.get(key);
    if (!holder) {
      holder = new Dict();
      this.lists.set(key, holder);
      this.row.push(holder);
    }
    return holder;
  }
}

/** One dict that holds the very bodies of `pieces`. */
export function joined(pieces: readonly Dict[]): Dict {
  return pieces.reduce((all, piece) => all.update(piece), new Dict());
}
