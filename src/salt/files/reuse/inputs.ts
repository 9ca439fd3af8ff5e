import { Dict } from '../../../semantics/values/dict.js';
import type { Value } from '../../../semantics/values/object.js';
import { PySet } from '../../../semantics/values/set.js';
import { Bytes, Float, Markup, Tuple, Unknown, Unseen } from '../../../semantics/values/types.js';
import { type Look, tell } from '../../../semantics/values/watch.js';

/** What one read gave, in a form that `===` compares. Two values that a template can tell apart never share one. */
export type Seen = string | number | bigint | boolean | null | undefined;

/** A read of the input with the number `from`. */
export interface Read {
  readonly from: number;
  readonly look: Look;
  readonly key: Value;
}

/** Starts every Seen that stands for something other than a plain string. */
const MARK = '\0';
const NEW_DICT = `${MARK}dict(`;
const NEW_ORDERED_DICT = `${MARK}OrderedDict(`;
const DEEPEST = 100;
/** So many objects are quicker to search than to look up. */
const FEW = 32;

/**
 * The objects that some work has reached from outside, numbered in the order in which it met them. Making the same
 * reads on another request numbers that request's objects alike, also where one container stands in two places.
 */
export class Inputs {
  readonly objects: object[] = [];
  /** False once a read gave something that we cannot compare, such as a macro. */
  comparable = true;
  /** Only once there are many objects. */
  private numbers: Map<object, number> | undefined = undefined;
  /** By number: whether all that the object holds has been read. */
  private readonly whole: boolean[] = [];

  constructor(
    roots: readonly object[],
    private readonly spells = true,
  ) {
    for (const root of roots) this.enter(root);
  }

  numberOf(object: object): number | undefined {
    if (this.numbers) return this.numbers.get(object);
    const number = this.objects.indexOf(object);
    return number < 0 ? undefined : number;
  }

  isReadWhole(number: number): boolean {
    return this.whole[number];
  }

  /** Work that takes a kept result depends on that result's reads, so its own watchers hear of them. */
  observe({ from, look, key }: Read): Value | undefined {
    const subject = this.objects[from] as never;
    tell(subject, look, key);
    return look.observe(subject, key);
  }

  /** Also takes in the containers of `value`, which `look` gave. */
  seen(value: Value | undefined, look: Look): Seen {
    if (typeof value === 'string') return value[0] === MARK ? MARK + value : value;
    if (typeof value !== 'object' || value === null) return value;
    // Most reads of a container only pass through a dict.
    const isNewDict = value.constructor === Dict && !look.whole && this.numberOf(value) === undefined;
    if (!isNewDict || (value as Dict).unseen) return MARK + this.spell(value, look.whole === true, 0);
    this.enter(value);
    return (value as Dict).ordered ? NEW_ORDERED_DICT : NEW_DICT;
  }

  private enter(object: object): number {
    if (object instanceof Dict) {
      object.watched = true;
      if (object.unseen && !this.spells) this.comparable = false;
    }
    const { objects } = this;
    if (objects.length === FEW)
      this.numbers = new Map(objects.map((known) => [known, objects.indexOf(known)]));
    if (this.numbers?.has(object) === false) this.numbers.set(object, objects.length);
    this.whole.push(false);
    return objects.push(object) - 1;
  }

  /** A dict reports its own reads, so it is spelled out only if `whole`. A list cannot, and always is. */
  private spell(value: Value, whole: boolean, depth: number): string {
    if (!this.spells && (typeof value !== 'object' || value === null)) return '';
    if (typeof value === 'string') return `s${value.length}:${value}`;
    if (typeof value !== 'object' || value === null) return `${value};`;
    if (value instanceof Float) return `F${Object.is(value.value, -0) ? '-0' : value.value};`;
    if (value instanceof Markup) return `M${value.text.length}:${value.text}`;
    if (value instanceof Bytes) return `B${value.data.toString('hex')};`;
    if (value instanceof Unknown && this.spells) return spellUnknown(value);
    const known = this.numberOf(value);
    const isDict = value instanceof Dict;
    if (known !== undefined && (!isDict || !whole || this.whole[known])) return `#${known};`;
    const items = isDict ? [] : itemsOfPlain(value);
    if (!items || depth > DEEPEST) {
      this.comparable = false;
      return '?';
    }
    const number = known ?? this.enter(value);
    let text = this.spells ? `${known ?? ''}${Array.isArray(value) ? 'list' : value.typeName}(` : '';
    if (isDict && value.unseen) text += spellUnknown(value.unseen);
    if (isDict && !whole) return text;
    this.whole[number] = true;
    if (isDict) {
      value.each((item, key) => {
        text += this.spell(key, true, depth + 1) + this.spell(item, true, depth + 1);
      });
    } else for (const item of items) text += this.spell(item, true, depth + 1);
    return this.spells ? `${text})` : '';
  }
}

/** An unknown value holds nothing but its kind and the call that it stands for. */
export function spellUnknown(unknown: Unknown): string {
  return `${unknown instanceof Unseen ? 'N' : 'U'}${unknown.fun.length}:${unknown.fun}`;
}

/** Which of `roots` may have more keys than we know. No read tells that, so it belongs in a key. */
export function unseenAmong(roots: readonly object[]): string {
  let text = '';
  roots.forEach((root, number) => {
    if (root instanceof Dict && root.unseen) text += `${number}${spellUnknown(root.unseen)}`;
  });
  return text;
}

/** The items of a list, a tuple or a set, but of no class made from one. */
export function itemsOfPlain(value: object): readonly Value[] | undefined {
  if (Array.isArray(value)) return value;
  if (value.constructor === Tuple) return (value as Tuple).items;
  return value.constructor === PySet ? [...(value as PySet).iter()] : undefined;
}
