import { str } from '../../../python/operations/print.js';
import { truthy } from '../../../python/operations/truth.js';
import { Dict } from '../../../python/values/dict.js';
import { type Faults, itemPlace, placeOf } from '../../files/faults.js';
import type { Top } from '../../top/merge.js';

/** What `verify_tops` refuses at the start of a highstate, whether the target matches or not. */
export function verifyTop(top: Top, faults: Faults): void {
  for (const targets of top.values()) {
    targets.each((entries, target) => {
      const place = placeOf(targets, target);
      if (!Array.isArray(entries))
        return faults.report(`the target '${str(target)}' needs a list of SLS names`, place);
      entries.forEach((entry, index) => {
        if (entry === '' || (entry instanceof Dict && !entry.values().every(truthy))) {
          faults.report(`the target '${str(target)}' has an empty entry`, itemPlace(entries, index) ?? place);
        }
      });
    });
  }
}
