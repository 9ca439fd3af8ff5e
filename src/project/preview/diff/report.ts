import { createHash } from 'node:crypto';
import { Fault } from '../../../base/fault.js';
import { groupBy } from '../../../base/groups.js';
import { say } from '../../../base/message.js';
import { MASKED } from '../../../salt/data/masking/marks.js';
import type { Comparison, Outcome } from '../../../salt/operations/diff/compare.js';
import type { Verdicts } from '../../../salt/operations/diff/verdicts.js';
import { problemOf } from '../../../salt/operations/problem.js';
import { encodeReply } from '../../../semantics/json/index.js';
import { Dict } from '../../../semantics/values/dict.js';
import { warningsWithoutTwins } from '../../check/twins.js';
import { Accounts, type Ledger, NO_VERDICTS } from '../accounts.js';

/** In the order in which they are shown. */
export const OUTCOMES: readonly Outcome[] = ['newly_fails', 'changes', 'fixed', 'still_fails'];
const MOST_WARNINGS = 100;
/** It says that a change was missed, so the many calls with no answer must not crowd it out. */
const UNSEEN = '{"code":"pillar_in_files"';

interface Entry {
  readonly outcome: Outcome;
  readonly json: string;
  /** Of the changes before masking. */
  readonly digest: string;
}

/** One minion's result as JSON texts, which the server can group without parsing. */
export interface MinionDiff extends Verdicts {
  /** Absent if nothing changes. */
  readonly entry?: Entry;
  readonly warnings: readonly string[];
  /** How many states were looked at. */
  readonly compared: number;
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
  private readonly coverage = { states: 0, not_compared: [] as string[] };
  private readonly affected: { id: string; digest: string }[] = [];
  /** One text for each way of showing changes, and the one that each digest is shown by. */
  private readonly entries = new Map<string, Entry>();
  private readonly shown = new Map<string, Entry>();
  private readonly warnings = new Set<string>();
  private size = 0;

  private readonly accounts: Accounts;

  constructor(
    private readonly largest: number,
    private readonly ledger: Ledger,
  ) {
    this.accounts = new Accounts(ledger);
  }

  /** Fails with `limit` once the distinct results pass the largest size. */
  add(id: string, { entry, warnings, compared, ...verdicts }: MinionDiff): void {
    this.accounts.add(verdicts);
    this.coverage.states += compared;
    if (compared === 0) this.coverage.not_compared.push(id);
    this.summary.minions++;
    this.summary[entry?.outcome ?? 'unchanged']++;
    for (const warning of warnings) {
      const most = warning.startsWith(UNSEEN) ? 2 * MOST_WARNINGS : MOST_WARNINGS;
      if (this.warnings.size < most) this.warnings.add(warning);
    }
    if (!entry) return;
    const { json, digest } = entry;
    this.affected.push({ id, digest });
    // A word may be a pillar value of one minion by chance. That must not part it from those with the same changes.
    const known = this.shown.get(digest)?.json;
    if (known !== undefined && (known === json || masks(known) >= masks(json))) return;
    if (!this.entries.has(json)) {
      this.entries.set(json, entry);
      this.size += json.length;
    }
    this.shown.set(digest, this.entries.get(json) as Entry);
    if (this.size <= this.largest) return;
    const limit = `the limit "fleet_body" is ${this.largest}`;
    throw new Fault('limit', say`the minions differ in too many ways: ask for fewer at a time (${limit})`);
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
    const files = this.accounts.files();
    const unseen = files.not_compared.slice(0, MOST_WARNINGS).map(({ root, file, reason }) =>
      JSON.stringify({
        code: 'unseen_change',
        detail: `this file changed, but ${reason}`,
        file,
        line: 1,
        root: root === 'pillar' ? root : 'states',
      }),
    );
    const rest = JSON.stringify({
      files,
      summary: this.summary,
      coverage: { ...this.coverage, did_not_return: this.ledger.silent },
      from_revision: fromRevision,
      revision,
    });
    return `{"data":[${data.join(',')}],"warnings":[${[...unseen, ...warningsWithoutTwins(this.warnings)].join(',')}],${rest.slice(1)}`;
  }
}

function masks(json: string): number {
  return json.split(MASKED).length;
}
