import { Fault } from '../../../base/fault.js';
import { groupBy } from '../../../base/groups.js';
import { say } from '../../../base/message.js';
import type { Verdicts } from '../../../salt/operations/diff/verdicts.js';
import { KINDS, type Kind } from '../../../salt/operations/upgrade/effects.js';
import { warningsWithoutTwins } from '../../check/twins.js';
import { Accounts, type Ledger, NO_VERDICTS } from '../accounts.js';
import type { Effect } from '../reply.js';

const MOST_WARNINGS = 100;

interface Entry {
  readonly kind: Kind;
  readonly json: string;
  readonly group?: string;
  /** Whether it comes before the others of its group, and its group before those with none such. */
  readonly isPressing?: boolean;
}

/** What is gone is grouped by its module, and a change of order by its cause. */
export function groupOf({
  kind,
  module,
  cause,
}: Pick<Effect, 'kind' | 'module' | 'cause'>): string | undefined {
  if (kind === 'gone') return module;
  return kind === 'order' ? cause : undefined;
}

/** One minion's result as JSON texts, which the server can group without parsing. */
export interface MinionUpgrade extends Verdicts {
  readonly effects: readonly Entry[];
  readonly warnings: readonly string[];
  /** How many states were looked at, and whether an error of both releases hides others. */
  readonly compared: number;
  readonly isPartial: boolean;
}

/** For a minion that could not be compared. Nobody knows that it is sound, so it counts as failing. */
export function failedUpgrade({ code, message }: Fault): MinionUpgrade {
  const json = JSON.stringify({ kind: 'fails', code, detail: message });
  return { ...NO_VERDICTS, effects: [{ kind: 'fails', json }], warnings: [], compared: 0, isPartial: false };
}

/** Gathers the minions' results into the reply of an upgrade, in which each effect stands once. */
export class UpgradeReport {
  private readonly summary = { minions: 0, unaffected: 0, fails: 0, gone: 0, differs: 0, order: 0, warns: 0 };
  private readonly coverage = { states: 0, in_part: [] as string[], not_compared: [] as string[] };
  private readonly effects = new Map<string, Entry & { minions: Set<string> }>();
  private readonly warnings = new Set<string>();
  private size = 0;

  private readonly accounts: Accounts;

  constructor(
    private readonly largest: number,
    private readonly ledger: Ledger,
  ) {
    this.accounts = new Accounts(ledger, true);
  }

  /** Fails with `limit` once the reply passes the largest size. */
  add(id: string, { effects, warnings, compared, isPartial, ...verdicts }: MinionUpgrade): void {
    this.accounts.add(verdicts);
    this.summary.minions++;
    for (const kind of new Set(effects.map((effect) => effect.kind))) this.summary[kind]++;
    if (effects.length === 0 && compared > 0 && !isPartial) this.summary.unaffected++;
    this.coverage.states += compared;
    if (compared === 0) this.coverage.not_compared.push(id);
    else if (isPartial) this.coverage.in_part.push(id);
    for (const warning of warnings) if (this.warnings.size < MOST_WARNINGS) this.warnings.add(warning);
    for (const entry of effects) {
      const { json } = entry;
      const effect = this.effects.get(json) ?? { ...entry, minions: new Set<string>() };
      this.size += id.length + (effect.minions.size === 0 ? json.length : 0);
      this.effects.set(json, effect);
      effect.minions.add(id);
    }
    if (this.size <= this.largest) return;
    const limit = `the limit "fleet_body" is ${this.largest}`;
    throw new Fault('limit', say`the minions differ in too many ways: ask for fewer at a time (${limit})`);
  }

  /** Within a kind, what is pressing comes first, and then what touches more minions. A group stands where its first does. */
  json(revision: string): string {
    const sorted = [...this.effects.values()].sort(
      (a, b) =>
        KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind) ||
        Number(b.isPressing ?? false) - Number(a.isPressing ?? false) ||
        b.minions.size - a.minions.size,
    );
    const data = [...groupBy(sorted, ({ kind, group }) => `${kind} ${group}`).values()]
      .flat()
      .map(({ json, minions }) => `${json.slice(0, -1)},"minions":${JSON.stringify([...minions])}}`);
    const rest = JSON.stringify({
      files: this.accounts.files(),
      summary: this.summary,
      coverage: { ...this.coverage, did_not_return: this.ledger.silent },
      revision,
    });
    return `{"data":[${data.join(',')}],"warnings":[${[...warningsWithoutTwins(this.warnings)].join(',')}],${rest.slice(1)}`;
  }
}
