import type { Fault } from '../../../base/fault.js';
import { groupBy } from '../../../base/groups.js';
import { KINDS, type Kind } from '../../../salt/operations/upgrade/effects.js';
import { type Ledger, NO_VERDICTS } from '../accounts.js';
import type { Effect } from '../reply.js';
import { type MinionResult, Tally } from '../tally.js';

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

export interface MinionUpgrade extends MinionResult {
  readonly effects: readonly Entry[];
  /** Whether an error of both releases hides other states. */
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
  private readonly inPart: string[] = [];
  private readonly effects = new Map<string, Entry & { minions: Set<string> }>();
  private readonly tally: Tally;

  constructor(largest: number, ledger: Ledger) {
    this.tally = new Tally(largest, ledger, true);
  }

  /** Fails with `limit` once the reply passes the largest size. */
  add(id: string, result: MinionUpgrade): void {
    const { effects, compared, isPartial } = result;
    this.tally.add(id, result);
    this.summary.minions++;
    for (const kind of new Set(effects.map((effect) => effect.kind))) this.summary[kind]++;
    if (effects.length === 0 && compared > 0 && !isPartial) this.summary.unaffected++;
    if (compared > 0 && isPartial) this.inPart.push(id);
    for (const entry of effects) {
      const { json } = entry;
      const effect = this.effects.get(json) ?? { ...entry, minions: new Set<string>() };
      this.tally.grow(id.length + (effect.minions.size === 0 ? json.length : 0));
      this.effects.set(json, effect);
      effect.minions.add(id);
    }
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
    return this.tally.json({ data, summary: this.summary, coverage: { in_part: this.inPart }, revision });
  }
}
