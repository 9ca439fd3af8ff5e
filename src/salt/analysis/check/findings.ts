/**
 * `/check`. tree.ts runs the compiler and the checks: requisites.ts, cycles.ts, files.ts and indentation.ts.
 * blind-spots.ts keeps what we could not see from being reported as missing, and findings.ts collects the rest.
 */

import type { Fault } from '../../../base/fault.js';
import { didYouMean, type Message, say } from '../../../base/message.js';
import { fnmatch } from '../../../semantics/library/fnmatch.js';
import { str } from '../../../semantics/operations/print.js';
import { compareText } from '../../../semantics/text/strings.js';
import { Dict } from '../../../semantics/values/dict.js';
import type { Value } from '../../../semantics/values/object.js';
import { itemsOf } from '../../../semantics/values/types.js';
import type { Warning } from '../../context/journal.js';
import { StateFault } from '../../files/faults.js';

export type Severity = 'error' | 'warning';

export interface Finding extends Warning {
  readonly severity: Severity;
}

/** A kept fault gives each minion the very same message, by which its finding is known again. */
const details = new WeakMap<Message, Pick<Fault, 'suggestions'> & { readonly said: Message }>();

/** What we refuse to render may be sound, so that is only a warning. */
export function findingFrom(fault: Fault): Finding {
  const { detail, suggestions } = fault;
  const known = details.get(detail);
  const said = known?.suggestions === suggestions ? known.said : say`${detail}${didYouMean(suggestions)}`;
  if (said !== known?.said) details.set(detail, { suggestions, said });
  return {
    code: fault instanceof StateFault ? fault.finding : fault.code,
    severity: fault.code === 'unsupported' ? 'warning' : 'error',
    detail: said,
    place: fault.place,
  };
}

/** Leaves out repeats and what a `{code?, path?}` rule silences, and sorts by file and line. */
export function sift(findings: readonly Finding[], rules: readonly (Value | undefined)[]): Finding[] {
  const silencers = rules.flatMap((list) => itemsOf(list) ?? []).filter((rule) => rule instanceof Dict);
  const distinct = new Map<string, Finding>();
  for (const finding of findings) {
    const { code, detail, place } = finding;
    if (silencers.some((rule) => silences(rule, finding))) continue;
    distinct.set(`${code}:${place?.file}:${place?.line}:${detail}`, finding);
  }
  return [...distinct.values()].sort(
    (a, b) =>
      compareText(a.place?.file ?? '', b.place?.file ?? '') || (a.place?.line ?? 0) - (b.place?.line ?? 0),
  );
}

function silences(rule: Dict, { code, place }: Finding): boolean {
  return (rule.get('code') ?? code) === code && fnmatch(place?.file ?? '', str(rule.get('path') ?? '*'));
}
