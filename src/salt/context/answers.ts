import { encodeReply, loadJson } from '../../python/json/index.js';
import { equals } from '../../python/operations/compare.js';
import { deepCopy } from '../../python/values/copy.js';
import { Dict } from '../../python/values/dict.js';
import type { Value } from '../../python/values/object.js';

/** A call as `needs` shows it and as an answer repeats it: JSON, so a tuple is a list. */
export function describeCall(fun: string, args: readonly Value[], kwargs: Dict | undefined): Dict {
  return loadJson(encodeReply(Dict.of({ fun, args: [...args], kwargs: kwargs ?? new Dict() }))) as Dict;
}

/** A request's `answers`. */
export class Answers {
  private readonly byFunction = new Map<Value | undefined, Dict[]>();

  constructor(given: readonly Dict[]) {
    for (const answer of given) {
      const known = this.byFunction.get(answer.get('fun'));
      if (known) known.push(answer);
      else this.byFunction.set(answer.get('fun'), [answer]);
    }
  }

  has(fun: string): boolean {
    return this.byFunction.has(fun);
  }

  /** A fresh copy of the result for these very arguments, or else of the one for any. */
  find(fun: string, args: readonly Value[], kwargs: Dict | undefined): Value | undefined {
    const answers = this.byFunction.get(fun);
    if (!answers) return undefined;
    const call = describeCall(fun, args, kwargs);
    const fits = (answer: Dict): boolean =>
      equals(answer.get('args') ?? null, call.get('args') ?? null) &&
      equals(answer.get('kwargs') ?? new Dict(), call.get('kwargs') ?? null);
    const answer = answers.find(fits) ?? answers.find((candidate) => !candidate.has('args'));
    return answer && deepCopy(answer.get('result') ?? null);
  }
}
