/** High data as a row of pieces, so that a kept piece goes into the reply without a look at each of its states. */
import { spend } from '../../base/limits.js';
import { Dict } from '../../semantics/values/dict.js';
import { ownEntries } from '../../semantics/values/joined.js';
import type { Value } from '../../semantics/values/object.js';
import type { RenderContext } from '../context/render-context.js';
import type { Faults } from '../files/faults.js';
import type { Piece } from './kept.js';
import { COMMON_LISTS, cleanExtensions, mergeStates, moveList } from './merge.js';

export class Pieces {
  /** In the order of high data. */
  private readonly row: Piece[] = [];
  /** The piece that holds each of the COMMON_LISTS. */
  private readonly holders = new Map<string, Dict>();

  /** As `mergeStates`, for one SLS and those that it includes. */
  add(pieces: readonly Piece[]): void {
    for (const key of COMMON_LISTS) {
      for (const { lists, json } of pieces) {
        if (lists?.has(key)) moveList(this.holderOf(key), json ? lists.lazyCopy() : lists, key);
      }
    }
    for (const piece of pieces) this.row.push(piece);
  }

  /** Ends the adding. No ID is in two of the pieces that it gives. */
  finish(context: RenderContext, faults: Faults): readonly Piece[] {
    const extensions = this.holders.get('__extend__');
    if (extensions) cleanExtensions(extensions);
    if (!this.repeatsAnId()) return this.row;
    const high = new Dict();
    for (const piece of this.row) mergeStates(context, high, ownEntries(piece), faults);
    return [{ entries: high }];
  }

  private repeatsAnId(): boolean {
    const ids = new Set<Value>();
    let count = 0;
    for (const { entries } of this.row) {
      for (const id of entries.keys()) ids.add(id);
      count += entries.size;
    }
    spend(count);
    return ids.size < count;
  }

  private holderOf(key: string): Dict {
    let holder = this.holders.get(key);
    if (!holder) {
      holder = new Dict();
      this.holders.set(key, holder);
      this.row.push({ entries: holder });
    }
    return holder;
  }
}
