import { say, term } from '../../../base/message.js';
import { str } from '../../../semantics/operations/print.js';
import { Dict } from '../../../semantics/values/dict.js';
import type { Value } from '../../../semantics/values/object.js';
import { itemsOf } from '../../../semantics/values/types.js';
import { firstEntry } from '../../data/traverse.js';
import { placeOf } from '../../files/faults.js';
import { eachState } from '../../states/high.js';
import type { Finding } from './findings.js';

/** Finds each `context:` or `defaults:` whose keys YAML took for its siblings. */
export function underIndented(high: Dict): Finding[] {
  const findings: Finding[] = [];
  const inspect = (arg: Value): void => {
    if (!(arg instanceof Dict)) return;
    const key = arg.firstKey();
    if (key === 'names') {
      for (const entry of itemsOf(arg.get(key)) ?? []) itemsOf(firstEntry(entry)?.[1])?.forEach(inspect);
    } else if ((key === 'context' || key === 'defaults') && arg.get(key) === null && arg.size > 1) {
      const sibling = str(arg.keys()[1]);
      const detail = say`${term(key)} is empty, and '${sibling}' became an argument of the state: indent it by two more spaces`;
      findings.push({ code: 'under_indented', severity: 'warning', detail, place: placeOf(arg, key) });
    }
  };
  eachState(high, (_id, _state, args) => args.forEach(inspect));
  return findings;
}
