import { toList } from '../../semantics/operations/iterate.js';
import type { Value } from '../../semantics/values/object.js';
import type { Unknown } from '../../semantics/values/types.js';
import type { Macro } from '../runtime/macro.js';
import type { Template } from '../runtime/template.js';
import { Arms } from '../tracing/arms.js';
import type { Plan } from './plan.js';
import { orElse } from './tolerance.js';

/** One arm of a template that a run has loaded. */
export interface ArmOf {
  readonly template: Template;
  readonly arm: number;
}

/**
 * Takes the decisions of one forced run. Where a test is unknown it heads for a missing arm, and gives the same
 * question the same answer throughout. A loop over unknown items runs once.
 */
export class Steering extends Arms {
  /** What follows a `break` must be seen too. */
  override readonly leavesLoops = false;
  readonly macros = new Map<Macro, ArmOf>();
  /** The arms that were entered although the values said otherwise. No minion may ever get there. */
  readonly overruled: ArmOf[] = [];
  /** Whether any decision has been ours yet. */
  hasSteered = false;
  private readonly answers = new Map<string, boolean>();
  private isInDoubt = false;
  private isAside = false;
  /** The `if` that was last passed over against its test. */
  private passedOver: ArmOf | undefined;

  /** With `overrules` it also goes against known tests and earlier answers, where that gains an arm. */
  constructor(
    private readonly plan: Plan,
    private readonly unknown: Unknown,
    private readonly overrules: boolean,
  ) {
    super();
  }

  /** The test or the items that are being worked out rest on an unknown value. */
  doubt(): void {
    this.isInDoubt = true;
  }

  /** Runs `work`, whose output is thrown away, as an import's is. The arms that it enters stay missing. */
  aside<T>(work: () => T): T {
    const outer = this.isAside;
    this.isAside = true;
    try {
      return work();
    } finally {
      this.isAside = outer;
    }
  }

  override enter(template: Template, arm: number): void {
    if (this.isAside) return;
    super.enter(template, arm);
    this.plan.enter(template, arm);
    if (!this.passedOver) return;
    if (template.program.arms[arm].previous !== undefined) this.overruled.push({ template, arm });
    this.passedOver = undefined;
  }

  override meet(arm: number): number {
    this.isInDoubt = false;
    return arm;
  }

  override takes(template: Template, arm: number, verdict: boolean): boolean {
    const { question, negated = false } = template.program.arms[arm];
    if (question === undefined) return verdict;
    const key = `${template.file} ${question}`;
    const answer = this.answers.get(key);
    const natural = this.isInDoubt ? answer !== undefined && answer !== negated : verdict;
    const isFree = this.isInDoubt && answer === undefined;
    const wanted = isFree || this.overrules ? this.preference(template, arm) : undefined;
    // With nothing to gain, the first arm is the likelier to write what the lines around it count on.
    const taken = wanted ?? (isFree || natural);
    if (isFree) this.answers.set(key, taken !== negated);
    else if (taken && !natural) this.overruled.push({ template, arm });
    else if (natural && !taken) this.passedOver = { template, arm };
    this.hasSteered ||= this.isInDoubt || taken !== natural;
    return taken;
  }

  override rounds(template: Template, arm: number, items: Value): Value {
    const known = orElse(
      () => toList(items),
      () => undefined,
    );
    const isFree = this.isInDoubt || known === undefined;
    const wanted = isFree || this.overrules ? this.preference(template, arm) : undefined;
    if (!isFree && wanted === undefined) return known;
    this.hasSteered = true;
    if (wanted === false) {
      if (!isFree) this.passedOver = { template, arm };
      return [];
    }
    if (known?.length) return known;
    if (!isFree) this.overruled.push({ template, arm });
    return [this.unknown];
  }

  override defined(template: Template, arm: number, macro: Macro): Macro {
    this.macros.set(macro, { template, arm });
    return macro;
  }

  /** Whether to enter `arm` or to pass it over. Nothing if neither gains anything. */
  private preference(template: Template, arm: number): boolean | undefined {
    if (this.isAside) return undefined;
    const [own, later] = [this.plan.gain(template, arm), this.plan.gainAfter(template, arm)];
    return own === 0 && later === 0 ? undefined : own >= later;
  }
}
