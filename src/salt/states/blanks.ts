/** A minion's own states, with a blank for each argument that lowering only hands on, such as `contents`. */
import type { Place } from '../../base/fault.js';
import { itemOrigins } from '../../base/origin.js';
import { repr } from '../../semantics/operations/print.js';
import { copyList, deepCopy } from '../../semantics/values/copy.js';
import { Dict } from '../../semantics/values/dict.js';
import { hashKey, type Key } from '../../semantics/values/hash.js';
import { PyObject, type Value } from '../../semantics/values/object.js';
import { itemsOf } from '../../semantics/values/types.js';
import type { TakesPlaceholder } from '../context/renderer.js';
import { placeOf } from '../files/faults.js';
import { spellPlace } from '../files/reuse/identity.js';
import { isHashable, isInternal, REQUISITE_KEYWORDS } from './high.js';
import type { Piece } from './kept.js';
import { REVERSED } from './requisites.js';

/** The arguments whose values lowering reads, or a check that compares states. */
const STRUCTURAL: ReadonlySet<Value> = new Set([
  ...REQUISITE_KEYWORDS,
  ...REVERSED,
  ...['listen_in', 'state', 'fun', 'name', 'names', 'order', 'name_order'],
]);

/** The keys of an SLS that are no state's ID. */
const DECLARATIONS: readonly Value[] = ['include', 'exclude', 'extend'];

/** Lowering only hands on the value of such an argument. */
function isHandedOn(key: Value): boolean {
  return !STRUCTURAL.has(key) && !isInternal(key);
}

/** In an SLS, a placeholder for the host's name may stand wherever a blank may. */
export const takesPlaceholder: TakesPlaceholder = ([id, state, index, key]) =>
  key !== undefined &&
  typeof index === 'number' &&
  isHandedOn(key) &&
  ![id, state].some((name) => isInternal(name) || DECLARATIONS.includes(name));

class Blank extends PyObject {
  constructor(readonly number: number) {
    super();
  }

  get typeName(): string {
    return 'blank';
  }

  override repr(): string {
    return '_';
  }
}

export function isShared({ mark, isNew }: Piece): boolean {
  return mark !== undefined && !isNew;
}

export function hasBlanks(chunk: Dict): boolean {
  return chunk.values().some((value) => value instanceof Blank);
}

export class Blanks {
  /** The shared pieces as they are, and copies of the others. */
  readonly pieces: readonly Piece[];
  /** Equal for two minions only if their copies are, places and all. */
  spelled = '';
  /** False if a copy cannot stand for its original, as when an alias puts one list in two places. */
  areFaithful = true;
  /** By the number of its blank, the argument that has each value. */
  private readonly left: { readonly argument: Dict; readonly value: Value }[] = [];
  private readonly containers = new Set<Value>();

  constructor(pieces: readonly Piece[]) {
    this.pieces = pieces.map((piece) => (isShared(piece) ? piece : this.copyOf(piece)));
  }

  get count(): number {
    return this.left.length;
  }

  /** Whether a value that was left out is one of `keys`. */
  hideAnyOf(keys: ReadonlySet<Key>): boolean {
    return this.left.some(({ value }) => isHashable(value) && keys.has(hashKey(value)));
  }

  /** A copy of a chunk that was lowered from such copies, with this minion's values. */
  filled(chunk: Dict): Dict {
    const filled = chunk.copy();
    chunk.each((blank, key) => {
      if (!(blank instanceof Blank)) return;
      const { argument, value } = this.left[blank.number];
      filled.set(key, value).adopt(argument, key, value);
    });
    return filled;
  }

  private copyOf({ entries, lists }: Piece): Piece {
    if (lists || !this.isTree(entries)) this.areFaithful = false;
    if (!this.areFaithful) return { entries: new Dict() };
    const ofArguments = (args: Value): Value => (Array.isArray(args) ? this.argumentsOf(args) : args);
    const copy = entries.copy((body) => (body as Dict).copy(ofArguments));
    this.spelled += repr(copy);
    this.spellPlaces(copy);
    return { entries: copy };
  }

  private argumentsOf(args: readonly Value[]): Value[] {
    return copyList(args, (argument) => {
      if (!(argument instanceof Dict)) return deepCopy(argument);
      const copy = argument.copy();
      argument.each((value, key) => {
        // An empty `context` is a sign of wrong indentation.
        if (!isHandedOn(key) || value === null) {
          // Lowering adds to lists of requisites, and the original may still be needed.
          copy.adopt(argument, key, deepCopy(value));
          return;
        }
        copy.set(key, new Blank(this.left.push({ argument, value }) - 1));
        const place = placeOf(argument, key);
        if (place) copy.setOrigin(key, { source: 'file', place });
      });
      return copy;
    });
  }

  private isTree(value: Value): boolean {
    const parts = value instanceof Dict ? value.values() : itemsOf(value);
    if (!parts) return true;
    if (this.containers.has(value)) return false;
    this.containers.add(value);
    return parts.every((part) => this.isTree(part));
  }

  private spellPlaces(value: Value): void {
    const spell = (place: Place | undefined): void => {
      this.spelled += spellPlace(place);
    };
    if (Array.isArray(value)) {
      for (const origin of itemOrigins.get(value) ?? []) spell(origin?.place);
      for (const item of value) this.spellPlaces(item);
    } else if (value instanceof Dict) {
      if (value.unseen) this.spelled += `?${value.unseen.fun}\0`;
      value.each((item, key) => {
        const origin = value.originOf(key);
        spell(origin?.place);
        spell(origin?.valuePlace?.());
        this.spellPlaces(item);
      });
    }
  }
}
