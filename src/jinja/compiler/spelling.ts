import { repr } from '../../semantics/operations/print.js';
import type { Expr } from '../syntax/nodes.js';

const LONGEST = 120;

/** A chain of lookups as a message names it, such as `mine[...][0]`. What is not a name or a constant key is `...`. */
export function spelling(node: Expr): string {
  let text = '';
  for (let step: Expr | null = node; step && text.length < LONGEST; step = step.node) {
    if (step.kind === 'Name') return step.name + text;
    if (step.kind === 'Getattr') text = `.${step.attr}${text}`;
    else if (step.kind === 'Getitem')
      text = `[${step.arg.kind === 'Const' ? repr(step.arg.value) : '...'}]${text}`;
    else if (step.kind === 'Call') text = `(...)${text}`;
    else break;
  }
  return `(...)${text}`;
}
