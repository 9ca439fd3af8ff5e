/**
 * What one template's evaluation keeps. HCL goes on after a failure, with an unknown value in place of the
 * result, because the type of a branch that is not taken counts even where its evaluation fails.
 */
import { Fault } from '../../base/fault.js';
import { spend } from '../../base/limits.js';
import { isTemplateFault } from '../values/faults.js';
import { DYNAMIC, type Type } from '../values/types.js';
import { Computed, type HclValue } from '../values/value.js';

/** Making an Error costs about this many steps. */
const FAULT_STEPS = 100;

export class Run {
  /** The first failure so far. */
  fault?: Fault;
  /** Set while only a type is wanted. Nothing with an effect runs then. */
  onlyForType = false;

  /** Hears of a directive that depends on an unknown value. */
  undecided?(at: number): void;

  /** The result of `work`. If that fails, the failure is noted, and the result is an unknown value of `type`. */
  attempt(at: number, work: () => HclValue, type: Type = DYNAMIC): HclValue {
    try {
      return work();
    } catch (error) {
      if (error instanceof Fault) error.offset ??= at;
      if (!isTemplateFault(error)) throw error;
      spend(FAULT_STEPS);
      this.fault ??= error;
      return new Computed(type);
    }
  }

  /** Gives the failure of `work` to the caller, and does not note it. */
  apart<T>(work: () => T, onlyForType = false): [result: T, fault: Fault | undefined] {
    const outer = { fault: this.fault, onlyForType: this.onlyForType };
    this.fault = undefined;
    this.onlyForType ||= onlyForType;
    try {
      return [work(), this.fault];
    } finally {
      Object.assign(this, outer);
    }
  }

  /** Notes `fault`, if there is one, and says whether there was. */
  note(fault: Fault | undefined): boolean {
    this.fault ??= fault;
    return fault !== undefined;
  }
}
