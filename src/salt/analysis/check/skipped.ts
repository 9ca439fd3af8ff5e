import { say, term } from '../../../base/message.js';
import { Dict } from '../../../semantics/values/dict.js';
import { placeOf } from '../../files/faults.js';
import type { Release } from '../../releases/release.js';
import { isInternal } from '../../states/high.js';
import { isSlot } from '../../states/slots.js';
import type { Finding } from './findings.js';

/** Finds the parts of high data that `verify_high` lets pass, and of which `compile_high_data` makes no chunk. */
export function skippedDeclarations(high: Dict, release: Release): Finding[] {
  return high.entries().flatMap(([id, body]): Finding[] => {
    if (!(body instanceof Dict)) return [];
    if (isInternal(id)) {
      const advice = isSlot(id) ? say`give it another ID, and the slot as its name` : say`rename it`;
      const detail = say`Salt skips a state whose ID starts with two underscores: ${advice}`;
      return [{ code: 'skipped_state', severity: 'warning', detail, place: placeOf(high, id) }];
    }
    // Salt refuses any other keyword there, and with a graph of requisites these too.
    return (release.ordersByRequisites ? [] : ['require', 'watch']).flatMap((keyword) => {
      const items = body.get(keyword);
      if (!Array.isArray(items) || items.some((item) => typeof item === 'string')) return [];
      const detail = say`Salt ignores a ${term(keyword)} that stands beside the state's function: write '- ${term(keyword)}:' among its arguments`;
      return [{ code: 'ignored_requisite', severity: 'warning', detail, place: placeOf(body, keyword) }];
    });
  });
}
