/**
 * A render that meets an unknown value warns, and leaves more than that in the journal. Most real trees have such
 * renders for every minion, so a kept result holds all that they left, and leaves it again.
 */
import { deepCopy } from '../../semantics/values/copy.js';
import type { Dict } from '../../semantics/values/dict.js';
import type { Unknown } from '../../semantics/values/types.js';
import type { Look } from '../../semantics/values/watch.js';
import { identityOfText } from '../files/reuse/identity.js';
import { spellUnknown } from '../files/reuse/inputs.js';
import type { Gap, Journal, KeyedWarning } from './journal.js';

/** Bytes, roughly. */
const ENTRY_SIZE = 600;

/** What work can learn from the journal: the latest unknown value, and where earlier renders branched on one. */
export function pastOf({ unknown, branches }: Pick<Journal, 'unknown' | 'branches'>): string {
  // A number, since this is a part of many keys, and a tree may have dozens of such branches.
  return `${unknown ? spellUnknown(unknown) : ''} ${branches && identityOfText(branches)}`;
}

/** The journal as some work found it. */
export class JournalMark {
  static readonly PAST: Look<JournalMark> = { observe: pastOf };

  readonly unknown: Unknown | undefined;
  readonly branches: string;
  private readonly effects: number;
  private readonly warnings: number;
  private readonly needs: number;
  private readonly gaps: number;
  private readonly sealed: number;

  constructor(private readonly journal: Journal) {
    this.unknown = journal.unknown;
    this.branches = journal.branches;
    this.effects = journal.effects;
    this.warnings = journal.repeatableWarnings.length;
    this.needs = journal.needed.length;
    this.gaps = journal.gaps.length;
    this.sealed = journal.sealed.length;
  }

  /** Whether the work had an effect other than a warning that can be given again. */
  get hadOtherEffects(): boolean {
    const { effects, repeatableWarnings } = this.journal;
    return effects - this.effects !== repeatableWarnings.length - this.warnings;
  }

  /** What the work left in the journal, if anything. */
  left(): KeptWarnings | undefined {
    const { repeatableWarnings, needed, gaps, sealed, unknown, effects } = this.journal;
    const isAsBefore = effects === this.effects && unknown === this.unknown;
    if (isAsBefore && gaps.length === this.gaps && sealed.length === this.sealed) return undefined;
    return new KeptWarnings(
      repeatableWarnings.slice(this.warnings),
      needed.slice(this.needs).map(([key, call]) => [key, deepCopy(call)]),
      gaps.slice(this.gaps),
      sealed.slice(this.sealed),
      unknown === this.unknown ? undefined : unknown,
    );
  }
}

export class KeptWarnings {
  constructor(
    private readonly warnings: readonly KeyedWarning[],
    private readonly needs: readonly (readonly [key: string, call: Dict])[],
    private readonly gaps: readonly Gap[],
    private readonly sealed: readonly string[],
    private readonly unknown: Unknown | undefined,
  ) {}

  /** Bytes, roughly. */
  get size(): number {
    const ofNeeds = this.needs.reduce((sum, [key]) => sum + ENTRY_SIZE + 4 * key.length, 0);
    return (
      this.warnings.length * ENTRY_SIZE + ofNeeds + this.sealed.reduce((sum, { length }) => sum + length, 0)
    );
  }

  tell(journal: Journal): void {
    for (const warning of this.warnings) journal.addWarning(warning);
    for (const [key, call] of this.needs) journal.addNeed(key, deepCopy(call));
    for (const gap of this.gaps) journal.gaps.push(gap);
    for (const ciphertext of this.sealed) journal.sealed.push(ciphertext);
    if (this.unknown) journal.unknown = this.unknown;
  }
}
