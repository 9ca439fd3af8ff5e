/**
 * Most names in a minion's top file give the same states for many minions. Each stretch of such names is kept as
 * one result, so that only the few files that tell minions apart cost anything. Steadiness says where to cut.
 */
import { keepBytesOnce } from '../../semantics/json/reply.js';
import type { Dict } from '../../semantics/values/dict.js';
import { spoilWatchers } from '../../semantics/values/watch.js';
import type { RenderContext } from '../context/render-context.js';
import { reuse } from '../context/reuse.js';
import type { Faults } from '../files/faults.js';
import { detached } from '../files/reuse/detached.js';
import { roughSize } from '../files/reuse/frozen.js';
import type { SharedStore } from '../files/reuse/store.js';
import type { Matches, Wanted } from '../top/file.js';
import { joined, Pieces } from './pieces.js';
import { HighState, type Progress } from './render.js';

/** Renders what `HighState.render` does. */
export class Stretches {
  private readonly highState: HighState;
  private readonly pieces: Pieces;

  constructor(
    private readonly context: RenderContext,
    private readonly store: SharedStore,
    private readonly matches: Matches,
    private readonly faults: Faults,
  ) {
    this.highState = new HighState(context, matches, faults);
    this.pieces = new Pieces(context, faults);
  }

  /** The high data, in pieces that have no ID in common. */
  render(): readonly Dict[] {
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
    return this.pieces.finish();
  }

  /** Gives its new pieces, or nothing if they are not such as many minions share. */
  private renderOne(saltenv: string, wanted: Wanted): Dict[] | undefined {
    const { store, context } = this;
    const [unshared, effects] = [store.unshared, context.journal.effects];
    const added: Dict[] = [];
    let standsAlone = true;
    this.highState.renderWanted(saltenv, wanted, (states) => {
      added.push(states);
      if (!this.pieces.add(states)) standsAlone = false;
    });
    const isShared =
      standsAlone &&
      store.unshared === unshared &&
      context.journal.effects === effects &&
      this.faults.all.length === 0;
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
    const saltenvs = JSON.stringify([saltenv, ...this.matches.keys()]);
    // Both lists hold only names that have found a file, so none has a NUL in it.
    const names = `${stretch.map(({ sls }) => sls).join('\0')}\0\0${before.done.join('\0')}`;
    let ran = false;
    const { values, rest } = reuse<Progress>(context, this.store, {
      key: `${context.situation}stretch ${saltenvs} ${highState.autoOrder} ${before.order} ${names}`,
      roots: [],
      run: () => {
        ran = true;
        const added = stretch.map((one) => this.renderOne(saltenv, one));
        const after = highState.progress;
        if (!after || !added.every((own) => own !== undefined)) {
          spoilWatchers();
          return { values: [], rest: before };
        }
        // Joining the pieces themselves would end their laziness.
        const states = joined(added.flat().map((own) => (own.untouched ? own.lazyCopy() : own)));
        return { values: [states], rest: { done: after.done.slice(before.done.length), order: after.order } };
      },
      keep: ({ done, order }) => ({ done: done.map(detached), order }),
      sizeOf: (states, { done }) => states.size() + roughSize(done),
    });
    if (ran) return;
    highState.skip(rest);
    const states = values[0] as Dict;
    keepBytesOnce(states);
    this.pieces.add(states);
  }
}
