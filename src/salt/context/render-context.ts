/**
 * What the code below a Session sees of a request. A Session hands its capabilities in through these interfaces,
 * so that functions, renderers and the pillar compiler can call one another without importing one another.
 */

import type { Builtin } from '../../semantics/values/builtin.js';
import type { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import type { Ledger } from '../data/masking/ledger.js';
import type { Root } from '../files/elsewhere.js';
import type { Faults } from '../files/faults.js';
import type { SharedStore } from '../files/reuse/store.js';
import type { Elsewhere, Site, Tree } from '../files/site.js';
import type { Answers } from './answers.js';
import type { Effect, Journal, PillarPart } from './journal.js';
import type { Minion } from './minion.js';
import type { Job, Rendered } from './renderer.js';
import type { MinionRequest } from './request.js';
import type { Trace } from './trace.js';

/**
 * A `plain` render is the quickest. The others are traced: they know the place of everything, and can
 * go on with unknown values. `check` also looks for retyped values, and `explain` gives every entry an origin.
 * `index` does that too and notes each lookup, and its results are kept as a check's are. `again` is the second run of a request whose plain run failed.
 */
export type Mode = 'plain' | 'again' | 'traced' | 'check' | 'explain' | 'index';

export function givesOrigins(mode: Mode): boolean {
  return mode === 'explain' || mode === 'index';
}

/** Whether its renders note their arms, and tell them again if they were kept. */
export function notesArms(mode: Mode): boolean {
  return mode === 'check' || mode === 'index';
}

export type Question<T> = (context: RenderContext, key: string) => T;

/** A set of execution functions. */
export interface FunctionProvider {
  /** True only if every result follows from the request and the roots, or reports its own `effect`. */
  readonly pure?: boolean;
  find(name: string): Builtin<RenderContext> | undefined;
}

export interface RenderContext extends Minion {
  readonly site: Site;
  readonly request: MinionRequest;
  /** The request's `saltenv`. It is part of `situation`, so a cache need not see `request` read for it. */
  readonly requestedSaltenv: string | undefined;
  /** The request's field of that name. */
  readonly unseals: boolean;
  readonly mode: Mode;
  /** Absent in a plain render. */
  readonly trace: Trace | undefined;
  /** Only in a render that masking repeats. */
  readonly ledger: Ledger | undefined;
  readonly journal: Journal;
  readonly answers: Answers;
  /** The first that has a name wins. */
  readonly functions: readonly FunctionProvider[];
  /** Where the functions that its templates call run. Only in the pillar is that another context. */
  readonly forFunctions: RenderContext;
  /** Whether we fill in the variables that Salt leaves blank, as the `default` profile does. */
  readonly withAdditions: boolean;
  /** Whether the text of the files that it renders is secret, as the pillar's is. */
  readonly secretFiles: boolean;

  /** Where results are kept across requests. Absent if this request may use none. */
  readonly store: SharedStore | undefined;
  /** All that a result depends on and that is not read through `inputs`, as the start of a cache key. */
  readonly situation: string;
  /** The same without the release, for `reuseInAnyRelease`. */
  readonly setting: string;

  /** The objects through which a template reads this context. Each tells a watching cache of every read. */
  inputs(): object[];
  /** The saltenvs that are served, in order. */
  saltenvs(): string[];
  /** Fails with `not_found` if there is no such saltenv. */
  requireTree(saltenv: string): Tree;
  /** Why `path`, which `tree` lacks, may be on the master all the same. A folder's path ends in a slash. */
  elsewhere(tree: Tree | undefined, path: string, root?: Root): Elsewhere | undefined;
  /** Runs a file through `pipe`, whatever its shebang says. */
  render(job: Job, pipe: string): Rendered;
  /** Runs a file through its shebang's pipe, or else `fallback`, or else the option `renderer`. */
  compileTemplate(job: Job, fallback?: string): Rendered;
  /** Calls an execution function as `salt[fun](...)` does in a template. */
  call(fun: string, args: Value[], kwargs?: Dict): Value;
  /** What `question` gives. A kept result depends on that, and not on all that it read. `question` must be a constant. */
  learn<T extends string | boolean | undefined>(question: Question<T>, key: string): T;
  /** Tells every cache that the running code did something that it could not repeat. */
  effect(kind?: Effect): void;
  /** Hides the values in `value` from messages and diffs, as for what was decrypted or came from an external source. */
  secret(value: Value): void;
  /** Names the data of a pillar file. The level of masking says how much of it is hidden. */
  pillarData(part: PillarPart): void;
  /** A context for the pillar's own templates, which see `pillar` and `opts` there. */
  forPillar(pillar: Dict, opts: Dict, forFunctions?: RenderContext): RenderContext;
  /** Makes the pillar now. What fails goes to `faults`, and `pillar` then holds it as unknown. */
  compilePillar(faults: Faults): void;
  /**
   * What `make` gives, made once for this context. A WeakMap keyed by contexts would do the same,
   * but V8 frees such keys only in its slow, full collections. A render that uses it is not kept, since a cache
   * cannot see what it reads or leaves there.
   */
  once<T>(make: (context: RenderContext) => T): T;
  /** `once`, for an object that only saves work, or that tells of its own reads. */
  memo<T>(make: (context: RenderContext) => T): T;
}
