import { Dict } from '../../python/dict.js';
import { Fault } from '../../python/fault.js';
import { encodeReply } from '../../python/json.js';
import type { Comparison, Outcome } from '../../salt/diff/compare.js';
import { problemOf } from '../../salt/problem.js';

/** In the order in which they are shown. */
export const OUTCOMES: readonly Outcome[] = ['newly_fails', 'changes', 'fixed', 'still_fails'];
const MOST_WARNINGS = 100;

/** One minion's result as JSON texts, which the server can group without parsing. */
export interface MinionDiff {
  /** Absent if nothing changes. */
  readonly entry?: { readonly outcome: Outcome; readonly json: string };
  readonly warnings: readonly string[];
}

export function minionDiff(comparison: Comparison | undefined, warnings: readonly string[]): MinionDiff {
  if (!comparison) return { warnings };
  return { warnings, entry: { outcome: comparison.outcome, json: encodeReply(Dict.of({ ...comparison })) } };
}

/** For a minion whose comparison did not finish. Nobody knows that it is sound, so it counts as failing. */
export function failedDiff(fault: Fault): MinionDiff {
  return minionDiff({ outcome: 'newly_fails', changes: [], error: problemOf(fault) }, []);
}

/** Gathers the minions' results into the reply of a diff. */
export class DiffReport {
  readonly summary = { minions: 0, unchanged: 0, newly_fails: 0, changes: 0, fixed: 0, still_fails: 0 };
  private readonly groups = new Map<string, { outcome: Outcome; minions: string[] }>();
  private readonly warnings = new Set<string>();
  private size = 0;

  constructor(private readonly largest: number) {}

  /** Fails with `limit` once the distinct results pass the largest size. */
  add(id: string, { entry, warnings }: MinionDiff): void {
    this.summary.minions++;
    this.summary[entry?.outcome ?? 'unchanged']++;
    for (const warning of warnings) if (this.warnings.size < MOST_WARNINGS) this.warnings.add(warning);
    if (!entry) return;
    const group = this.groups.get(entry.json) ?? { outcome: entry.outcome, minions: [] };
    if (group.minions.push(id) > 1) return;
    this.groups.set(entry.json, group);
    this.size += entry.json.length;
    if (this.size <= this.largest) return;
    const limit = `the limit "fleet_body" is ${this.largest}`;
    throw new Fault('limit', `the minions differ in too many ways: ask for fewer at a time (${limit})`);
  }

  /** Within an outcome, the larger group comes first. */
  json(fromRevision: string, revision: string): string {
    const rank = (outcome: Outcome): number => OUTCOMES.indexOf(outcome);
    const data = [...this.groups]
      .sort(([, a], [, b]) => rank(a.outcome) - rank(b.outcome) || b.minions.length - a.minions.length)
      .map(([json, { minions }]) => `{"minions":${JSON.stringify(minions)},${json.slice(1)}`);
    const rest = JSON.stringify({ summary: this.summary, from_revision: fromRevision, revision });
    return `{"data":[${data.join(',')}],"warnings":[${[...this.warnings].join(',')}],${rest.slice(1)}`;
  }
}
