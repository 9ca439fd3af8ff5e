import type { FindingCode } from '../../base/codes.js';
import type { Place } from '../../base/fault.js';
import { checkSize } from '../../base/limits.js';
import type { Message } from '../../base/message.js';
import type { Environment } from '../../jinja/runtime/environment.js';
import { repr } from '../../semantics/operations/print.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { Unknown } from '../../semantics/values/types.js';
import type { Root } from '../files/elsewhere.js';
import type { Elsewhere, SourceFile } from '../files/site.js';
import type { Lookup } from './lookups.js';
import { placeFields } from './places.js';
import type { Reached } from './reached.js';
import type { Render } from './renderer.js';
import type { FileWatcher } from './watcher.js';

export interface Warning {
  readonly code: FindingCode;
  readonly detail: Message;
  readonly place?: Place;
  readonly severity?: string;
}

/** Only the first of each `key` is shown. */
export interface KeyedWarning extends Warning {
  readonly key: string;
}

/**
 * `impure`: the same request may give another result next time, as with the clock.
 * `stateful`: the request as a whole is repeatable, but this part depends on what ran before it, as a seeded draw does.
 */
export type Effect = 'impure' | 'stateful';

/** A template that is being rendered. Only Jinja has a frame and a tracer. */
export interface Running extends Partial<Pick<Environment, 'frame' | 'tracer'>> {
  readonly saltenv: string;
  /** Where it stands now. */
  place(): Place | undefined;
}

/** The data of one pillar file. */
export interface PillarPart {
  readonly data: Value;
  readonly file: SourceFile;
  readonly sls: string;
}

/** A file that a pillar's template imported or read. */
export interface PillarLoad {
  readonly file: SourceFile;
  /** The file whose render loaded it as a template. */
  readonly by?: SourceFile;
  /** Whether `saltern.secrets` lists it. */
  readonly isListed: boolean;
}

/** A file that was asked for, and lives elsewhere. */
export interface Gap {
  readonly path: string;
  readonly root: Root;
  readonly reason: Elsewhere;
  /** Where it was asked for. A template may have made the path from a secret, and masking goes by this. */
  readonly place?: Place;
}

/** The pillar and the states often have files of one path, such as `top.sls` or `nginx/init.sls`. */
export function fileOf(place: Place | undefined): string {
  return `${place?.inPillar ? 'pillar' : 'states'} ${place?.file}`;
}

export function spotOf(place: Place | undefined): string {
  return `${fileOf(place)}:${place?.line}:${place?.column}\0`;
}

/** These follow from what a render read, and their givers keep no other note of them. */
const REPEATABLE: readonly FindingCode[] = [
  'assumed_root',
  'bad_target',
  'env_order',
  'ignored_defaults',
  'inventory_gap',
  'invisible_character',
  'missing_source',
  'misspelt_key',
  'relative_import',
  'retyped',
  'stand_in',
  'unanswered',
  'unknown_branch',
];

/** What a log entry counts for beside its message, so that empty ones cannot pile up. */
const LOG_OVERHEAD = 32;

/** All that one request's renders leave behind beside their results. The pillar's context shares it. */
export class Journal {
  readonly warnings: Warning[] = [];
  readonly logs: Dict[] = [];
  /** The calls that had no answer and that the real minion would make, each once. */
  readonly needs = new Map<string, Dict>();
  /** The path of each pillar SLS that was asked for, and whether its data was seen. */
  readonly pillarFiles = new Map<string, boolean>();
  /** The files that stayed unknown, since they live elsewhere. */
  readonly gaps: Gap[] = [];
  /** What `pillarData` was told. A kept pillar tells it again. */
  readonly pillarParts: PillarPart[] = [];
  readonly pillarLoads: PillarLoad[] = [];
  /** In a check, the arms that each render entered, unless it failed. A kept render tells them again. */
  readonly reached: Reached[] = [];
  /** For the index. A kept render tells these again too. */
  readonly lookups: Lookup[] = [];
  /** How many renders have failed in a way that may be kept. They are not in `reached`. */
  failures = 0;
  /** How many secrets templates have fetched, as from a vault. */
  secretsFetched = 0;
  /** The host's name that each placeholder stands for: see placeholders.ts. */
  readonly namesByPlaceholder = new Map<string, string>();
  /** Masking repeats those whose results it shows. */
  readonly renders: Render[] = [];
  /** For kept-warnings.ts: each such warning and each need as it was given, with the repeats. */
  readonly repeatableWarnings: KeyedWarning[] = [];
  readonly needed: [key: string, call: Dict][] = [];
  /** The places of the branches on unknown values so far, spelled out. */
  branches = '';
  /** A cache may keep what ran while this count grew only by `repeatableWarnings`. */
  effects = 0;
  /** Whether the same request would always give the same reply. */
  repeatable = true;
  /** The latest unknown value, once a call has given one. */
  unknown: Unknown | undefined = undefined;
  /** The ciphertexts that were left unknown or got a stand-in, with the repeats. A kept render tells them again. */
  readonly sealed: string[] = [];
  /** Whether `pillar.get` and its kin now give asterisks, as in a release that masks them outside Jinja. */
  masksPillar = false;
  /** The innermost running template. */
  running: Running | undefined = undefined;
  watcher: FileWatcher | undefined = undefined;

  private readonly warned = new Set<string>();
  /** The files that have branched on an unknown value. */
  private readonly branched = new Set<string>();
  /** A caller may empty `warnings` before masking asks for a kept render's job, which rests on these. */
  private readonly allBranches: Place[] = [];
  private loggedSize = 0;
  /** Where the present render's `repeatableWarnings` start. */
  private firstOfRender: number | undefined = undefined;
  private fetchedBeforeRender = 0;

  effect(kind: Effect = 'impure'): void {
    this.effects++;
    if (kind === 'impure') this.repeatable = false;
  }

  /** Logs and warnings during `work` get their place from `template`. */
  within<T>(template: Running, work: () => T): T {
    const outer = this.running;
    this.running = template;
    try {
      return work();
    } finally {
      this.running = outer;
    }
  }

  /** Runs `work` as one render. Inside a template it is a part of that one's. */
  rendering<T>(work: () => T): T {
    const outer = this.firstOfRender;
    if (outer === undefined) this.fetchedBeforeRender = this.secretsFetched;
    if (!this.running) this.firstOfRender = this.repeatableWarnings.length;
    try {
      return work();
    } finally {
      this.firstOfRender = outer;
    }
  }

  /** Whether the present render has fetched a secret, so that no part of its text may be kept. */
  get hasFetchedSecret(): boolean {
    return this.secretsFetched > (this.firstOfRender === undefined ? 0 : this.fetchedBeforeRender);
  }

  /**
   * The branches on unknown values that the present render has met, or outside a render all so far. That a macro
   * branched for an earlier file says nothing of what it wrote for this one.
   */
  branchPlaces(): readonly Place[] {
    if (this.firstOfRender === undefined) return this.allBranches;
    const places = new Map<string, Place>();
    for (const { code, place } of this.repeatableWarnings.slice(this.firstOfRender)) {
      if (code === 'unknown_branch' && place) places.set(spotOf(place), place);
    }
    return [...places.values()];
  }

  /** Runs `work` with `masksPillar` set to `masks`. */
  masking<T>(masks: boolean, work: () => T): T {
    const outer = this.masksPillar;
    this.masksPillar = masks;
    try {
      return work();
    } finally {
      this.masksPillar = outer;
    }
  }

  /** Runs `work`, which is no part of the minion's run, with `unknown` values. Its warnings and arms are forgotten. */
  aside<T>(unknown: Unknown | undefined, work: () => T): T {
    const [outer, warnings, reached] = [this.unknown, this.warnings.length, this.reached.length];
    const [repeatable, branches] = [this.repeatableWarnings.length, this.allBranches.length];
    this.unknown = unknown;
    try {
      return work();
    } finally {
      this.unknown = outer;
      this.warnings.length = warnings;
      this.repeatableWarnings.length = repeatable;
      this.allBranches.length = branches;
      this.reached.length = reached;
    }
  }

  log(level: string, message: string): void {
    this.addLog(Dict.of({ level, message, ...placeFields(this.running?.place()) }));
  }

  addLog(entry: Dict): void {
    this.loggedSize += (entry.get('message') as string).length + LOG_OVERHEAD;
    checkSize(this.loggedSize);
    this.logs.push(entry);
  }

  /** Leaves out a call that rests on an unknown value, by its arguments or by a branch earlier in its file. */
  need(call: Dict): void {
    const [key, file] = [repr(call), fileOf(this.running?.place())];
    if (!key.includes(Unknown.text) && !this.branched.has(file)) this.addNeed(key, call);
  }

  addNeed(key: string, call: Dict): void {
    this.needs.set(key, call);
    this.needed.push([key, call]);
  }

  warn(code: FindingCode, detail: Message, place = this.running?.place()): void {
    this.addWarning({ code, detail, place, key: `${code}:${fileOf(place)}:${place?.line}:${detail}` });
  }

  addWarning(warning: KeyedWarning): void {
    const { code, detail, place, key } = warning;
    this.effect('stateful');
    if (REPEATABLE.includes(code)) this.repeatableWarnings.push(warning);
    if (this.warned.has(key)) return;
    this.warned.add(key);
    if (code === 'unknown_branch') {
      this.branched.add(fileOf(place));
      this.branches += spotOf(place);
      if (place) this.allBranches.push(place);
    }
    this.warnings.push({ code, detail, place });
  }
}

/** The functions that these warnings' messages name as having no answer, sorted. */
export function unansweredCalls(messages: readonly Message[]): string[] {
  return [...new Set(messages.flatMap(({ facts }) => facts.function ?? []))].sort();
}
