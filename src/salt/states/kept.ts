/** Carries the reuse of a file's result on through the compiler, and into the bytes of the reply. */
import { entriesJson } from '../../semantics/json/reply.js';
import { deepCopy } from '../../semantics/values/copy.js';
import { Dict } from '../../semantics/values/dict.js';
import { JoinedDict, type Part } from '../../semantics/values/joined.js';
import type { Value } from '../../semantics/values/object.js';
import { hasPlaceholder, withNames } from '../context/placeholders.js';
import type { RenderContext } from '../context/render-context.js';
import { textsIn } from '../data/texts.js';
import { Faults } from '../files/faults.js';
import { detached } from '../files/reuse/detached.js';
import { identityOf } from '../files/reuse/identity.js';
import type { SharedStore } from '../files/reuse/store.js';
import type { Release } from '../releases/release.js';
import { releaseKey } from '../releases/watched.js';
import { normalize } from './declarations.js';
import { finish, type Position } from './finish.js';
import { COMMON_LISTS, moveList } from './merge.js';
import { outwardStates, type Requirer } from './verify.js';

/** Bytes of memory, roughly, for each byte of a piece's JSON: that JSON, and the lists and dicts that are the piece's own. */
const SIZE_PER_BYTE = 8;

/**
 * Finished states, of one file or of a stretch of files. A kept piece is one entry of the store. It was verified and
 * written as JSON when it was kept, so a request that only passes it on never looks at its states.
 */
export interface Piece extends Part {
  /** What it adds to the COMMON_LISTS, which `entries` then lacks. */
  readonly lists?: Dict;
  /** Of a kept piece: the states that name one of another piece. Only they can still turn out wrong. */
  readonly outward?: readonly Requirer[];
  /** Of a kept piece: what stands for its states in a key. Pieces that are joined have the same as they had in a row. */
  readonly mark?: string;
  /** Whether no earlier request had it, so that it may well be this minion's own. */
  readonly isNew?: boolean;
  /** Its texts that have a placeholder for the host's name. Absent if there are none. */
  readonly unfilled?: readonly string[];
}

interface Finished {
  readonly piece: Piece;
  /** The next free number. */
  readonly order: number;
}

/** A file's own states, or one passage of them, as it rendered them and without its `include`. */
export interface Unfinished {
  readonly entries: Dict;
  /** The `lender` that they had. They have one if they came from the store. */
  readonly lender: object | undefined;
  /** Whether the file was rendered anew, so that only a passage that other minions had too has a lender. */
  readonly wasRendered: boolean;
  readonly hasPlaceholders?: boolean;
  readonly position: Position;
  /** The first free number. */
  readonly order: number;
}

/** Normalizes and finishes a file's states, unless that was done before at the same position and `order`. */
export function finishedPiece(
  { release, journal, mode }: RenderContext,
  store: SharedStore | undefined,
  { entries: states, lender, wasRendered, hasPlaceholders, position, order }: Unfinished,
  faults: Faults,
): Finished {
  const { name, autoOrder, includers } = position;
  const where = lender && JSON.stringify([name.sls, name.saltenv, autoOrder, includers, !journal.unknown]);
  const key = store && lender && `finished ${identityOf(lender)} ${releaseKey(release)} ${order} ${where}`;
  const known = key && store.get<Finished>(key);
  if (known) return known;
  // Its own, since a fault that another file has too is not listed twice.
  const own = new Faults();
  normalize(states, { sls: detached(name.sls), saltenv: detached(name.saltenv) }, own);
  for (const fault of own.all) faults.add(fault);
  const next = finish(states.entries(), position, order);
  const piece = { ...pieceOf(states), unfilled: hasPlaceholders ? unfilledTexts(states) : undefined };
  const kept = key && own.all.length === 0 && keep(piece, `${identityOf(states)} `, release);
  if (!kept) return { piece, order: next };
  const finished = { piece: kept, order: next };
  store.set(key, finished, sizeOf(kept));
  // Only a check compiles each minion just once, so that a kept render is another minion's too.
  return wasRendered || mode === 'check' ? finished : { piece: { ...kept, isNew: true }, order: next };
}

/**
 * Kept pieces that have no `lists`, as one. They stay apart if they have an ID in common, or a ring. States with placeholders get
 * pieces of their own, since each minion needs a copy of those.
 */
export function keptTogether(pieces: readonly Piece[], release: Release): readonly Piece[] {
  const entries = new Dict().update(new JoinedDict(pieces));
  const count = pieces.reduce((sum, piece) => sum + piece.entries.size, 0);
  if (entries.size < count) return pieces;
  const mark = pieces.map(({ mark = '' }) => mark).join('');
  const suspects = new Set(pieces.flatMap((piece) => (piece.unfilled ? piece.entries.keys() : [])));
  const parts = suspects.size > 0 ? cutAtPlaceholders(entries, suspects) : [{ entries }];
  const kept = parts.map((part, at) => keep(part, at === 0 ? mark : '', release));
  return kept.every((piece) => piece !== undefined) ? kept : pieces;
}

function cutAtPlaceholders(states: Dict, suspects: ReadonlySet<Value>): Piece[] {
  const parts: Piece[] = [];
  states.each((body, id) => {
    const unfilled = suspects.has(id) ? unfilledTexts(body) : undefined;
    if (unfilled || parts.length === 0 || parts.at(-1)?.unfilled)
      parts.push({ entries: new Dict(), unfilled });
    parts[parts.length - 1].entries.adopt(states, id, body);
  });
  return parts;
}

function unfilledTexts(data: Value): string[] | undefined {
  const texts = textsIn(data).filter(hasPlaceholder);
  return texts.length > 0 ? texts : undefined;
}

/** `piece`, or this request's own copy with the host's names in the place of its placeholders. */
export function withOwnNames(context: RenderContext, piece: Piece): Piece {
  const { entries, lists, unfilled } = piece;
  return unfilled ? { entries: withNames(context, entries), lists: lists && deepCopy(lists) } : piece;
}

/** Bytes, roughly. */
export function sizeOf({ json }: Piece): number {
  return (json?.bytes.length ?? 0) * SIZE_PER_BYTE;
}

function pieceOf(entries: Dict): Piece {
  if (!COMMON_LISTS.some((key) => entries.has(key))) return { entries };
  const lists = new Dict();
  for (const key of COMMON_LISTS) moveList(lists, entries, key);
  return { entries, lists };
}

/** Nothing if its states have a fault. */
function keep({ entries, lists, unfilled }: Piece, mark: string, release: Release): Piece | undefined {
  const outward = outwardStates(entries, release);
  return outward && { entries, lists, unfilled, outward, mark, json: entriesJson(entries) };
}
