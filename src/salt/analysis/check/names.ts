import { say, term } from '../../../base/message.js';
import { str } from '../../../semantics/operations/print.js';
import { Dict } from '../../../semantics/values/dict.js';
import { itemsOf } from '../../../semantics/values/types.js';
import { firstEntry } from '../../data/traverse.js';
import { placeOf } from '../../files/faults.js';
import { eachState } from '../../states/high.js';
import { REVERSED } from '../../states/requisites.js';
import type { Finding } from './findings.js';

/** Finds a `require_in` or its kin under one entry of `names`. `requisite_in` runs before `names` is expanded. */
export function requisitesInNames(high: Dict): Finding[] {
  const findings: Finding[] = [];
  eachState(high, (_id, _state, args) => {
    if (!args.some((arg) => arg instanceof Dict && arg.has('names'))) return;
    const entries = args.flatMap((arg) => (arg instanceof Dict && itemsOf(arg.get('names'))) || []);
    for (const own of entries.flatMap((entry) => itemsOf(firstEntry(entry)?.[1]) ?? [])) {
      const keyword = str(firstEntry(own)?.[0] ?? null);
      // A chunk's own `prereq` is still looked at when it runs.
      if (!REVERSED.includes(keyword) || keyword === 'prereq') continue;
      const detail = say`Salt ignores a ${term(keyword)} under one of names: move it up to the state, or give this name a state of its own`;
      findings.push({ code: 'ignored_requisite', severity: 'warning', detail, place: placeOf(own, keyword) });
    }
  });
  return findings;
}
