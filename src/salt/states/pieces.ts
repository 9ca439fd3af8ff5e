/** High data as a row of pieces, so that a kept piece goes into the reply without a look at each of its states. */
import { spend } from '../../base/limits.js';
import { Dict } from '../../semantics/values/dict.js';
import { ownEntries } from '../../semantics/values/joined.js';
import type { Value } from '../../semantics/values/object.js';
import type { RenderContext } from '../context/render-context.js';
import type { Faults } from '../files/faults.js';
import { type Piece, withOwnNames } from './kept.js';
import { COMMON_LISTS, cleanExtensions, mergeStates, moveList } from './merge.js';

export class Pieces {
  /** Each SLS that was asked for, with those that it includes. */
  private readonly groups: (readonly Piece[])[] = [];

  add(pieces: readonly Piece[]): void {
    this.groups.push(pieces);
  }

  /** With the host's names in the place of their placeholders. */
  withNames(context: RenderContext): Pieces {
    const filled = new Pieces();
    for (const group of this.groups) filled.add(group.map((piece) => withOwnNames(context, piece)));
    return filled;
  }

  /** In the order of high data. */
  get all(): Piece[] {
    return this.groups.flat();
  }

  /** Joins them as `mergeStates` would. No ID is in two of the pieces that it gives, which take the others over. */
  finish(context: RenderContext, faults: Faults): readonly Piece[] {
    const row = this.withCommonLists();
    if (!repeatsAnId(row)) return row;
    const high = new Dict();
    for (const piece of row) mergeStates(context, high, ownEntries(piece), faults);
    return [{ entries: high }];
  }

  /** Each of the COMMON_LISTS gets a piece, before the first SLS that adds to it. */
  private withCommonLists(): Piece[] {
    const row: Piece[] = [];
    const holders = new Map<string, Dict>();
    for (const pieces of this.groups) {
      for (const key of COMMON_LISTS) {
        for (const { lists, json } of pieces) {
          if (!lists?.has(key)) continue;
          const holder = holders.get(key) ?? new Dict();
          if (!holders.has(key)) row.push({ entries: holder });
          holders.set(key, holder);
          moveList(holder, json ? lists.lazyCopy() : lists, key);
        }
      }
      for (const piece of pieces) row.push(piece);
    }
    const extensions = holders.get('__extend__');
    if (extensions) cleanExtensions(extensions);
    return row;
  }
}

export function repeatsAnId(pieces: readonly Piece[]): boolean {
  const ids = new Set<Value>();
  let count = 0;
  for (const { entries } of pieces) {
    for (const id of entries.keys()) ids.add(id);
    count += entries.size;
  }
  spend(count);
  return ids.size < count;
}
