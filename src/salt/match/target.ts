/**
 * Salt's matchers. matchers.ts has them by name, compound.ts the boolean grammar, nodegroups.ts the
 * expansion of groups, and subdict.ts the `key:pattern` rule that grains and pillar share.
 */
import type { Message } from '../../base/message.js';
import type { Value } from '../../semantics/values/object.js';
import type { Tuple } from '../../semantics/values/types.js';
import type { Minion } from '../context/minion.js';

/** What a target is held against. */
export interface Subject {
  readonly minion: Pick<Minion, 'id' | 'testId' | 'release' | 'grains' | 'pillar' | 'opts' | 'read' | 'warn'>;
  /** In place of the minion's own, where a `match.*` call names another. */
  readonly id?: string;
  /** Hears why a target can never match, where Salt would only write that to its log. */
  readonly complain?: (reason: Message) => void;
  /** Whether `I@` and `J@` take their patterns as plain text, as they do for the mine. */
  readonly exactPillar?: boolean;
  /** Whether the master's `CkMinions` decides, and not the minion. */
  readonly onMaster?: boolean;
}

/** Salt's `ipcidr` matcher gives `[]` for a bad target, and a compound one `()` for empty brackets. */
export type Verdict = boolean | [] | Tuple;

export type Matcher = (subject: Subject, target: Value, delimiter?: string) => Verdict;
