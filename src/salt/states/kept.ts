/** Carries the reuse of a file's result on through the compiler, and into the bytes of the reply. */
import { keepBytes } from '../../python/json/reply.js';
import { Dict } from '../../python/values/dict.js';
import type { SharedStore } from '../files/reuse/store.js';
import { identityOf } from '../files/watched-tree.js';

/** Bytes of memory, roughly, for each byte of a state's JSON: that JSON, and the lists and dicts that are the state's own. */
const SIZE_PER_BYTE = 8;

/** One file's own states as they stand in high data, and the next free `order`. */
export interface Finished {
  readonly states: Dict;
  readonly order: number;
}

/**
 * What `finish` makes of a kept file's data, which it need not make again at the same `position` in a highstate.
 * `lender` is that data's. Gives nothing if `finish` does, as for a file with a fault.
 */
export function keptStates(
  store: SharedStore,
  lender: object,
  position: string,
  finish: () => Finished | undefined,
): Finished | undefined {
  const kept = store.derived(`${identityOf(lender)} ${position}`, () => {
    const finished = finish();
    if (!finished) return undefined;
    let size = 0;
    finished.states.each((body) => {
      size += body instanceof Dict ? keepBytes(body) * SIZE_PER_BYTE : 0;
    });
    return { value: finished, size };
  });
  return kept && { states: kept.states.lazyCopy(), order: kept.order };
}
