/** The tree of a template, under the names of Go's `text/template/parse`. `at` is an offset in its text. */

import { Fault } from '../../base/fault.js';
import type { Message, Suggestion } from '../../base/message.js';
import type { GoValue } from '../values.js';

export interface Template {
  readonly root: readonly Node[];
  /** What `define` and `block` named. */
  readonly defined: ReadonlyMap<string, readonly Node[]>;
}

export type Node =
  | { readonly type: 'text'; readonly at: number; readonly text: string }
  | { readonly type: 'action'; readonly at: number; readonly pipe: Pipe }
  | { readonly type: 'break' | 'continue'; readonly at: number }
  | TemplateCall
  | Control;

export interface TemplateCall {
  readonly type: 'template';
  readonly at: number;
  readonly name: string;
  readonly pipe?: Pipe;
}

export interface Control {
  readonly type: 'if' | 'with' | 'range';
  readonly at: number;
  /** One, and one more for each `else if` or `else with`. */
  readonly branches: readonly { readonly pipe: Pipe; readonly body: readonly Node[] }[];
  readonly otherwise: readonly Node[];
}

export interface Pipe {
  readonly type: 'pipe';
  readonly at: number;
  /** The variables that get the result. */
  readonly variables: readonly string[];
  /** Whether they are set with `=`, and not declared with `:=`. */
  readonly assigns: boolean;
  /** Each is a function, a field or a value, and then its arguments. */
  readonly commands: readonly (readonly Term[])[];
}

export type Term =
  | Pipe
  | { readonly type: 'constant'; readonly at: number; readonly value: GoValue }
  /** `overflow` is a number that only a uint64 holds, which Go parses and then cannot use. */
  | { readonly type: 'dot' | 'nil' | 'overflow'; readonly at: number }
  | { readonly type: 'variable' | 'function'; readonly at: number; readonly name: string }
  | Chain;

/** `.a.b`, `$x.a` or `(pipeline).a`. */
export interface Chain {
  readonly type: 'chain';
  readonly at: number;
  readonly receiver: Term;
  readonly fields: readonly { readonly at: number; readonly name: string }[];
}

export function syntaxError(detail: Message, offset: number, suggestions: Suggestion[] = []): Fault {
  return new Fault('syntax', detail, { offset, suggestions });
}
