/**
 * Most names in a minion's top file give the same states for many minions. Each stretch of such names is kept as
 * one result, so that only the few files that tell minions apart cost anything. Steadiness says where to cut.
 */
import { spoilWatchers } from '../../semantics/values/watch.js';
import { type KeptSls, keptRenders } from '../context/kept-renders.js';
import { JournalMark, pastOf } from '../context/kept-warnings.js';
import type { RenderContext } from '../context/render-context.js';
import { reuse } from '../context/reuse.js';
import type { Faults } from '../files/faults.js';
import { detached } from '../files/reuse/detached.js';
import { roughSize } from '../files/reuse/frozen.js';
import type { SharedStore } from '../files/reuse/store.js';
import type { Matches, Wanted } from '../top/file.js';
import { keptTogether, type Piece, sizeOf } from './kept.js';
import { Pieces } from './pieces.js';
import { HighState, type Progress } from './render.js';
import { type KeptVisit, keptVisits } from './visits.js';

/** `done` has only the stretch's own files. */
interface Stretch extends Progress {
  readonly pieces: readonly Piece[];
  readonly visits: readonly KeptVisit[];
  readonly renders: readonly KeptSls[];
}

/** Renders what `HighState.render` does. */
export class Stretches {
  readonly highState: HighState;
  private readonly pieces = new Pieces();

  constructor(
    private readonly context: RenderContext,
    private readonly store: SharedStore,
    private readonly matches: Matches,
    private readonly faults: Faults,
  ) {
    this.highState = new HighState(context, matches, faults, store);
  }

  render(): Pieces {
    for (const [saltenv, wanted] of this.matches) {
      let stretch: Wanted[] = [];
      for (const one of wanted) {
        if (this.store.steadiness.isSteady(one.sls)) stretch.push(one);
        else {
          this.renderStretch(saltenv, stretch);
          this.renderOne(saltenv, one);
          stretch = [];
        }
      }
      this.renderStretch(saltenv, stretch);
    }
    return this.pieces;
  }

  /** Gives its new pieces, or nothing if they are not such as many minions share. */
  private renderOne(saltenv: string, wanted: Wanted): Piece[] | undefined {
    const { store, context } = this;
    const [unshared, faults] = [store.unshared, this.faults.added];
    const mark = new JournalMark(context.journal);
    const added: Piece[] = [];
    const visits = this.highState.visiting(() =>
      this.highState.renderWanted(saltenv, wanted, (pieces) => {
        added.push(...pieces);
        this.pieces.add(pieces);
      }),
    );
    const isShared =
      visits.every(({ rendered }) => rendered) &&
      added.every(({ entries, json, lists }) => (json || entries.size === 0) && !lists) &&
      store.unshared === unshared &&
      !mark.hadOtherEffects &&
      this.faults.added === faults;
    store.steadiness.note(wanted.sls, isShared);
    return isShared ? added : undefined;
  }

  private renderStretch(saltenv: string, stretch: readonly Wanted[]): void {
    if (stretch.length === 0) return;
    const { context, highState } = this;
    const before = highState.progress;
    if (!before) {
      for (const one of stretch) this.renderOne(saltenv, one);
      return;
    }
    const parts = [
      saltenv,
      ...this.matches.keys(),
      null,
      ...stretch.map(({ sls }) => sls),
      null,
      ...before.done,
    ];
    const names = this.store.identityOfRow(parts);
    const { rest, wasKept } = reuse<Stretch>(context, this.store, {
      key: `${context.situation}stretch ${names} ${highState.autoOrder} ${before.order} ${pastOf(context.journal)}`,
      roots: [],
      run: () => {
        const firstRender = context.journal.renders.length;
        let added: (Piece[] | undefined)[] = [];
        const visits = highState.visiting(() => {
          added = stretch.map((one) => this.renderOne(saltenv, one));
        });
        const after = highState.progress;
        if (!after || !added.every((own) => own !== undefined)) {
          spoilWatchers();
          return { values: [], rest: { ...before, pieces: [], visits: [], renders: [] } };
        }
        const done = after.done.slice(before.done.length);
        const renders = keptRenders(context.journal.renders.slice(firstRender));
        return {
          values: [],
          rest: { done, order: after.order, pieces: added.flat(), visits: keptVisits(visits), renders },
        };
      },
      keep: ({ done, pieces, ...rest }) => ({
        ...rest,
        done: done.map(detached),
        pieces: keptTogether(pieces, context.release),
      }),
      sizeOf: (_, { done, pieces }) =>
        pieces.reduce((sum, piece) => sum + sizeOf(piece), 2 * roughSize(done)),
    });
    if (!wasKept) return;
    highState.skip(rest, rest.visits, rest.renders);
    this.pieces.add(rest.pieces);
  }
}
