/** Joins the states of SLS files, as `BaseHighState.merge_included_states` does. */

import { spend } from '../../base/limits.js';
import { say } from '../../base/message.js';
import { equals } from '../../semantics/operations/compare.js';
import { str } from '../../semantics/operations/print.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { distinctKey, isComputed } from '../../semantics/values/types.js';
import type { RenderContext } from '../context/render-context.js';
import { type Faults, placeOf } from '../files/faults.js';
import { listAt } from './high.js';

/** The keys of high data to whose lists every file may add. */
export const COMMON_LISTS = ['__extend__', '__exclude__'];

/** Adds `states` to `high`, and reports each ID that both have. */
export function mergeStates({ journal }: RenderContext, high: Dict, states: Dict, faults: Faults): void {
  spend(states.size);
  for (const key of COMMON_LISTS) moveList(high, states, key);
  states.each((body, id) => {
    const known = high.get(id);
    if (known === undefined || equals(known, body)) high.adopt(states, id, body);
    else if (isComputed(id, journal.unknown))
      high.adopt(states, distinctKey(id, high, journal.unknown), body, id);
    else {
      const detail = `the ID '${str(id)}' is in both SLS '${homeOf(known)}' and SLS '${homeOf(body)}'`;
      faults.report(say`${detail}, and IDs must be unique`, placeOf(states, id));
    }
  });
}

export function moveList(high: Dict, states: Dict, key: string): void {
  const items = states.get(key);
  if (!Array.isArray(items)) return;
  const list = listAt(high, key);
  for (const item of items) list.push(item);
  states.delete(key);
}

/** The last step, once all files are in `high`. */
export function cleanExtensions(high: Dict): void {
  const extensions = high.get('__extend__');
  if (Array.isArray(extensions)) high.set('__extend__', distinctExtensions(extensions));
}

function homeOf(body: Value): string {
  return body instanceof Dict ? `${str(body.get('__env__') ?? '')}:${str(body.get('__sls__') ?? '')}` : '';
}

/** One mapping for each extended ID, without repeats, as `clean_duplicate_extends` leaves them. */
function distinctExtensions(extensions: readonly Value[]): Dict[] {
  const bodies = new Dict();
  const distinct: Dict[] = [];
  for (const extension of extensions) {
    if (!(extension instanceof Dict)) continue;
    extension.each((body, id) => {
      const known = listAt(bodies, id);
      if (known.some((other) => equals(other, body))) return;
      known.push(body);
      const single = new Dict();
      single.adopt(extension, id, body);
      distinct.push(single);
    });
  }
  return distinct;
}
