import type { Place } from '../../base/fault.js';
import { spend } from '../../base/limits.js';
import { say, term } from '../../base/message.js';
import { amended, type Origin } from '../../base/origin.js';
import type { Load } from '../../jinja/runtime/environment.js';
import type { TraceListener } from '../../jinja/tracing/listener.js';
import { str } from '../../semantics/operations/print.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import type { Unknown, Unseen } from '../../semantics/values/types.js';
import { unwatched } from '../../semantics/values/watch.js';
import { traverse } from '../data/traverse.js';
import { isStockFunction } from './answers.js';
import { noteImport, noteLookup } from './lookups.js';
import type { Store } from './minion.js';
import { givesOrigins, type RenderContext } from './render-context.js';
import type { Job } from './renderer.js';
import { checkMethod } from './slips.js';

export interface Import extends Load {
  readonly job: Job;
  readonly from: Place | undefined;
}

/** The path of an imported file, and of the one whose render loaded it. */
export interface Imported {
  readonly file: string;
  readonly by: string;
}

/** What the templates of one context have read and imported. */
export class Trace implements TraceListener {
  readonly imports: Import[] = [];
  /** Unlike `imports`, a kept render tells these again. */
  readonly imported: Imported[] = [];
  readonly reads: Record<Store | 'functions', Set<string>> = {
    grains: new Set(),
    pillar: new Set(),
    opts: new Set(),
    functions: new Set(),
  };
  /** Where each dict inside the grains, the pillar and the opts stands. */
  private readonly positions = new Map<Dict, { source: Store; prefix: string }>();
  private readonly unwalked: [Store, Dict][] = [];
  private readsOfCall: [Store, string][] = [];

  constructor(private readonly context: RenderContext) {}

  get unknown(): Unknown | undefined {
    return this.context.journal.unknown;
  }

  /** Marks `dict` as the grains, the pillar or the opts. A check may take all its renders from the cache, and need no walk. */
  follow(source: Store, dict: Dict): void {
    this.unwalked.push([source, dict]);
    if (this.context.mode !== 'check' || this.context.journal.running) this.catchUp();
  }

  /** Call it before a render, which may move things about. */
  catchUp(): void {
    for (const [source, dict] of this.unwalked.splice(0)) unwatched(() => this.walk(source, dict, ''));
  }

  private walk(source: Store, value: Value, prefix: string): void {
    if (Array.isArray(value)) {
      for (let i = 0; i < value.length; i++)
        if (typeof value[i] === 'object') this.walk(source, value[i], `${prefix}${i}:`);
    } else if (value instanceof Dict && !this.positions.has(value)) {
      this.positions.set(value, { source, prefix });
      const withOrigins = givesOrigins(this.context.mode);
      value.each((item, key) => {
        if (!withOrigins && typeof item !== 'object') return;
        const path = prefix + str(key);
        if (withOrigins) value.setOrigin(key, amended(value.originOf(key), { source, key: path }));
        this.walk(source, item, `${path}:`);
      });
    }
  }

  read(source: Store, key: string): void {
    this.reads[source].add(key);
    this.readsOfCall.push([source, key]);
    if (this.context.mode === 'index') noteLookup(this.context.journal, { source, key });
  }

  lookedUp(dict: Dict, key: Value): void {
    const position = this.positions.get(dict);
    if (position) this.read(position.source, position.prefix + str(key));
    if (this.context.mode === 'index') noteLookup(this.context.journal, dict.originOf(key));
  }

  lacking(dict: Dict, key: Value, isRequired: boolean): Unseen | undefined {
    const { context } = this;
    if (dict === context.grains) return context.lacking('grains', key, isRequired);
    return dict === context.opts ? context.lacking('opts', key, isRequired) : undefined;
  }

  got(dict: Dict, args: readonly Value[]): void {
    const { context } = this;
    const position = context.mode === 'check' ? this.positions.get(dict) : undefined;
    if (!position || position.source === 'opts') return;
    const { effects } = context.journal;
    checkMethod(context, position.source, position.prefix, dict, args);
    // Its warning names the dict's path, and by an alias that may be another for the next minion.
    if (context.journal.effects > effects)
      context.learn(Trace.prefixAt, `${position.source}:${position.prefix}`);
  }

  /** `path` starts with a store's name, and ends with a colon. */
  private static prefixAt(context: RenderContext, path: string): string | undefined {
    const [source, ...steps] = path.split(':').slice(0, -1);
    const found = traverse(context[source as Store], steps);
    context.trace?.catchUp();
    return found instanceof Dict ? context.trace?.positions.get(found)?.prefix : undefined;
  }

  calling(fun: string): void {
    this.readsOfCall = [];
    this.reads.functions.add(fun);
  }

  /** A function that gave a pillar's, a grain's or an option's very value passes its origin on. */
  returned(value: Value): void {
    const tracer = this.context.journal.running?.tracer;
    if (!tracer || !givesOrigins(this.context.mode)) return;
    const read = this.readsOfCall.find(
      ([source, key]) =>
        this.positions.has(this.context[source]) && traverse(this.context[source], key) === value,
    );
    if (read) tracer.origins.found = { value, origin: { source: read[0], key: read[1] } };
  }

  loaded(load: Load, job: Job, from: Place | undefined): void {
    this.imports.push({ ...load, job, from });
    this.imported.push({ file: load.template.file, by: job.file.path });
    if (this.context.mode === 'index' && from) noteImport(this.context.journal, from, load.template.file);
  }

  unknownBranch({ fun }: Unknown): void {
    // What is no function's name is our own description.
    const isOurs = !fun.includes('.') || isStockFunction(this.context.release, fun);
    const cause = isOurs ? term(fun) : fun;
    this.context.warn('unknown_branch', say`this depends on ${cause}, and was taken as false or empty`);
  }

  /** Entries that a call made without saying where from, as `setdefault` does, were set by that call. */
  touched(values: readonly Value[]): void {
    if (!givesOrigins(this.context.mode)) return;
    const origin: Origin = { source: 'file', place: this.context.journal.running?.place() };
    const seen = new Set<Dict>();
    const stamp = (value: Value): void => {
      if (!(value instanceof Dict) || seen.has(value)) return;
      seen.add(value);
      spend(1);
      value.each((item, key) => {
        if (!value.originOf(key)) value.setOrigin(key, origin);
        stamp(item);
      });
    };
    values.forEach(stamp);
  }
}
