/**
 * Every changed file is accounted for: it shows as a change, or it reaches no compared minion, or it is not compared.
 * The rule fails closed. A file reaches no minion only if none read it to any effect, and none had a gap that could hide it.
 */
import type { Edit } from '../../salt/operations/diff/edits.js';
import { STANDINGS, type Verdict, type Verdicts } from '../../salt/operations/diff/verdicts.js';

export const HEADINGS = ['shown', 'unreached', 'not_compared'] as const;
export type Heading = (typeof HEADINGS)[number];

export interface Account extends Pick<Edit, 'root' | 'file' | 'saltenv'> {
  readonly reason?: string;
}

/** What is known of a preview before any minion is compared. */
export interface Ledger {
  readonly edits: readonly Edit[];
  /** Whether the sides differ in nothing that a minion's reads would not tell. */
  readonly isAllInReads?: boolean;
  /** Whether the minions only stand for the top files' targets. */
  readonly madeUp?: boolean;
  /** The minions of the inventory that did not return, and so are not compared. */
  readonly silent?: readonly string[];
}

const STOPPED = 'a minion could not be compared, and may use it';

/** For a minion whose comparison did not finish. */
export const NO_VERDICTS: Verdicts = { verdicts: [], blind: { states: STOPPED, pillar: STOPPED } };

export class Accounts {
  private readonly verdicts = new Map<number, Verdict>();
  private blind: NonNullable<Verdicts['blind']> = {};

  /** With `isUpgrade`, the edits are all files of the tree, of which only those that Salt runs are listed. */
  constructor(
    private readonly ledger: Ledger,
    private readonly isUpgrade = false,
  ) {}

  add({ verdicts, blind }: Verdicts): void {
    const rank = ({ standing }: Verdict): number => STANDINGS.indexOf(standing);
    for (const verdict of verdicts) {
      const known = this.verdicts.get(verdict.edit);
      if (!known || rank(verdict) < rank(known)) this.verdicts.set(verdict.edit, verdict);
    }
    this.blind = { states: this.blind.states ?? blind?.states, pillar: this.blind.pillar ?? blind?.pillar };
  }

  files(): Record<Heading, Account[]> {
    const files: Record<Heading, Account[]> = { shown: [], unreached: [], not_compared: [] };
    const { edits } = this.ledger;
    const settings = new Set(edits.flatMap(({ root, file }) => (root === 'config' ? file : [])));
    for (const [index, edit] of edits.entries()) {
      const { root, file, saltenv, module, doubt } = edit;
      const verdict = this.verdicts.get(index);
      // A file of settings may lie in a root. If no minion read it there, it is listed once.
      if (root === 'states' && !verdict && settings.has(file)) continue;
      if (this.isUpgrade && !(verdict || module || doubt || file.endsWith('.sls'))) continue;
      const [heading, reason] = this.settle(edit, verdict);
      files[heading].push({ root, file, saltenv, reason });
    }
    return files;
  }

  private settle(edit: Edit, verdict: Verdict | undefined): [Heading, string?] {
    if (edit.doubt !== undefined) return ['not_compared', edit.doubt];
    if (verdict?.standing === 'shown') return ['shown'];
    if (verdict && verdict.standing !== 'same') return ['not_compared', verdict.reason];
    if (!verdict && edit.doubtIfUnread) return ['not_compared', edit.doubtIfUnread];
    const isSure = verdict ? verdict.holdsForAll : edit.isApart;
    const doubt = isSure ? undefined : this.doubtOn(edit, verdict !== undefined);
    if (doubt !== undefined) return ['not_compared', doubt];
    if (verdict) return ['unreached', 'it gives the same states and files'];
    if (edit.isUnserved) return ['unreached', 'the roots ignore it, or have another file in its place'];
    if (edit.root === 'outside') return ['unreached', 'it lies outside the roots'];
    return ['unreached', edit.module ? 'nothing calls it' : 'nothing reads it'];
  }

  private doubtOn({ root }: Edit, wasRead: boolean): string | undefined {
    if (!this.ledger.madeUp) return this.blind[root];
    return wasRead
      ? 'it changes nothing for the made-up minions, but may for real ones'
      : 'no made-up minion uses it, but a real one may';
  }
}
