import { randomBytes } from 'node:crypto';
import { Fault, type Place } from '../../base/fault.js';
import { checkSize } from '../../base/limits.js';
import { nearMatches } from '../../base/near.js';
import { Random } from '../../python/library/random.js';
import { str } from '../../python/operations/print.js';
import { deepCopy } from '../../python/values/copy.js';
import { Dict } from '../../python/values/dict.js';
import type { Value } from '../../python/values/object.js';
import { numberOf, textOf, Unknown } from '../../python/values/types.js';
import { Answers, describeCall } from '../context/answers.js';
import type { Minion } from '../context/minion.js';
import { Trace } from '../context/trace.js';
import { type Mask, Secrets } from '../data/mask.js';
import { update } from '../data/merge.js';
import { overlaid, readOverlay } from '../files/overlay.js';
import type { Site, SourceFile, Tree } from '../files/site.js';
import { findSls } from '../files/sls.js';
import { compilePillar } from '../pillar/compile.js';
import { Merging } from '../pillar/merging.js';
import { defaultOpts } from '../releases/default-opts.js';
import type { Profile } from '../releases/path-variables.js';
import { PLATFORM_NAMES, platformGrains } from '../releases/platforms.js';
import type { SaltEnvironment } from '../renderers/jinja/environment.js';
import { Replays } from '../renderers/jinja/replays.js';

export interface Warning {
  readonly code: string;
  readonly detail: string;
  readonly place?: Place;
  readonly severity?: string;
}

/** Gives a route's own fields of the reply, such as `data`. */
export type Operation = (session: Session) => Dict;

/**
 * A `plain` render is the quickest. The others are traced: they know the place of everything, and can
 * go on with unknown values. `check` also looks for retyped values, and `explain` gives every entry an origin.
 */
export type Mode = 'plain' | 'traced' | 'check' | 'explain';

/** What a log entry counts for beside its message, so that empty ones cannot pile up. */
const LOG_OVERHEAD = 32;

/** One request: the minion that it describes, and all that rendering changes. */
export class Session implements Minion {
  readonly request: Dict;
  readonly id: string;
  readonly grains: Dict;
  readonly opts: Dict;
  readonly profile: Profile;
  readonly requestedSaltenv: string | undefined;
  readonly pillarenv: string | undefined;
  readonly answers: Answers;
  readonly trace: Trace | undefined;
  readonly replays = new Replays(this);
  readonly warnings: Warning[] = [];
  readonly logs: Dict[] = [];
  readonly mask: Mask;
  /** False once the clock or chance was used without being pinned. */
  repeatable = true;
  /** The innermost running render. */
  environment: SaltEnvironment | undefined = undefined;

  private readonly secrets = new Secrets((text) => this.isName(text));
  private readonly overlay: Map<string, SourceFile> | undefined;
  private readonly trees = new Map<string, Tree>();
  private readonly parts = new Map<unknown, unknown>();
  private readonly warned = new Set<string>();
  private finishedPillar: Dict | undefined = undefined;
  private partialPillar: Dict | undefined = undefined;
  private generator: Random | undefined = undefined;
  private clock: number | undefined = undefined;
  private loggedSize = 0;

  /** `readRequest` gives a fresh copy each time, since templates change what they are given. */
  constructor(
    readonly site: Site,
    readonly readRequest: () => Dict,
    readonly mode: Mode,
    request = readRequest(),
  ) {
    this.request = request;
    this.profile = (this.text('profile') ?? 'default') as Profile;
    this.requestedSaltenv = this.text('saltenv');
    this.answers = new Answers(request.get('answers'));
    this.grains = this.readGrains();
    this.id = this.text('id') ?? str(this.grains.get('id') ?? 'minion');
    this.grains.set('id', this.id);
    this.opts = defaultOpts()
      .update(deepCopy(site.opts))
      .update(this.dict('opts') ?? new Dict());
    this.pillarenv = this.text('pillarenv') ?? textOf(this.opts.get('pillarenv'));
    this.opts.set('id', this.id).set('saltenv', this.requestedSaltenv ?? null);
    this.opts.set('pillarenv', this.pillarenv ?? null);
    this.trace = mode === 'plain' ? undefined : new Trace(this);
    this.trace?.follow('opts', this.opts);
    this.trace?.follow('grains', this.grains);
    this.opts.set('grains', this.grains);
    const files = this.dict('files');
    this.overlay = files && readOverlay(files);
    this.mask = this.secrets.mask;
    this.secrets.add(() => {
      const pristine = readRequest();
      return [pristine.get('pillar') ?? null, pristine.get('pillar_override') ?? null];
    });
  }

  /** What `make` gives, made once for this request. A WeakMap of sessions would carry each past minor collections. */
  once<T>(make: (session: Session) => T): T {
    if (!this.parts.has(make)) this.parts.set(make, make(this));
    return this.parts.get(make) as T;
  }

  text(field: string): string | undefined {
    return textOf(this.request.get(field));
  }

  dict(field: string): Dict | undefined {
    const value = this.request.get(field);
    return value instanceof Dict ? value : undefined;
  }

  private readGrains(): Dict {
    const given = this.dict('grains') ?? new Dict();
    const platform = this.text('platform');
    if (platform === undefined) return given;
    const grains = platformGrains(platform);
    if (grains) return update(grains, given);
    const suggestions = nearMatches(platform, PLATFORM_NAMES);
    throw new Fault('bad_request', `there is no platform '${platform}' in GET /platforms`, { suggestions });
  }

  get traced(): boolean {
    return this.trace !== undefined;
  }

  get saltenv(): string {
    return this.environment?.saltenv ?? this.requestedSaltenv ?? 'base';
  }

  get compilingPillar(): boolean {
    return this.partialPillar !== undefined;
  }

  get pillar(): Dict {
    if (this.partialPillar) return this.partialPillar;
    if (!this.finishedPillar) {
      const own = this.dict('pillar') ?? this.mountedPillar();
      const override = this.dict('pillar_override');
      const pillar = override?.size ? new Merging(this.opts).merge(own, override) : own;
      this.trace?.follow('pillar', pillar);
      this.opts.set('pillar', pillar);
      this.finishedPillar = pillar;
    }
    return this.finishedPillar;
  }

  private mountedPillar(): Dict {
    const { snapshot, mayReadPillar } = this.site;
    if (snapshot.pillarRoots.names().length === 0 && snapshot.gitPillars.length === 0) return new Dict();
    if (!mayReadPillar) {
      throw new Fault(
        'forbidden',
        "the mounted pillar needs the scope 'pillar'; without it, send a `pillar` of your own",
      );
    }
    return compilePillar(this);
  }

  /** Templates see `pillar` during `work`, which compiles the real one. */
  withPillar<T>(pillar: Dict, work: () => T): T {
    const outer = this.partialPillar;
    this.partialPillar = pillar;
    try {
      return work();
    } finally {
      this.partialPillar = outer;
    }
  }

  /** Keeps the values in `value` out of errors and warnings. */
  secret(value: Value): void {
    if (this.site.samplePillar) return;
    // Whatever a plain render has to say about values is said again by a traced one, so only that needs a copy.
    const kept = this.traced ? deepCopy(value) : value;
    this.secrets.add(() => kept);
  }

  private isName(text: string): boolean {
    const tree = this.tree(this.saltenv);
    return this.saltenvs().includes(text) || (tree !== undefined && findSls(tree, text) !== undefined);
  }

  saltenvs(): string[] {
    const names = this.site.snapshot.fileRoots.names();
    return this.overlay && !names.includes(this.overlaidSaltenv)
      ? [this.overlaidSaltenv, ...names]
      : [...names];
  }

  private get overlaidSaltenv(): string {
    return this.requestedSaltenv ?? 'base';
  }

  tree(saltenv: string): Tree | undefined {
    const mounted = this.site.snapshot.fileRoots.tree(saltenv);
    // A request's files must not steer the pillar's templates.
    if (!this.overlay || saltenv !== this.overlaidSaltenv || this.compilingPillar) return mounted;
    if (!mounted && saltenv !== 'base') return undefined;
    const tree = this.trees.get(saltenv) ?? overlaid(mounted, this.overlay);
    this.trees.set(saltenv, tree);
    return tree;
  }

  requireTree(saltenv: string): Tree {
    // Salt always has `base`, even with no root for it.
    const tree = this.tree(saltenv) ?? (saltenv === 'base' ? overlaid(undefined, new Map()) : undefined);
    if (tree) return tree;
    const suggestions = nearMatches(saltenv, this.site.snapshot.fileRoots.names());
    throw new Fault('not_found', `there is no saltenv '${saltenv}'`, { suggestions });
  }

  now(): number {
    const given = this.request.get('now') ?? null;
    if (given === null) this.repeatable = false;
    this.clock ??= given === null ? Date.now() / 1000 : secondsOf(given);
    return this.clock;
  }

  random(): Random {
    this.replays.spoil();
    const seed = this.request.get('seed') ?? null;
    if (seed === null) this.repeatable = false;
    this.generator ??= new Random(seed ?? randomBytes(32).toString('hex'));
    return this.generator;
  }

  ask(fun: string, args: readonly Value[], kwargs?: Dict): Value {
    const answer = this.answers.find(fun, args, kwargs);
    if (answer !== undefined) return answer;
    const needs = [describeCall(fun, args, kwargs)];
    const lenient =
      (this.text('on_unanswered') ?? (this.mode === 'check' ? 'unknown' : 'fail')) === 'unknown';
    // A plain render cannot carry an unknown value, so it fails here and is run again, traced.
    if (!lenient || !this.trace) {
      const detail = `${fun} needs the minion: run the call in \`needs\` there, and send its result in \`answers\``;
      throw new Fault('needs_answer', detail, { members: { needs } });
    }
    this.warn('unanswered', `${fun} needs the minion, so its result is ${Unknown.text}`);
    this.trace.unknown = new Unknown(fun);
    return this.trace.unknown;
  }

  log(level: string, message: string): void {
    const place = this.environment?.place();
    this.addLog(Dict.of({ level, message, file: place?.file, line: place?.line }));
  }

  addLog(entry: Dict): void {
    this.loggedSize += (entry.get('message') as string).length + LOG_OVERHEAD;
    checkSize(this.loggedSize);
    this.logs.push(entry);
  }

  warn(code: string, detail: string, place = this.environment?.place()): void {
    this.replays.spoil();
    const key = `${code}:${place?.file}:${place?.line}:${detail}`;
    if (this.warned.has(key)) return;
    this.warned.add(key);
    this.warnings.push({ code, detail, place });
  }

  read(source: 'grains' | 'pillar' | 'opts', steps: readonly Value[]): void {
    this.trace?.read(source, steps.map((step) => str(step)).join(':'));
  }
}

function secondsOf(now: Value): number {
  // JavaScript would read a time without a zone as the server's local time.
  const zoned = str(now).replace(/[T ]\d\d:[\d:.]+$/, '$&Z');
  const seconds = Number(numberOf(now) ?? Date.parse(zoned) / 1000);
  if (Number.isFinite(seconds)) return seconds;
  throw new Fault('bad_request', 'now: must be an ISO 8601 time, or seconds since 1970');
}
