/**
 * Reads the YAML that nearly every template writes, in one pass and with no events or nodes. At anything
 * else (a merge, a tag, a tab, a mistake) it gives up, and the general loader starts afresh. So it needs
 * no error messages. Whatever it accepts, it must read as the general loader does: test/yaml/properties.test.ts checks that.
 */

import { SCALAR_STYLE } from 'js-yaml';
import { Fault } from '../base/fault.js';
import { limits } from '../base/limits.js';
import { say } from '../base/message.js';
import { codeUnits } from '../semantics/text/code-units.js';
import { Dict } from '../semantics/values/dict.js';
import type { Value } from '../semantics/values/object.js';
import {
  AMPERSAND,
  BACKSLASH,
  CLOSE_DICT,
  CLOSE_LIST,
  COLON,
  COMMA,
  DASH,
  DOT,
  DOUBLE_QUOTE,
  END,
  GREATER,
  HASH,
  isBlank,
  isMarker,
  LF,
  lineEnd,
  OPEN_DICT,
  OPEN_LIST,
  PIPE,
  QUESTION,
  SINGLE_QUOTE,
  SPACE,
  STAR,
  startsPlain,
  TAB,
} from './characters.js';
import { scalarValue } from './construct.js';
import type { Layout } from './layout.js';
import { MAX_KEY_LENGTH } from './lift.js';
import { resolveTag } from './resolve.js';
import { blockScalar, closingQuote, flowText, plainEnd, plainLineEnd, quoteStyle } from './scalars.js';

const COMMON = /[\t\n\x20-\x7e\xa0-\u2027\u202a-\ud7ff\ue000-\ufefe]*/y;
const LAST_MARKER = /\.\.\.[ \n]*$/y;
const NAME = /[\w-]+(?=[ \n])/y;
const GIVE_UP = new Fault('unsupported', say`left to the general loader`);

/** For each character, where it may end a plain scalar. */
const STOPS = new Uint8Array(0x10000);
const IN_BLOCK = 1;
const IN_FLOW = 2;
for (const char of '\0\t\n :') STOPS[char.charCodeAt(0)] = IN_BLOCK | IN_FLOW;
for (const char of ',[]{}') STOPS[char.charCodeAt(0)] = IN_FLOW;

/** Is told of a document in the order of its text. */
export interface Listener {
  /** Its extent takes in any quotes. */
  scalar(value: Value, start: number, end: number): void;
  /** The latest scalar is a key of the mapping that is open, or with `isFirst` of a new one. */
  key(isFirst: boolean): void;
  /** A mapping that has keys ends. */
  close(): void;
}

/**
 * The document's value, or `undefined` if it is not of the common kind. With a `listener` an alias is not, and
 * every mapping is None, since the listener has heard all of it. With a `layout` an alias is not, nor is an empty item.
 */
export function loadQuickly(
  text: string,
  ordered: boolean,
  listener?: Listener,
  layout?: Layout,
  stock = false,
): Value | undefined {
  try {
    return new QuickReader(text, ordered, listener, layout, stock).document();
  } catch (error) {
    if (error instanceof Fault) return undefined;
    throw error;
  }
}

/** Matching a run of characters is quicker than searching for one that ends it. */
function isCommon(text: string): boolean {
  COMMON.lastIndex = 0;
  return COMMON.test(text) && COMMON.lastIndex === text.length;
}

function plainValue(text: string, stock: boolean): Value {
  const tag = resolveTag(text);
  return tag === 'str' ? text : scalarValue(tag, text, 0, stock);
}

/** Each method starts on a token, and leaves the reader on the token after what it read. */
class QuickReader {
  private at = 0;
  private code = END;
  private lineStart = 0;
  /** The end is to the left of every block, at -1. */
  private column = 0;
  /** Whether the token is the first of its line. */
  private first = true;
  private room = limits().nesting;
  private aliases = limits().aliases;
  private anchors: Map<string, Value> | undefined = undefined;
  private readonly units: Uint16Array;

  constructor(
    private readonly text: string,
    private readonly ordered: boolean,
    private readonly listener: Listener | undefined,
    private readonly layout: Layout | undefined,
    private readonly stock: boolean,
  ) {
    this.units = codeUnits(text);
  }

  document(): Value {
    if (!isCommon(this.text)) throw GIVE_UP;
    if (!this.listener && !this.layout && this.text.includes('&')) this.anchors = new Map();
    this.open();
    const value = this.column < 0 ? null : this.node(-1, true);
    if (this.column >= 0) throw GIVE_UP;
    return value;
  }

  /** Moves to the document's first token. */
  private open(): void {
    this.advance(0);
    if (this.code === END && this.at < this.text.length) throw GIVE_UP;
    if (this.column === 0 && this.code === DASH && isMarker(this.text, this.at)) {
      this.advance(this.at + 3);
      if (!this.first) throw GIVE_UP;
    }
  }

  /** Moves to the first token from `from` on. A closing `...` counts as the end. */
  private advance(from: number): void {
    const { text, units } = this;
    let at = from;
    let code = units[at];
    while (code === SPACE || code === LF || code === HASH) {
      if (code === LF) this.lineStart = at + 1;
      at = code === HASH ? lineEnd(text, at) : at + 1;
      code = units[at];
    }
    if (code === DOT && at === this.lineStart) {
      LAST_MARKER.lastIndex = at;
      if (LAST_MARKER.test(text)) code = END;
    }
    this.at = at;
    this.code = code;
    this.column = code === END ? -1 : at - this.lineStart;
    this.first = this.lineStart >= from || code === END;
  }

  private atDash(): boolean {
    return this.code === DASH && isBlank(this.units[this.at + 1]);
  }

  /** Whether the token is a colon that makes a key of the scalar at `start`. */
  private atColon(start: number, inFlow: boolean): boolean {
    if (this.code !== COLON || this.lineStart > start || this.at - start > MAX_KEY_LENGTH) return false;
    return inFlow || isBlank(this.units[this.at + 1]);
  }

  /** Reads a node inside a block that is indented by `indent`. The node may itself be a block only if `opens` is true. */
  private node(indent: number, opens: boolean): Value {
    const { at, code, column } = this;
    if (code === PIPE || code === GREATER) {
      const { text, start, end } = blockScalar(this.text, at, indent);
      this.layout?.scalar(text, start, end, 'block');
      this.lineStart = end;
      this.advance(end);
      return this.found(text, at, end);
    }
    if (opens && this.atDash()) return this.list(column);
    if (code === AMPERSAND || code === STAR) return this.named(indent);
    const isScalar = code !== OPEN_LIST && code !== OPEN_DICT;
    const value = isScalar ? this.scalar(indent, false) : this.flow(indent);
    if (this.first) return value;
    if (opens && isScalar && this.atColon(at, false)) return this.dict(column, value, at);
    throw GIVE_UP;
  }

  /** A scalar with an anchor, or an alias of one, which must end its line. */
  private named(indent: number): Value {
    const { anchors, code } = this;
    NAME.lastIndex = this.at + 1;
    const name = NAME.exec(this.text)?.[0];
    if (!anchors || name === undefined) throw GIVE_UP;
    this.advance(NAME.lastIndex);
    const isKnown = anchors.has(name);
    if (code === STAR ? !isKnown || --this.aliases < 0 : isKnown || this.first) throw GIVE_UP;
    if (!isKnown) anchors.set(name, this.scalar(indent, false));
    if (!this.first) throw GIVE_UP;
    return anchors.get(name) as Value;
  }

  private list(indent: number): Value[] {
    if (--this.room < 0) throw GIVE_UP;
    const { at } = this;
    const list = [this.item(indent)];
    while (this.column === indent && this.atDash()) list.push(this.item(indent));
    if (this.column > indent) throw GIVE_UP;
    this.room++;
    this.layout?.collection(list, list.length, at);
    return list;
  }

  /** Starts on the dash. */
  private item(indent: number): Value {
    this.advance(this.at + 1);
    if (this.column > indent) return this.node(indent, true);
    if (this.layout) throw GIVE_UP;
    return null;
  }

  private dict(indent: number, firstKey: Value, start: number): Value {
    if (--this.room < 0) throw GIVE_UP;
    this.listener?.key(true);
    const pairs = [firstKey, this.entryValue(indent)];
    while (this.column === indent) pairs.push(this.key(indent, false), this.entryValue(indent));
    if (this.column > indent) throw GIVE_UP;
    this.room++;
    return this.dictOf(pairs, start);
  }

  private dictOf(pairs: Value[], start: number, end?: number): Value {
    if (this.listener) {
      if (pairs.length > 0) this.listener.close();
      return null;
    }
    const dict = Dict.ofPairs(pairs);
    if (2 * dict.size < pairs.length) throw GIVE_UP;
    dict.ordered = this.ordered;
    this.layout?.collection(dict, pairs.length, start, end);
    return dict;
  }

  /** Starts on the colon. */
  private entryValue(indent: number): Value {
    const after = this.at + 1;
    this.advance(after);
    const { column } = this;
    if (column > indent) return this.node(indent, this.first);
    if (column === indent && this.atDash()) return this.list(indent);
    this.layout?.scalar(null, after, after, 'empty');
    return null;
  }

  private key(indent: number, inFlow: boolean, isFirst = false): Value {
    const { at } = this;
    const key = this.scalar(indent, inFlow);
    if (!this.atColon(at, inFlow)) throw GIVE_UP;
    this.listener?.key(isFirst);
    return key;
  }

  private flow(indent: number): Value {
    const { code, at } = this;
    if (code !== OPEN_LIST && code !== OPEN_DICT) return this.scalar(indent, true);
    if (--this.room < 0) throw GIVE_UP;
    const close = code === OPEN_LIST ? CLOSE_LIST : CLOSE_DICT;
    const items: Value[] = [];
    this.advance(this.at + 1);
    while (this.code !== close) {
      if (code === OPEN_DICT) {
        items.push(this.key(indent, true, items.length === 0));
        this.advance(this.at + 1);
      }
      items.push(this.flow(indent));
      if (this.code === COMMA) this.advance(this.at + 1);
      else if (this.code !== close) throw GIVE_UP;
    }
    const end = this.at + 1;
    this.advance(end);
    this.room++;
    if (code === OPEN_DICT) return this.dictOf(items, at, end);
    this.layout?.collection(items, items.length, at, end);
    return items;
  }

  private scalar(indent: number, inFlow: boolean): Value {
    const { text, at, code } = this;
    if (code === DOUBLE_QUOTE || code === SINGLE_QUOTE) return this.quoted();
    const isLetter = code >= 0x61 && code <= 0x7a;
    if (!isLetter && (!startsPlain(text, at, inFlow) || (this.column === 0 && isMarker(text, at))))
      throw GIVE_UP;
    const firstEnd = this.usualLineEnd(inFlow ? IN_FLOW : IN_BLOCK) ?? plainLineEnd(text, at, inFlow);
    this.advance(firstEnd);
    const mayGoOn = this.first && (inFlow || this.column > indent);
    const end = mayGoOn ? plainEnd(text, firstEnd, indent, inFlow) : firstEnd;
    const raw = text.slice(at, end);
    if (end !== firstEnd) this.advance(end);
    const value = plainValue(end === firstEnd ? raw : flowText(raw, SCALAR_STYLE.PLAIN), this.stock);
    this.layout?.scalar(value, at, end, 'plain');
    return this.found(value, at, end);
  }

  private found<T extends Value>(value: T, start: number, end: number): T {
    this.listener?.scalar(value, start, end);
    return value;
  }

  /** `plainLineEnd` for words with one space or colon between them and no blank after them. */
  private usualLineEnd(where: number): number | undefined {
    const { units } = this;
    for (let at = this.at; ; at += 2) {
      while ((STOPS[units[at]] & where) === 0) at++;
      const stop = units[at];
      if (stop !== SPACE && stop !== COLON) return stop === TAB ? undefined : at;
      const next = units[at + 1];
      if (stop === COLON && isBlank(next)) return at;
      if ((STOPS[next] & where) !== 0 || next === HASH || next === QUESTION) return undefined;
    }
  }

  private quoted(): string {
    const { text, units, at, code: quote } = this;
    let stop = at + 1;
    for (let code = units[stop]; code !== quote && code !== BACKSLASH && code >= SPACE; )
      code = units[++stop];
    const verbatim = units[stop] === quote && units[stop + 1] !== SINGLE_QUOTE;
    const close = verbatim ? stop : closingQuote(text, at);
    const raw = text.slice(at + 1, close);
    // Past a line break it can be no key, and nothing else asks where this line starts.
    if (!verbatim && raw.includes('\n')) this.lineStart = close;
    this.advance(close + 1);
    const value = verbatim ? raw : flowText(raw, quoteStyle(quote));
    this.layout?.scalar(value, at + 1, close, 'quoted');
    return this.found(value, at, close + 1);
  }
}
