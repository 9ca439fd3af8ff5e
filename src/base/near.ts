import { distance } from 'fastest-levenshtein';

const MOST = 3;
const LONGEST_NAME = 200;

/** The few `candidates` that `name` is most likely a slip for, closest first. */
export function nearMatches(name: string, candidates: Iterable<string>, mostEdits = 4): string[] {
  if (name.length > LONGEST_NAME) return [];
  const wanted = name.toLowerCase();
  const allowed = Math.min(Math.ceil(name.length / 3), mostEdits);
  const near: [number, string][] = [];
  for (const candidate of new Set(candidates)) {
    if (candidate === name || Math.abs(candidate.length - name.length) > allowed) continue;
    const gap = distance(wanted, candidate.toLowerCase());
    if (gap <= allowed && gap < name.length) near.push([gap, candidate]);
  }
  return near
    .sort((a, b) => a[0] - b[0])
    .slice(0, MOST)
    .map(([, candidate]) => candidate);
}

/** What follows a message that has these `suggestions`. */
export function didYouMean(suggestions: readonly string[]): string {
  if (suggestions.length === 0) return '';
  return `. Did you mean ${suggestions.map((name) => `'${name}'`).join(' or ')}?`;
}
