import { encodeReply, loadJson } from '../../semantics/json/index.js';
import { equals } from '../../semantics/operations/compare.js';
import { deepCopy } from '../../semantics/values/copy.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { type Look, tell } from '../../semantics/values/watch.js';
import type { Site } from '../files/site.js';
import type { Release } from '../releases/release.js';
import { ships } from '../releases/watched.js';

/** A call as `needs` shows it and as an answer repeats it: JSON, so a tuple is a list. */
export function describeCall(fun: string, args: readonly Value[], kwargs: Dict | undefined): Dict {
  return loadJson(encodeReply(Dict.of({ fun, args: [...args], kwargs: kwargs ?? new Dict() }))) as Dict;
}

/** Whether a call stands for a part of the pillar, which only the master has. */
function isPillarPart(fun: string): boolean {
  return /^(ext_pillar\.|renderer\.gpg$|pillar_(sls|file)$)/.test(fun);
}

export function needsMaster(fun: string): boolean {
  return isPillarPart(fun) || fun === 'state_file' || fun.startsWith('master_tops.');
}

/** Whether `fun` is one of Salt's functions or of our calls to the master. Any other name may be made from a secret. */
export function isStockFunction(release: Release, fun: string): boolean {
  return needsMaster(fun) || ships(release, fun);
}

/** Whether a call reads the pillar or another store of secrets. */
export function givesSecrets(fun: string): boolean {
  return isPillarPart(fun) || /^((pillar|vault|sdb)\.|state_file$|gpg\.decrypt$|nacl\.\w*dec)/.test(fun);
}

/** A request's `answers`, and then the site's. */
export class Answers {
  /** The site's answers are the same for all requests that share a cache. */
  private static readonly GIVEN: Look<Answers> = {
    observe: (answers, fun) => answers.givenFor(fun as string),
  };

  private static readonly OF_MODULE: Look<Answers> = {
    observe: (answers, module) => answers.hasModule(module as string),
  };

  private readonly byFunction = new Map<Value | undefined, Dict[]>();

  private readonly ofSite: Answers | undefined;

  constructor(given: readonly Dict[], site?: Site) {
    // A template can call any name, so an answer that holds secrets needs the pillar's scope.
    const shared = site?.answers?.filter(
      (answer) => site.mayReadPillar || !givesSecrets(answer.get('fun') as string),
    );
    this.ofSite = shared?.length ? new Answers(shared) : undefined;
    for (const answer of given) {
      const known = this.byFunction.get(answer.get('fun'));
      if (known) known.push(answer);
      else this.byFunction.set(answer.get('fun'), [answer]);
    }
  }

  private givenFor(fun: string): Dict[] | undefined {
    tell(this, Answers.GIVEN, fun);
    return this.byFunction.get(fun);
  }

  has(fun: string): boolean {
    return this.givenFor(fun) !== undefined || (this.ofSite?.has(fun) ?? false);
  }

  /** Whether any function of `module` has an answer. */
  hasModule(module: string): boolean {
    tell(this, Answers.OF_MODULE, module);
    const isIn = (fun: Value | undefined): boolean => String(fun).startsWith(`${module}.`);
    return [...this.byFunction.keys(), ...(this.ofSite?.byFunction.keys() ?? [])].some(isIn);
  }

  /** A fresh copy of the result for these very arguments, or else of the one for any. */
  find(fun: string, args: readonly Value[], kwargs: Dict | undefined): Value | undefined {
    const answers = this.givenFor(fun);
    if (!answers) return this.ofSite?.find(fun, args, kwargs);
    const call = describeCall(fun, args, kwargs);
    const fits = (answer: Dict): boolean =>
      equals(answer.get('args') ?? null, call.get('args') ?? null) &&
      equals(answer.get('kwargs') ?? new Dict(), call.get('kwargs') ?? null);
    const answer = answers.find(fits) ?? answers.find((candidate) => !candidate.has('args'));
    return answer ? deepCopy(answer.get('result') ?? null) : this.ofSite?.find(fun, args, kwargs);
  }
}
