import { Fault } from '../../base/fault.js';
import { limits, overLimit } from '../../base/limits.js';
import type { Extent } from '../../base/lines.js';
import { type Message, say } from '../../base/message.js';
import { MAX_INT_DIGITS } from '../operations/print.js';
import { codeUnits } from '../text/code-units.js';
import { Dict, lazyCopy } from '../values/dict.js';
import type { Value } from '../values/object.js';
import { Float, int } from '../values/types.js';
import {
  BACKSLASH,
  CLOSE_DICT,
  CLOSE_LIST,
  COLON,
  COMMA,
  LF,
  MINUS,
  OPEN_DICT,
  OPEN_LIST,
  QUOTE,
  SPACE,
  ZERO,
} from './characters.js';

const NUMBER = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?/y;
const ESCAPE = /["\\/bfnrt]|u[0-9a-fA-F]{4}/y;
const LITERALS: readonly (readonly [string, Value])[] = [
  ['true', true],
  ['false', false],
  ['null', null],
  ['NaN', new Float(Number.NaN)],
  ['Infinity', new Float(Infinity)],
  ['-Infinity', new Float(-Infinity)],
];
const WORDS = new Map(LITERALS.map(([word, value]) => [word.charCodeAt(0), { word, value }]));

/** For a reader that only sorts the mappings in a top-level field's list, and hands each on as text. */
export interface Outline {
  /** Those mappings keep only these keys, at any depth. The rest is checked all the same. */
  readonly keys: readonly string[];
  /** Gets the whole text of each. */
  readonly texts: Map<Dict, string>;
}

/**
 * Python's `json.loads`: keys keep their order, `1.0` is a float, and ints are exact. Bad text is a
 * ValueError with an `offset`, whose detail never quotes the text.
 */
export function loadJson(text: string, outline?: Outline): Value {
  return new JsonReader(text, outline).document();
}

/** `loadJson`, for a large text whose records are much alike, such as the grains of a fleet. */
export function loadAlikeJson(text: string): Value {
  return lazyCopy(new SharingReader(text).document());
}

/** Is told where each entry or item stands. A list's key is the index. An extent leaves out a string's quotes. */
export type OnEntry = (container: Dict | Value[], key: Value, keyExtent: Extent, valueExtent: Extent) => void;

/** `loadJson`, for a traced render. */
export function loadPlacedJson(text: string, onEntry: OnEntry): Value {
  return new PlacingReader(text, onEntry).document();
}

export class InvalidJson extends Fault {
  constructor(
    readonly reason: Message,
    offset: number,
  ) {
    super('runtime', say`invalid JSON: ${reason}`, { exception: 'ValueError', offset });
  }
}

class JsonReader {
  protected at = 0;
  private readonly units: Uint16Array;
  /** The room that an outlined mapping has. */
  private readonly outlinedRoom: number;
  /** The items of the containers that are still open. A list that is cut from here takes no more room than it needs. */
  private readonly items: Value[] = [];
  private keptKeys: readonly string[] | undefined = undefined;

  constructor(
    protected readonly text: string,
    private readonly outline?: Outline,
  ) {
    this.units = codeUnits(text);
    this.outlinedRoom = outline ? limits().nesting - 2 : -1;
  }

  document(): Value {
    if (this.text.startsWith('\ufeff'))
      throw new InvalidJson(say`the text starts with a byte order mark (BOM)`, 0);
    const value = this.value(limits().nesting);
    this.peek();
    if (this.at < this.text.length) throw new InvalidJson(say`more text follows the value`, this.at);
    return value;
  }

  /** Skips blanks, and gives the code of what follows. */
  protected peek(): number {
    for (const { units } = this; ; this.at++) {
      const code = units[this.at];
      if (code > SPACE || (code !== SPACE && code !== LF && code !== 0x0d && code !== 0x09)) return code;
    }
  }

  protected value(room: number): Value {
    const code = this.peek();
    if (code === QUOTE) return this.string();
    if (code !== OPEN_DICT && code !== OPEN_LIST) return this.literal(code);
    if (room === 0)
      throw Object.assign(overLimit('nesting', say`the JSON nests too deeply`), { offset: this.at });
    this.at++;
    return code === OPEN_DICT ? this.dict(room - 1) : this.list(room - 1);
  }

  private dict(room: number): Dict {
    if (this.take(CLOSE_DICT)) return new Dict();
    const { items } = this;
    const first = items.length;
    do {
      if (this.peek() !== QUOTE) throw new InvalidJson(say`expected a key in double quotes`, this.at);
      const key = this.string();
      if (!this.take(COLON)) throw new InvalidJson(say`expected ':' after the key`, this.at);
      const value = this.valueUnder(key, room);
      if (!this.keptKeys || this.keptKeys.includes(key)) items.push(key, value);
    } while (this.take(COMMA));
    if (!this.take(CLOSE_DICT)) throw new InvalidJson(say`expected ',' or '}'`, this.at);
    return this.dictOf(items.splice(first));
  }

  protected dictOf(pairs: Value[]): Dict {
    return Dict.ofPairs(pairs);
  }

  protected valueUnder(_key: string, room: number): Value {
    return this.value(room);
  }

  private list(room: number): Value[] {
    if (this.take(CLOSE_LIST)) return [];
    const { items } = this;
    const first = items.length;
    do items.push(room === this.outlinedRoom ? this.outlined(room) : this.value(room));
    while (this.take(COMMA));
    if (!this.take(CLOSE_LIST)) throw new InvalidJson(say`expected ',' or ']'`, this.at);
    return items.splice(first);
  }

  private outlined(room: number): Value {
    const { keys, texts } = this.outline as Outline;
    this.peek();
    const start = this.at;
    this.keptKeys = keys;
    const item = this.value(room);
    this.keptKeys = undefined;
    if (item instanceof Dict) texts.set(item, this.text.slice(start, this.at));
    return item;
  }

  private take(code: number): boolean {
    if (this.peek() !== code) return false;
    this.at++;
    return true;
  }

  protected string(): string {
    const { text, units, at: start } = this;
    let escaped = false;
    for (let at = start + 1, end = text.length; at < end; at++) {
      const code = units[at];
      if (code === QUOTE) {
        this.at = at + 1;
        return escaped ? JSON.parse(text.slice(start, at + 1)) : text.slice(start + 1, at);
      }
      if (code === BACKSLASH) {
        ESCAPE.lastIndex = at + 1;
        if (!ESCAPE.test(text)) throw new InvalidJson(say`unknown escape in a string`, at);
        escaped = true;
        at++;
      } else if (code < SPACE)
        throw new InvalidJson(say`a line break or control character stands in a string`, at);
    }
    throw new InvalidJson(say`a string is never closed`, start);
  }

  private literal(code: number): Value {
    const { text, at } = this;
    if (code === MINUS || (code >= ZERO && code <= ZERO + 9)) {
      NUMBER.lastIndex = at;
      if (NUMBER.test(text)) return this.number(text.slice(at, NUMBER.lastIndex));
    }
    const known = WORDS.get(code);
    if (!known || !text.startsWith(known.word, at)) throw new InvalidJson(say`expected a value`, at);
    this.at += known.word.length;
    return known.value;
  }

  private number(digits: string): Value {
    const isFloat = /[.eE]/.test(digits);
    if (!isFloat && digits.length - Number(digits[0] === '-') > MAX_INT_DIGITS) {
      throw new InvalidJson(say`an integer has more than ${MAX_INT_DIGITS} digits`, this.at);
    }
    this.at += digits.length;
    if (isFloat) return new Float(Number(digits));
    return digits.length < 16 ? Number(digits) || 0 : int(BigInt(digits));
  }
}

/**
 * A list or mapping that is spelled like the last one under the same key is not read again, and takes no memory. So only
 * a lazy copy of the result may be changed.
 */
class SharingReader extends JsonReader {
  private readonly latest = new Map<string, { text: string; value: Value; room: number }>();
  /** By their number of keys. */
  private readonly latestDicts = new Map<number, Dict>();

  protected override dictOf(pairs: Value[]): Dict {
    const alike = this.latestDicts.get(pairs.length)?.withSameKeys(pairs);
    if (alike) return alike;
    const dict = Dict.ofPairs(pairs);
    this.latestDicts.set(pairs.length, dict);
    return dict;
  }

  protected override valueUnder(key: string, room: number): Value {
    const code = this.peek();
    if (code !== OPEN_DICT && code !== OPEN_LIST) return this.value(room);
    const { text, at: start } = this;
    let read = this.latest.get(key);
    if (read && read.room <= room && text.startsWith(read.text, start)) this.at += read.text.length;
    else {
      const value = this.value(room);
      read = { text: text.slice(start, this.at), value, room };
      this.latest.set(key, read);
    }
    return read.value;
  }
}

class PlacingReader extends JsonReader {
  /** The keys and values whose dict or list is still being read. */
  private readonly pending: (Extent & { readonly value: Value })[] = [];

  constructor(
    text: string,
    private readonly onEntry: OnEntry,
  ) {
    super(text);
  }

  protected override string(): string {
    const start = this.at + 1;
    const value = super.string();
    this.pending.push({ start, end: this.at - 1, value });
    return value;
  }

  protected override value(room: number): Value {
    if (this.peek() === QUOTE) return this.string();
    const [start, outer] = [this.at, this.pending.length];
    const value = super.value(room);
    const parts = this.pending.splice(outer);
    for (const [i, part] of parts.entries()) {
      if (Array.isArray(value)) this.onEntry(value, i, part, part);
      else if (i % 2 === 0) this.onEntry(value as Dict, part.value, part, parts[i + 1]);
    }
    this.pending.push({ start, end: this.at, value });
    return value;
  }
}
