import type { FindingCode } from '../../base/codes.js';
import { Fault, type Place } from '../../base/fault.js';
import { fact, type Message, say, term } from '../../base/message.js';
import type { Random } from '../../semantics/library/random.js';
import { str } from '../../semantics/operations/print.js';
import { deepCopy } from '../../semantics/values/copy.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { Unknown, type Unseen } from '../../semantics/values/types.js';
import { isWatched, type Look, spoilWatchers, tell, unwatched } from '../../semantics/values/watch.js';
import {
  type Answers,
  describeCall,
  givesSecrets,
  isStockFunction,
  needsMaster,
} from '../context/answers.js';
import type { Effect, Journal, PillarPart } from '../context/journal.js';
import { lacking } from '../context/lacking.js';
import type { IdTest, Store } from '../context/minion.js';
import type { FunctionProvider, Mode, Question, RenderContext } from '../context/render-context.js';
import type { Job, Rendered } from '../context/renderer.js';
import type { MinionRequest } from '../context/request.js';
import { Trace } from '../context/trace.js';
import type { Ledger } from '../data/masking/ledger.js';
import { type Secrets, withoutIncludedNames } from '../data/masking/secrets.js';
import { type Root, whyElsewhere } from '../files/elsewhere.js';
import type { Faults } from '../files/faults.js';
import { requireTree } from '../files/file-roots.js';
import { unnoted } from '../files/reads.js';
import { identityOf, identityOfText } from '../files/reuse/identity.js';
import type { SharedStore } from '../files/reuse/store.js';
import type { Elsewhere, Environments, Site, SourceFile, Tree } from '../files/site.js';
import { callFunction, saltObject } from '../functions/salt-object.js';
import type { Release } from '../releases/release.js';
import { askerOf } from '../releases/stand-ins.js';
import { releaseKey } from '../releases/watched.js';
import { compileTemplate, runPipe } from '../renderers/pipe.js';
import type { Chance } from './chance.js';

/** What all contexts of one request have in common. */
export interface Shared {
  readonly site: Site;
  readonly request: MinionRequest;
  readonly mode: Mode;
  readonly release: Release;
  readonly withAdditions: boolean;
  readonly id: string;
  readonly grains: Dict;
  readonly answers: Answers;
  readonly functions: readonly FunctionProvider[];
  readonly journal: Journal;
  readonly chance: Chance;
  readonly secrets: Secrets;
}

const ID: Look<Scope> = { observe: (scope) => scope.id };
const NOW: Look<Scope> = { observe: (scope) => scope.now() };
const SALTENVS: Look<Scope> = { observe: (scope) => scope.saltenvs().join('\0') };
/** What reads a whole tree or snapshot is kept only for that revision. */
const TREE: Look<Scope> = { observe: (scope, saltenv) => identityOf(scope.tree(saltenv as string)) };
const SNAPSHOT: Look<Scope> = { observe: (scope) => identityOf(scope.site.snapshot) };

const ID_TESTS = new Map<IdTest, Look<Scope>>();
const QUESTIONS = new Map<Question<unknown>, Look<Scope>>();

/** Only the answer counts, and not what was read for it. */
function answerOf<T>(question: Question<T>, scope: Scope, key: string): T {
  return unwatched(() => unnoted(() => question(scope, key)));
}

function settingOf({ mode, withAdditions, request, site, grains }: Shared): string {
  const { saltenv, onUnanswered, unseals } = request;
  const spelled = JSON.stringify([
    mode,
    withAdditions,
    saltenv,
    onUnanswered,
    unseals,
    site.mayReadPillar,
    // Such grains fail a render where others only lack a name.
    askerOf(grains) !== undefined,
  ]);
  // It starts every key, and a short one is quicker to look up.
  return `[${identityOfText(spelled)}]`;
}

/** A RenderContext, but for its pillar. The states have one, and the pillar's own templates have others. */
export abstract class Scope implements RenderContext {
  readonly mode: Mode;
  readonly takesUnknowns: boolean;
  readonly release: Release;
  readonly withAdditions: boolean;
  readonly grains: Dict;
  readonly answers: Answers;
  readonly functions: readonly FunctionProvider[];
  readonly journal: Journal;
  readonly store: SharedStore | undefined;
  readonly trace: Trace | undefined;
  readonly ledger: Ledger | undefined = undefined;
  readonly forFunctions: RenderContext;
  abstract readonly pillar: Dict;
  abstract readonly secretFiles: boolean;

  private constants: string | undefined = undefined;
  private readonly parts = new Map<unknown, unknown>();

  protected constructor(
    protected readonly shared: Shared,
    readonly opts: Dict,
    protected readonly fileRoots: Environments,
    forFunctions?: RenderContext,
  ) {
    this.forFunctions = forFunctions ?? this;
    // The other modes report what each file read and imported, which a kept result would not tell.
    const reuses = shared.request.cache && ['plain', 'again', 'check', 'index'].includes(shared.mode);
    this.store = reuses ? shared.site.store : undefined;
    this.mode = shared.mode;
    this.takesUnknowns =
      (shared.request.onUnanswered ?? (shared.mode === 'check' ? 'unknown' : 'fail')) === 'unknown';
    this.release = shared.release;
    this.withAdditions = shared.withAdditions;
    this.grains = shared.grains;
    this.answers = shared.answers;
    this.functions = shared.functions;
    this.journal = shared.journal;
    this.trace = shared.mode === 'plain' ? undefined : new Trace(this);
  }

  get id(): string {
    tell(this, ID);
    return this.shared.id;
  }

  testId(test: IdTest, pattern: string): boolean {
    if (isWatched()) {
      if (!ID_TESTS.has(test))
        ID_TESTS.set(test, { observe: (scope, key) => test(scope.shared.id, key as string) });
      tell(this, ID_TESTS.get(test) as Look<Scope>, pattern);
    }
    return test(this.shared.id, pattern);
  }

  learn<T extends string | boolean | undefined>(question: Question<T>, key: string): T {
    if (!isWatched()) return answerOf(question, this, key);
    if (!QUESTIONS.has(question))
      QUESTIONS.set(question, {
        observe: (scope, asked) => answerOf(question, scope, asked as string),
      });
    tell(this, QUESTIONS.get(question) as Look<Scope>, key);
    return answerOf(question, this, key);
  }

  lacking(store: Store, key: Value, isRequired = false): Unseen | undefined {
    return lacking(this, store, key, isRequired);
  }

  get site(): Site {
    tell(this, SNAPSHOT);
    return this.shared.site;
  }

  /** A render that reads the request itself is not kept, since we cannot tell which fields it took. */
  get request(): MinionRequest {
    spoilWatchers();
    return this.shared.request;
  }

  get requestedSaltenv(): string | undefined {
    return this.shared.request.saltenv;
  }

  get unseals(): boolean {
    return this.shared.request.unseals;
  }

  get situation(): string {
    return `${releaseKey(this.release)}${this.setting}`;
  }

  get setting(): string {
    const { unknown, masksPillar } = this.journal;
    this.constants ??= settingOf(this.shared);
    return (unknown ? '?' : '') + (masksPillar ? '*' : '') + this.constants;
  }

  inputs(): object[] {
    const { forFunctions: other } = this;
    const own: object[] = [this, this.grains, this.pillar, this.opts, this.answers, saltObject(this)];
    // The grains ask the session, whichever context reads them.
    const asker = askerOf(this.grains);
    if (asker) own.push(asker);
    return other === this ? own : [...own, other, other.pillar, other.opts];
  }

  get saltenv(): string {
    return this.journal.running?.saltenv ?? this.shared.request.saltenv ?? 'base';
  }

  saltenvs(): string[] {
    tell(this, SALTENVS);
    return [...this.fileRoots.names()];
  }

  tree(saltenv: string): Tree | undefined {
    tell(this, TREE, saltenv);
    return this.fileRoots.tree(saltenv);
  }

  requireTree(saltenv: string): Tree {
    tell(this, TREE, saltenv);
    return requireTree(this.fileRoots, saltenv);
  }

  elsewhere(tree: Tree | undefined, path: string, root: Root = 'states'): Elsewhere | undefined {
    return whyElsewhere(this.shared.site, tree, path, root);
  }

  render(job: Job, pipe: string): Rendered {
    return runPipe(this, job, pipe);
  }

  compileTemplate(job: Job, fallback?: string): Rendered {
    return compileTemplate(this, job, fallback);
  }

  call(fun: string, args: Value[], kwargs?: Dict): Value {
    return callFunction(this, fun, args, kwargs);
  }

  ask(fun: string, args: readonly Value[], kwargs?: Dict, why?: Message): Value {
    const answer = this.answers.find(fun, args, kwargs);
    if (answer !== undefined) {
      if (givesSecrets(fun)) this.secret(answer);
      return answer;
    }
    // A plain render cannot carry an unknown value, so it fails here and is run again, traced.
    const needs = [describeCall(fun, args, kwargs)];
    const owner = say`${needsMaster(fun) ? say`master` : say`minion`}${why ? say` (${why})` : ''}`;
    const name = isStockFunction(this.release, fun) ? term(fun) : fun;
    if (!this.takesUnknowns || !this.trace) {
      const detail = say`${name} needs the ${owner}: run the call in \`needs\` there, and send its result in \`answers\``;
      throw new Fault('needs_answer', detail, { members: { needs } });
    }
    this.journal.need(needs[0]);
    this.warn(
      'unanswered',
      say`${fact('function', name)} needs the ${owner}, so its result is ${term(Unknown.text)}`,
    );
    this.journal.unknown = new Unknown(fun);
    return this.journal.unknown;
  }

  forPillar(pillar: Dict, opts: Dict, forFunctions?: RenderContext): RenderContext {
    return new PillarScope(this.shared, opts, pillar, forFunctions);
  }

  abstract compilePillar(faults: Faults): void;

  secret(value: Value): void {
    // A source that has no answer gives an empty mapping.
    if (value instanceof Unknown || (value instanceof Dict && value.size === 0)) return;
    // A kept result would not name its secrets again.
    spoilWatchers();
    if (this.journal.running) this.journal.secretsFetched++;
    if (!this.shared.site.samplePillar) this.shared.secrets.addSecret(this.kept(value));
  }

  loaded(file: SourceFile | undefined, by?: SourceFile): void {
    if (!file || !this.secretFiles) return;
    const isListed = this.shared.secrets.listsFile(file.path);
    // A kept result would not name the file again.
    if (isListed) spoilWatchers();
    this.journal.pillarLoads.push({ file, by, isListed });
  }

  pillarData(part: PillarPart): void {
    const kept = this.kept(part.data);
    this.journal.pillarParts.push({ ...part, data: kept });
    if (this.shared.site.samplePillar) return;
    this.shared.secrets.addPillar(() => withoutIncludedNames(kept), part);
  }

  /** Whatever a plain render has to say about values is said again by a traced one, so only that needs a copy. */
  private kept(value: Value): Value {
    return this.trace ? deepCopy(value) : value;
  }

  once<T>(make: (context: RenderContext) => T): T {
    spoilWatchers();
    return this.memo(make);
  }

  memo<T>(make: (context: RenderContext) => T): T {
    if (!this.parts.has(make)) this.parts.set(make, make(this));
    return this.parts.get(make) as T;
  }

  effect(kind?: Effect): void {
    this.journal.effect(kind);
  }

  now(): number {
    tell(this, NOW);
    return this.shared.chance.now();
  }

  random(): Random {
    return this.shared.chance.random();
  }

  log(level: string, message: string): void {
    this.journal.log(level, message);
  }

  warn(code: FindingCode, detail: Message, place?: Place): void {
    this.journal.warn(code, detail, place);
  }

  read(store: Store, steps: readonly Value[]): void {
    this.trace?.read(store, steps.map((step) => str(step)).join(':'));
  }
}

/** It has a trace of its own, so `/context` reports none of its reads. A request's `files` cannot steer it. */
class PillarScope extends Scope {
  readonly secretFiles = true;

  constructor(
    shared: Shared,
    opts: Dict,
    readonly pillar: Dict,
    forFunctions: RenderContext | undefined,
  ) {
    super(shared, opts, shared.site.snapshot.fileRoots, forFunctions);
  }

  /** What a pillar file asks for, as from `vault.read_secret`, comes from an external source. */
  override ask(fun: string, args: readonly Value[], kwargs?: Dict, why?: Message): Value {
    const answer = super.ask(fun, args, kwargs, why);
    this.secret(answer);
    return answer;
  }

  compilePillar(): void {
    // Its pillar is given.
  }
}
