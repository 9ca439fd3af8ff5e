/** A template can be compiled a third way, watched, for a host that wants the value of each of its expressions. */
import type { Origin } from '../../base/origin.js';
import type { Value } from '../../semantics/values/object.js';
import type { Template } from '../runtime/template.js';

/** A part of a watched template. `set` is a name that is assigned, and `output` a whole `{{ }}`. */
export interface Watched {
  readonly kind: 'read' | 'set' | 'output';
  /** Its index in the program's `sites`. */
  readonly site: number;
  /** For a variable. */
  readonly name?: string;
}

export interface Spy {
  /** `origin` is that of the entry which the expression has just looked up. It must not change `value`. */
  saw(template: Template, part: Watched, value: Value, origin: Origin | undefined): void;
}
