import { createHash } from 'node:crypto';
import type { Fault } from '../../../base/fault.js';
import { groupBy } from '../../../base/groups.js';
import { MASKED } from '../../../salt/data/masking/marks.js';
import type { Comparison, Outcome } from '../../../salt/operations/diff/compare.js';
import { problemOf } from '../../../salt/operations/problem.js';
import { encodeReply } from '../../../semantics/json/index.js';
import { Dict } from '../../../semantics/values/dict.js';
import { type Ledger, NO_VERDICTS } from '../accounts.js';
import { type MinionResult, MOST_WARNINGS, Tally } from '../tally.js';

/** In the order in which they are shown. */
export const OUTCOMES: readonly Outcome[] = ['newly_fails', 'changes', 'fixed', 'still_fails'];

interface Entry {
  readonly outcome: Outcome;
  readonly json: string;
  /** Of the changes before masking. */
  readonly digest: string;
}

export interface MinionDiff extends MinionResult {
  /** Absent if nothing changes. */
  readonly entry?: Entry;
}

export function entryOf(shown: Comparison, unmasked?: () => Comparison | undefined): Entry {
  const encode = (comparison?: Comparison): string => encodeReply(Dict.of({ ...comparison }));
  const json = encode(shown);
  const real = unmasked && json.includes(MASKED) ? encode(unmasked()) : json;
  return { outcome: shown.outcome, json, digest: createHash('sha256').update(real).digest('base64') };
}

/** For a minion whose comparison did not finish. Nobody knows that it is sound, so it counts as failing. */
export function failedDiff(fault: Fault): MinionDiff {
  return {
    ...NO_VERDICTS,
    entry: entryOf({ outcome: 'newly_fails', changes: [], error: problemOf(fault) }),
    warnings: [],
    compared: 0,
  };
}

/** Gathers the minions' results into the reply of a diff. */
export class DiffReport {
  readonly summary = { minions: 0, unchanged: 0, newly_fails: 0, changes: 0, fixed: 0, still_fails: 0 };
  private readonly affected: { id: string; digest: string }[] = [];
  /** One text for each way of showing changes, and the one that each digest is shown by. */
  private readonly entries = new Map<string, Entry>();
  private readonly shown = new Map<string, Entry>();
  private readonly tally: Tally;

  constructor(largest: number, ledger: Ledger) {
    this.tally = new Tally(largest, ledger);
  }

  /** Fails with `limit` once the distinct results pass the largest size. */
  add(id: string, result: MinionDiff): void {
    const { entry } = result;
    this.tally.add(id, result);
    this.summary.minions++;
    this.summary[entry?.outcome ?? 'unchanged']++;
    if (!entry) return;
    const { json, digest } = entry;
    this.affected.push({ id, digest });
    // A word may be a pillar value of one minion by chance. That must not part it from those with the same changes.
    const known = this.shown.get(digest)?.json;
    if (known !== undefined && (known === json || masks(known) >= masks(json))) return;
    if (!this.entries.has(json)) {
      this.entries.set(json, entry);
      this.tally.grow(json.length);
    }
    this.shown.set(digest, this.entries.get(json) as Entry);
  }

  /** Within an outcome, the larger group comes first. */
  json(fromRevision: string, revision: string): string {
    const rank = (outcome: Outcome): number => OUTCOMES.indexOf(outcome);
    const groups = groupBy(this.affected, ({ digest }) => this.shown.get(digest) as Entry);
    const data = [...groups]
      .sort(([a, ofA], [b, ofB]) => rank(a.outcome) - rank(b.outcome) || ofB.length - ofA.length)
      .map(
        ([{ json }, minions]) => `{"minions":${JSON.stringify(minions.map(({ id }) => id))},${json.slice(1)}`,
      );
    const missed = this.tally.accounts.files().not_compared;
    const warnings = missed.slice(0, MOST_WARNINGS).map(({ root, file, reason }) =>
      JSON.stringify({
        code: 'unseen_change',
        detail: `this file changed, but ${reason}`,
        file,
        line: 1,
        root: root === 'pillar' ? root : 'states',
      }),
    );
    return this.tally.json({ data, warnings, summary: this.summary, from_revision: fromRevision, revision });
  }
}

function masks(json: string): number {
  return json.split(MASKED).length;
}
