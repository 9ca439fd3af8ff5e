import type { Value } from '../../semantics/values/object.js';
import type { Macro } from '../runtime/macro.js';
import type { Template } from '../runtime/template.js';

/** Notes the arms that a render enters. It leaves each decision to the values, where a forced run takes it itself. */
export class Arms {
  /** For each template, 1 at the number of each arm that was entered. */
  readonly entered = new Map<Template, Uint8Array>();
  /** The same for each `if` and `elif` whose test was false. No arm tells that where there is no `else`. */
  readonly passed = new Map<Template, Uint8Array>();
  /** Whether `break` and `continue` do anything. */
  readonly leavesLoops: boolean = true;

  enter(template: Template, arm: number): void {
    mark(this.entered, template, arm);
  }

  /** The test or the items of `arm` are about to be worked out. Gives `arm`. */
  meet(arm: number): number {
    return arm;
  }

  /** Whether to enter an `if` whose test gave `verdict`. */
  takes(template: Template, arm: number, verdict: boolean): boolean {
    if (!verdict) mark(this.passed, template, arm);
    return verdict;
  }

  /** What a loop over `items` goes over. */
  rounds(_template: Template, _arm: number, items: Value): Value {
    return items;
  }

  /** The render has made the macro whose body is `arm`. Gives `macro`. */
  defined(_template: Template, _arm: number, macro: Macro): Macro {
    return macro;
  }
}

function mark(all: Map<Template, Uint8Array>, template: Template, arm: number): void {
  let marks = all.get(template);
  if (!marks) {
    marks = new Uint8Array(template.program.arms.length);
    all.set(template, marks);
  }
  marks[arm] = 1;
}
