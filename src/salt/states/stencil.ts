/**
 * Minions of one kind have the same states, and differ in a few values such as a file's `contents`. So their highstate is
 * lowered once, with blanks for those values (blanks.ts). That stencil is kept, with all that follows from it alone. Each
 * minion shares its chunks, and gets its own copy only of those that have a blank.
 */
import type { Fault } from '../../base/fault.js';
import type { Dict } from '../../semantics/values/dict.js';
import { JoinedDict } from '../../semantics/values/joined.js';
import { type Look, tell } from '../../semantics/values/watch.js';
import { hasPlaceholder, textWithNames, withNames } from '../context/placeholders.js';
import type { RenderContext } from '../context/render-context.js';
import { reuse } from '../context/reuse.js';
import { Faults } from '../files/faults.js';
import { identityOf } from '../files/reuse/identity.js';
import type { SharedStore } from '../files/reuse/store.js';
import { Blanks, hasBlanks, isShared } from './blanks.js';
import { type Lowered, lower } from './compile.js';
import type { Piece } from './kept.js';
import { Pieces, repeatsAnId } from './pieces.js';
import { accumulators, isAccumulated } from './template-variables.js';
import { verifyHigh } from './verify.js';

/** Bytes, roughly, for a chunk and for its state in the high data: plain, and with origins. */
const CHUNK_SIZE = { plain: 1200, traced: 2400 };

/** A minion gets no stencil if all its states are its own, or more of them than both of these allow. */
const MOST_OWN = { states: 16, share: 0.6 };

/** Requests share it, so nothing may change it. An argument other than a name, an order or a requisite may be a blank. */
export interface Stencil extends Lowered {
  /** As lowering left it. */
  readonly high: Dict;
  /** The faults of the high data, and those of lowering it. */
  readonly malformed: readonly Fault[];
  readonly unlowered: readonly Fault[];
}

/** With the places in `chunks` of those that have a blank, and of those that are a `file.accumulated`. */
interface KeptStencil extends Stencil {
  readonly blanked: readonly number[];
  readonly accumulated: readonly number[];
}

export interface LowState {
  /** The stencil's, each in its place, with the blanks filled. Nothing may change them. */
  readonly chunks: readonly Dict[];
  readonly stencil: Stencil;
  /** Where the stencil is kept, if an earlier minion had it too. */
  readonly store?: SharedStore;
}

const SPELLED: Look<Blanks> = { observe: ({ spelled }) => spelled };

/**
 * Joins, verifies and lowers `pieces`, which it uses up. Without a `store` nothing is shared, and no blanks are left.
 * `adjust` may change each chunk, and must always be the same in one mode.
 */
export function lowState(
  context: RenderContext,
  pieces: Pieces,
  store: SharedStore | undefined,
  adjust?: (chunk: Dict) => void,
): LowState {
  const shared = store && sharedLowState(context, store, pieces, adjust);
  if (shared) return shared;
  const stencil = stencilOf(context, pieces.withNames(context), adjust);
  return { chunks: stencil.chunks, stencil };
}

function sharedLowState(
  context: RenderContext,
  store: SharedStore,
  pieces: Pieces,
  adjust?: (chunk: Dict) => void,
): LowState | undefined {
  const all = pieces.all.filter(({ mark, entries, lists }) => mark || entries.size > 0 || lists);
  // Putting blanks into a state costs more than lowering it.
  const own = countStates(all.filter((piece) => !isShared(piece)));
  const total = countStates(all);
  if ((own > 0 && own === total) || (own > MOST_OWN.states && own > MOST_OWN.share * total)) return undefined;
  const key = `${context.situation}stencil ${all.map((piece) => (isShared(piece) ? piece.mark : '? ')).join('')}`;
  // A stencil is large, so none is made for the first minion of its kind. The two sides of a diff are no two minions.
  const kind = `${identityOf(context.site.snapshot)} ${key}`;
  const isCommon = store.steadiness.isSteady(kind);
  store.steadiness.note(kind, true);
  const blanks = isCommon ? new Blanks(all) : undefined;
  if (!blanks?.areFaithful) return undefined;
  const unfilled = all.flatMap((piece) => piece.unfilled ?? []);
  const { rest: stencil, wasKept } = reuse<KeptStencil | undefined>(context, store, {
    key,
    roots: [blanks],
    run() {
      tell(blanks, SPELLED);
      // Whether two states of one ID are equal rests on all their values.
      if (blanks.count + unfilled.length > 0 && repeatsAnId(blanks.pieces))
        return { values: [], rest: undefined };
      const copies = new Pieces();
      copies.add(blanks.pieces);
      const made = stencilOf(context, copies, adjust);
      const placesOf = (fits: (chunk: Dict) => boolean): number[] =>
        made.chunks.flatMap((chunk, at) => (fits(chunk) ? at : []));
      return {
        values: [],
        rest: {
          ...made,
          blanked: placesOf((chunk) => hasBlanks(chunk) || (unfilled.length > 0 && hasPlaceholder(chunk))),
          accumulated: placesOf(isAccumulated),
        },
      };
    },
    // It keeps the pieces' texts alive too.
    sizeOf: (_, made) =>
      all.reduce((sum, { json }) => sum + (json?.bytes.length ?? 0), 0) +
      (made?.chunks.length ?? 0) * CHUNK_SIZE[context.trace ? 'traced' : 'plain'],
  });
  // Salt takes any argument's value for a state's name.
  if (!stencil || blanks.hideAnyOf(stencil.sought)) return undefined;
  if (unfilled.some((text) => stencil.sought.has(textWithNames(context, text)))) return undefined;
  const chunks = [...stencil.chunks];
  for (const at of stencil.blanked) {
    const filled = blanks.count > 0 ? blanks.filled(chunks[at]) : chunks[at];
    chunks[at] = unfilled.length > 0 ? withNames(context, filled) : filled;
  }
  // They are remembered for these chunks, which then need no search.
  accumulators(
    chunks,
    stencil.accumulated.map((at) => chunks[at]),
  );
  // A new one with own pieces may serve no other minion, as when an ID has the host's name. Then nothing is worth keeping for it.
  return { chunks, stencil, store: wasKept || own === 0 ? store : undefined };
}

function countStates(pieces: readonly Piece[]): number {
  return pieces.reduce((sum, { entries }) => sum + entries.size, 0);
}

function stencilOf(context: RenderContext, pieces: Pieces, adjust?: (chunk: Dict) => void): Stencil {
  const [malformed, unlowered] = [new Faults(), new Faults()];
  const high = new JoinedDict(pieces.finish(context, malformed));
  verifyHigh(high, malformed, context.journal.unknown, context.release);
  const lowered = lower(context, high, unlowered);
  if (adjust) lowered.chunks.forEach(adjust);
  return { ...lowered, high, malformed: malformed.all, unlowered: unlowered.all };
}

/** Bytes, roughly, that a result of `ofStencil` takes for each chunk. */
const DERIVED_SIZE = 300;

/** What `work` makes of the stencil alone. `name` tells it from all other such work. Nothing may change the result. */
export function ofStencil<T>(
  context: RenderContext,
  { stencil, store }: LowState,
  name: string,
  work: (stencil: Stencil) => T,
): T {
  if (!store) return work(stencil);
  return reuse<T>(context, store, {
    key: `${context.situation}${name} ${identityOf(stencil)}`,
    roots: [],
    run: () => ({ values: [], rest: work(stencil) }),
    sizeOf: () => stencil.chunks.length * DERIVED_SIZE,
  }).rest;
}
