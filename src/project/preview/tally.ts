/** What the reply of every preview has, whatever it compares: the changed files, the coverage, the warnings and a largest size. */
import { Fault } from '../../base/fault.js';
import { say } from '../../base/message.js';
import type { Verdicts } from '../../salt/operations/diff/verdicts.js';
import { warningsWithoutTwins } from '../check/twins.js';
import { Accounts, type Ledger } from './accounts.js';

export const MOST_WARNINGS = 100;
/** It says that a change was missed, so the many calls with no answer must not crowd it out. */
const UNSEEN = '{"code":"pillar_in_files"';
/** A made-up grain is told at its first place alone, since a tree may read it in dozens. */
const STAND_IN = /^\{"code":"stand_in","detail":"[^"]*/;

/** One minion's result. Its parts are JSON texts, which the server can group without parsing. */
export interface MinionResult extends Verdicts {
  readonly warnings: readonly string[];
  /** How many states were looked at. */
  readonly compared: number;
}

/** What one kind of preview adds to the reply. `data` and `warnings` are JSON texts. */
interface OwnParts {
  readonly data: readonly string[];
  readonly warnings?: readonly string[];
  readonly summary: object;
  readonly coverage?: object;
  readonly from_revision?: string;
  readonly revision: string;
}

export class Tally {
  readonly accounts: Accounts;
  private readonly warnings = new Map<string, string>();
  private readonly notCompared: string[] = [];
  private states = 0;
  private size = 0;

  constructor(
    private readonly largest: number,
    private readonly ledger: Ledger,
    isUpgrade = false,
  ) {
    this.accounts = new Accounts(ledger, isUpgrade);
  }

  add(id: string, result: MinionResult): void {
    this.accounts.add(result);
    this.states += result.compared;
    if (result.compared === 0) this.notCompared.push(id);
    for (const warning of result.warnings) {
      const most = warning.startsWith(UNSEEN) ? 2 * MOST_WARNINGS : MOST_WARNINGS;
      const key = STAND_IN.exec(warning)?.[0] ?? warning;
      if (this.warnings.size < most && !this.warnings.has(key)) this.warnings.set(key, warning);
    }
  }

  /** Counts text that the reply will hold. Fails with `limit` once that passes the largest size. */
  grow(size: number): void {
    this.size += size;
    if (this.size <= this.largest) return;
    const limit = `the limit "fleet_body" is ${this.largest}`;
    throw new Fault('limit', say`the minions differ in too many ways: ask for fewer at a time (${limit})`);
  }

  json({ data, warnings: first = [], summary, coverage, ...revisions }: OwnParts): string {
    const warnings = [...first, ...warningsWithoutTwins(this.warnings.values())];
    const rest = JSON.stringify({
      files: this.accounts.files(),
      summary,
      coverage: {
        states: this.states,
        ...coverage,
        not_compared: this.notCompared,
        did_not_return: this.ledger.silent,
      },
      ...revisions,
    });
    return `{"data":[${data.join(',')}],"warnings":[${warnings.join(',')}],${rest.slice(1)}`;
  }
}
