/**
 * Work that is done for each state, such as rendering its files. For most of a stencil's chunks it gives every minion the
 * same, so each stretch of those is kept as one result, as stretches.ts does it for files.
 */
import type { Dict } from '../../semantics/values/dict.js';
import { spoilWatchers } from '../../semantics/values/watch.js';
import { pastOf } from '../context/kept-warnings.js';
import type { RenderContext } from '../context/render-context.js';
import { reuse } from '../context/reuse.js';
import { identityOf } from '../files/reuse/identity.js';
import { Steadiness } from '../files/reuse/steadiness.js';
import type { SharedStore } from '../files/reuse/store.js';
import type { LowState } from './stencil.js';
import { accumulators } from './template-variables.js';

/** Bytes, roughly, for each chunk in a Steadiness. */
const STANDING_SIZE = 80;

export interface ChunkWork<Kept> {
  /** All that the work depends on, beside the chunk and what it reads of the context. */
  readonly key: string;
  /** For a chunk that no other minion has. */
  runOwn(chunk: Dict): void;
  /** For one that others have. The result must hold nothing of the request. If it `isNew`, earlier minions did `runOwn`. */
  run(chunk: Dict, isNew: boolean): Kept;
  /** Does in place of `run` what that did. */
  replay(chunk: Dict, kept: Kept): void;
  /** Bytes, roughly. */
  sizeOf(kept: Kept): number;
}

/** Does `work` for each chunk, in order. */
export function eachChunk<Kept>(context: RenderContext, low: LowState, work: ChunkWork<Kept>): void {
  if (low.store) new ChunkStretches(context, low.store, low, work).run();
  else for (const chunk of low.chunks) work.runOwn(chunk);
}

class ChunkStretches<Kept> {
  private readonly key: string;
  private readonly steadiness: Steadiness<number>;

  constructor(
    private readonly context: RenderContext,
    private readonly store: SharedStore,
    private readonly low: LowState,
    private readonly work: ChunkWork<Kept>,
  ) {
    this.key = `chunks ${identityOf(low.stencil)} ${work.key}`;
    const known = store.get<Steadiness<number>>(this.key);
    this.steadiness = known ?? new Steadiness();
    if (!known) store.set(this.key, this.steadiness, low.chunks.length * STANDING_SIZE);
  }

  run(): void {
    const { chunks, stencil } = this.low;
    let start = 0;
    for (let at = 0; at < chunks.length; at++) {
      if (this.steadiness.isSteady(at)) continue;
      this.runStretch(start, at);
      if (chunks[at] !== stencil.chunks[at]) this.work.runOwn(chunks[at]);
      else this.runOne(at);
      start = at + 1;
    }
    this.runStretch(start, chunks.length);
  }

  /** Gives nothing if the result is not such as many minions share. */
  private runOne(at: number): Kept | undefined {
    const { store, work, low } = this;
    const { unshared } = store;
    const [kept] = this.reused(at, at + 1, () => [work.run(low.chunks[at], !this.steadiness.knows(at))]);
    const isShared = store.unshared === unshared;
    this.steadiness.note(at, isShared);
    return isShared ? kept : undefined;
  }

  private runStretch(start: number, end: number): void {
    if (end - start === 1) this.runOne(start);
    if (end - start <= 1) return;
    this.reused(start, end, () => {
      const all = Array.from({ length: end - start }, (_, index) => this.runOne(start + index));
      if (all.every((kept) => kept !== undefined)) return all;
      spoilWatchers();
      return [];
    });
  }

  private reused(start: number, end: number, run: () => readonly Kept[]): readonly Kept[] {
    const { context, work } = this;
    const { chunks } = this.low;
    const { rest, wasKept } = reuse<readonly Kept[]>(context, this.store, {
      key: `${context.situation}${start}-${end} ${pastOf(context.journal)}${this.key}`,
      roots: [accumulators(chunks)],
      run() {
        return { values: [], rest: run() };
      },
      sizeOf: (_, all) => all.reduce((sum, kept) => sum + work.sizeOf(kept), 0),
    });
    if (wasKept) for (let at = start; at < end; at++) work.replay(chunks[at], rest[at - start]);
    return rest;
  }
}
