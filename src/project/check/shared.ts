/**
 * Most minions have the same findings and enter the same arms. Their results get the very same objects for those, so that
 * each crosses once in a message, and the Checker joins it once. Nothing may change them.
 */
import { Reach, type Reached } from '../../salt/context/reached.js';
import type { SharedStore } from '../../salt/files/reuse/store.js';
import type { Dict } from '../../semantics/values/dict.js';
import { toPlain } from '../../semantics/values/plain.js';

/** Bytes, roughly: for each character of a finding's JSON, and for an item of a list. */
const SIZE = { character: 3, item: 200 };

type Store = SharedStore | undefined;

/** For the findings that were worded for an earlier minion. */
const byLender = new WeakMap<object, unknown>();

/** Findings or warnings, as plain data. */
export function sharedItems<T>(store: Store, items: readonly Dict[]): readonly T[] {
  const plainOf = (item: Dict): T => {
    const { lender } = item;
    const plain = (lender && byLender.get(lender)) ?? asEarlier(store, toPlain(item));
    if (lender) byLender.set(lender, plain);
    return plain as T;
  };
  return sharedList(store, items.map(plainOf));
}

function asEarlier(store: Store, item: unknown): unknown {
  const key = `item ${JSON.stringify(item)}`;
  const earlier = store?.get(key);
  if (!earlier) store?.set(key, item, SIZE.character * key.length);
  return earlier ?? item;
}

export function sharedList<T>(store: Store, list: readonly T[]): readonly T[] {
  return store?.derived('list', list, () => list, sizeOf) ?? list;
}

/** The union of a run's renders. */
export function sharedReach(store: Store, all: readonly Reached[]): readonly Reached[] {
  const parts: unknown[] = [];
  for (const { root, file, entered, passed } of all) parts.push(root, file, entered, passed);
  const join = (): Reached[] => new Reach().add(all).list();
  return store?.derived('reach', parts, join, sizeOf) ?? join();
}

function sizeOf(list: readonly unknown[]): number {
  return list.length * SIZE.item;
}
