/** The hidden values of a request, ready to be searched for. All of it follows from the values, so many minions share it. */
import { detached } from '../../files/reuse/detached.js';
import type { SharedStore } from '../../files/reuse/store.js';
import { Finder, folded } from './finder.js';

/** Bytes, roughly, for the tables by which a text is searched. */
const SIZE_PER_CHARACTER = 16;

export interface Wanted {
  readonly values: ReadonlySet<string>;
  readonly finder: Finder;
  /** All values in lower case, to look for a part of one. */
  readonly joined: string;
}

/** Give no `store` if any value was decrypted or came from an external source, since those are never kept. */
export function wantedOf(values: ReadonlySet<string>, store?: SharedStore): Wanted {
  const all = [...values];
  if (!store) return { values, finder: new Finder(values), joined: folded(all.join('\0')) };
  const key = `secrets ${JSON.stringify(all)}`;
  const known = store.get<Wanted>(key);
  const wanted = known ?? wantedOf(new Set(all.map(detached)));
  if (!known) store.set(key, wanted, sizeOfWanted(wanted));
  return wanted;
}

/** Bytes, roughly. */
export function sizeOfWanted({ joined }: Wanted): number {
  return joined.length * SIZE_PER_CHARACTER;
}
