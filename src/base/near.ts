import { distance } from 'fastest-levenshtein';

const MOST = 3;
const LONGEST_NAME = 200;

/** The few `candidates` that `name` is most likely a slip for, closest first. */
export function nearMatches(name: string, candidates: Iterable<string>, mostEdits = 4): string[] {
  if (name.length > LONGEST_NAME) return [];
  const wanted = name.toLowerCase();
  const allowed = Math.min(Math.ceil(name.length / 3), mostEdits);
  const near = new Map<string, number>();
  for (const candidate of candidates) {
    if (candidate === name || Math.abs(candidate.length - name.length) > allowed) continue;
    const gap = distance(wanted, candidate.toLowerCase());
    if (gap <= allowed && gap < name.length) near.set(candidate, gap);
  }
  return [...near]
    .sort((a, b) => a[1] - b[1])
    .slice(0, MOST)
    .map(([candidate]) => candidate);
}

/** In shorter words, one letter's difference makes another word as often as a slip. */
const SHORTEST_SLIP = 4;

/**
 * Whether `typed` is `meant` but for one wrong, missing, added or swapped letter, beside its case and its
 * dashes and underscores. Another digit or first letter makes another word: `ipv6` is not `ipv4`, nor `match` `watch`.
 */
export function isOneSlip(typed: string, meant: string): boolean {
  if (typed === meant || meant.length < SHORTEST_SLIP || typed.length > LONGEST_NAME) return false;
  if (Math.abs(bareLength(typed) - bareLength(meant)) > 1) return false;
  const [a, b] = [bare(typed), bare(meant)];
  if (a.replace(/\D/g, '') !== b.replace(/\D/g, '')) return false;
  const at = [...a].findIndex((letter, index) => letter !== b[index]);
  if (at === 0 && a.slice(1) === b.slice(1)) return false;
  return distance(a, b) <= 1 || a.slice(0, at) + a[at + 1] + a[at] + a.slice(at + 2) === b;
}

function bare(name: string): string {
  return name.toLowerCase().replace(/[-_]/g, '');
}

/** Most names differ in length, and this tells that without making new ones. */
function bareLength(name: string): number {
  let length = 0;
  for (let at = 0; at < name.length; at++) if (name[at] !== '-' && name[at] !== '_') length++;
  return length;
}
