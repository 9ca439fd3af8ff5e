/**
 * What a traced render explains. trace.ts notes its reads and imports, and report.ts words them for `/context`.
 * loading.ts gives loaded entries their origins, which origins.ts lists for `/map`. retyped.ts finds what YAML changed.
 */

import type { Place } from '../../base/fault.js';
import { spend } from '../../base/limits.js';
import type { Origin } from '../../base/origin.js';
import type { Load } from '../../jinja/runtime/environment.js';
import type { TraceListener } from '../../jinja/runtime/tracer.js';
import { str } from '../../python/operations/print.js';
import { Dict } from '../../python/values/dict.js';
import type { Value } from '../../python/values/object.js';
import type { Unknown } from '../../python/values/types.js';
import { traverse } from '../data/traverse.js';
import type { Session } from '../session/session.js';
import type { Job } from './jobs.js';

type Source = 'grains' | 'pillar' | 'opts';

export interface Import extends Load {
  readonly job: Job;
  readonly from: Place | undefined;
}

/** What a traced request has read and imported. The pillar's own templates are left out. */
export class Trace implements TraceListener {
  readonly imports: Import[] = [];
  unknown: Unknown | undefined = undefined;
  readonly reads: Record<Source | 'functions', Set<string>> = {
    grains: new Set(),
    pillar: new Set(),
    opts: new Set(),
    functions: new Set(),
  };
  /** Where each dict inside the grains, the pillar and the opts stands. */
  private readonly positions = new Map<Dict, { source: Source; prefix: string }>();
  private readsOfCall: [Source, string][] = [];

  constructor(private readonly session: Session) {}

  /** Marks `value` as the grains, the pillar or the opts. */
  follow(source: Source, value: Value, prefix = ''): void {
    if (Array.isArray(value)) {
      for (const [i, item] of value.entries()) this.follow(source, item, `${prefix}${i}:`);
    } else if (value instanceof Dict && !this.positions.has(value)) {
      this.positions.set(value, { source, prefix });
      value.each((item, key) => {
        const path = prefix + str(key);
        if (this.session.mode === 'explain')
          value.setOrigin(key, { source, key: path, place: value.originOf(key)?.place });
        this.follow(source, item, `${path}:`);
      });
    }
  }

  read(source: Source, key: string): void {
    if (this.session.compilingPillar) return;
    this.reads[source].add(key);
    this.readsOfCall.push([source, key]);
  }

  lookedUp(dict: Dict, key: Value): void {
    const position = this.positions.get(dict);
    if (position) this.read(position.source, position.prefix + str(key));
  }

  calling(fun: string): void {
    this.readsOfCall = [];
    if (!this.session.compilingPillar) this.reads.functions.add(fun);
  }

  /** A function that gave a pillar's, a grain's or an option's very value passes its origin on. */
  returned(value: Value): void {
    const tracer = this.session.environment?.tracer;
    if (!tracer || this.session.mode !== 'explain') return;
    const read = this.readsOfCall.find(([source, key]) => traverse(this.session[source], key) === value);
    if (read) tracer.found = { value, origin: { source: read[0], key: read[1] } };
  }

  loaded(load: Load, job: Job, from: Place | undefined): void {
    if (!this.session.compilingPillar) this.imports.push({ ...load, job, from });
  }

  unknownBranch({ fun }: Unknown): void {
    this.session.warn('unknown_branch', `this depends on ${fun}, and was taken as false or empty`);
  }

  /** Entries that a call made without saying where from, as `setdefault` does, were set by that call. */
  touched(values: readonly Value[]): void {
    if (this.session.mode !== 'explain') return;
    const origin: Origin = { source: 'file', place: this.session.environment?.place() };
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
