import { areIdentical } from '../../../base/identical.js';
import { Dict } from '../../../semantics/values/dict.js';
import type { Value } from '../../../semantics/values/object.js';
import type { Look, Watcher } from '../../../semantics/values/watch.js';
import { Inputs, itemsOfPlain, type Read, type Seen } from './inputs.js';

/** A dict's version, or the items of a list or set. Other inputs cannot change. */
type State = number | readonly Value[] | undefined;

/** Notes, in order, each distinct read that some work makes of its inputs. */
export class Recording implements Watcher {
  readonly inputs: Inputs;
  readonly reads: Read[] = [];
  readonly seen: Seen[] = [];
  /** What each read gave, as it is. */
  private readonly values: (Value | undefined)[] = [];
  private spoiled = false;
  /** For each input: the ways in which each key has been read. */
  private readonly asked: Map<Value, Look[]>[] = [];
  /** For each input, as it was first met. */
  private readonly states: State[] = [];

  /** Unless it `spells`, `seen` tells nothing, and only `holdsFor` can say whether the reads still hold. */
  constructor(roots: readonly object[], spells = true) {
    this.inputs = new Inputs(roots, spells);
    this.noteStates();
  }

  saw(subject: object, look: Look, key: Value): void {
    const from = this.inputs.numberOf(subject);
    // What is no input was made by the work itself.
    if (from === undefined || this.spoiled || this.inputs.isReadWhole(from)) return;
    if (typeof key === 'object' && key !== null) {
      // Such a key belongs to this request, so the read is kept as one of all keys.
      this.saw(subject, Dict.ALL, null);
      return;
    }
    this.asked[from] ??= new Map();
    const looks = this.asked[from].get(key);
    if (looks?.includes(look)) return;
    if (looks) looks.push(look);
    else this.asked[from].set(key, [look]);
    const read = { from, look, key };
    this.reads.push(read);
    // If the read fails, so does the work, and nothing is kept.
    this.spoiled = true;
    const value = this.inputs.observe(read);
    this.values.push(value);
    this.seen.push(this.inputs.seen(value, look));
    this.spoiled = false;
    this.noteStates();
  }

  spoil(): void {
    this.spoiled = true;
  }

  /** Whether the reads tell all that the work depended on, and it changed none of its inputs. */
  isSound(): boolean {
    if (this.spoiled || !this.inputs.comparable) return false;
    const { objects } = this.inputs;
    for (let number = 0; number < objects.length; number++) {
      const before = this.states[number];
      if (before !== undefined && !isSame(before, stateOf(objects[number]))) return false;
    }
    return true;
  }

  /** Within the same request: whether the work would read the same from `roots`. No value needs spelling out for that. */
  holdsFor(roots: readonly object[]): boolean {
    const { reads, values, inputs } = this;
    for (let i = 0; i < reads.length; i++) {
      const { from, look, key } = reads[i];
      const isOther = from < roots.length && roots[from] !== inputs.objects[from];
      if (isOther && look.observe(roots[from] as never, key) !== values[i]) return false;
    }
    return this.isSound();
  }

  private noteStates(): void {
    const { objects } = this.inputs;
    while (this.states.length < objects.length) {
      const state = stateOf(objects[this.states.length]);
      this.states.push(typeof state === 'object' ? [...state] : state);
    }
  }
}

function isSame(before: State, now: State): boolean {
  if (typeof before !== 'object' || typeof now !== 'object') return before === now;
  return areIdentical(before, now);
}

function stateOf(object: object): State {
  if (!(object instanceof Dict)) return itemsOfPlain(object);
  // A merge can mark a dict as `unseen` and change no entry.
  return object.unseen ? -1 - object.version : object.version;
}
