/** One minion may take from its pillar what another takes from a file. Their findings then differ only in the masking. */
import { MASKED } from '../../salt/data/masking/marks.js';
import { spotOf } from './repeats.js';
import type { Finding } from './report.js';

export interface Found {
  readonly finding: Finding;
  readonly minions: Set<string>;
}

/** Joins each finding with one at its place that says the same with more masked. That one is listed. */
export function withoutTwins(found: Iterable<Found>): Found[] {
  const bySpot = new Map<string, Found[]>();
  const parts = (one: Found): string[] => (one.finding.gist ?? one.finding.detail).split(MASKED);
  const shown = (one: Found): number => parts(one).join('').length;
  const all = [...found];
  const kept = new Map<Found, Found>();
  for (const one of all.toSorted((a, b) => shown(a) - shown(b))) {
    const { finding, minions } = one;
    const spot = `${spotOf(finding)}:${finding.column} ${finding.severity}`;
    const masked = bySpot.get(spot) ?? [];
    const twin = masked.find((other) => fits(parts(other), finding.gist ?? finding.detail));
    if (twin) {
      for (const minion of minions) twin.minions.add(minion);
      // A key is named only if it holds for all of them.
      if (twin.finding.detail_by_key !== finding.detail_by_key) delete twin.finding.detail_by_key;
      continue;
    }
    const own = { finding: { ...finding }, minions: new Set(minions) };
    kept.set(one, own);
    if (parts(one).length > 1) bySpot.set(spot, [...masked, own]);
  }
  return all.flatMap((one) => kept.get(one) ?? []);
}

/** The same for a preview's warnings, which are JSON texts. */
export function warningsWithoutTwins(warnings: Iterable<string>): string[] {
  const found = Array.from(warnings, (json) => ({ finding: JSON.parse(json), minions: new Set<string>() }));
  return withoutTwins(found).map(({ finding }) => JSON.stringify(finding));
}

/** Whether `text` has `parts` in order, with something between each two. */
function fits(parts: readonly string[], text: string): boolean {
  const [first, last] = [parts[0], parts[parts.length - 1]];
  if (!text.startsWith(first)) return false;
  let at = first.length;
  for (const part of parts.slice(1, -1)) {
    const found = text.indexOf(part, at + 1);
    if (found < 0) return false;
    at = found + part.length;
  }
  return text.endsWith(last) && text.length - last.length > at;
}
