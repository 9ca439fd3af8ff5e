import { limits, overLimit } from '../../base/limits.js';
import { say } from '../../base/message.js';
import { Tuple } from '../../semantics/values/types.js';
import type { Verdict } from './target.js';

/** An operator, or the verdict on a word. */
export type Token = string | Verdict;

/** `undefined` stands for a part on which Python's `eval` would raise, were it reached. */
type Outcome = Verdict | undefined;

/** Works out `not`, `and`, `or` and brackets as Salt's `eval` does. Gives `undefined` for a malformed target. */
export function evaluate(tokens: readonly Token[]): Verdict | undefined {
  let next = 0;
  let depth = 0;
  let malformed = false;

  function take(operator: string): boolean {
    if (tokens[next] !== operator) return false;
    next++;
    return true;
  }

  function either(): Outcome {
    let outcome = both();
    while (take('or')) {
      const right = both();
      if (outcome !== undefined && outcome !== true) outcome = right;
    }
    return outcome;
  }

  function both(): Outcome {
    let outcome = negation();
    // Salt reads `a not b` as `a and not b`.
    while (take('and') || tokens[next] === 'not') {
      const right = negation();
      if (outcome === true) outcome = right;
    }
    return outcome;
  }

  function negation(): Outcome {
    if (!take('not')) return operand();
    const outcome = operand();
    return outcome === undefined ? undefined : outcome !== true;
  }

  function operand(): Outcome {
    const token = tokens[next];
    let outcome: Outcome;
    if (token === '(') outcome = bracket();
    else if (token === undefined || typeof token === 'string') malformed = true;
    else {
      outcome = token;
      next++;
    }
    // To Python, a bracket that follows an operand is a call.
    while (tokens[next] === '(') {
      bracket();
      outcome = undefined;
    }
    return outcome;
  }

  function bracket(): Outcome {
    next++;
    if (take(')')) return new Tuple([]);
    if (++depth > limits().nesting)
      throw overLimit('nesting', say`a target's brackets are nested too deeply`);
    const outcome = either();
    depth--;
    if (!take(')')) malformed = true;
    return outcome;
  }

  const outcome = either();
  return malformed || next < tokens.length ? undefined : outcome;
}
