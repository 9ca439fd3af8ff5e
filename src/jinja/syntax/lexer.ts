/** nunjucks's tokenizer with Jinja's rules for text, whitespace control, names, numbers and strings. */

import nunjucks, { type Tokenizer } from 'nunjucks/src/lexer.js';
import type { Fault } from '../../base/fault.js';
import { limits, overLimit } from '../../base/limits.js';
import { type Message, say } from '../../base/message.js';
import { WHITESPACE } from '../../semantics/text/strings.js';
import { type Delimiters, delimitersOf, type TagKind } from './delimiters.js';
import { FLOAT, INTEGER, stringValue, syntaxError } from './literals.js';
import type { LexerOptions } from './nodes.js';

/** `type` is one of nunjucks's, such as `symbol` or `left-paren`, or `eof`. */
export interface Token {
  readonly type: string;
  readonly value: string;
  readonly at: number;
  readonly end: number;
}

const NO_TOKEN: Token = { type: '', value: '', at: 0, end: 0 };

const Base = nunjucks.lex('').constructor as new (source: string, options: object) => Tokenizer;

// No source holds a carriage return, so the base class leaves the ends of tags to us.
const BASE_OPTIONS = { tags: { blockEnd: '\r', variableEnd: '\r' } };

const IS_SPACE = new RegExp(`[${WHITESPACE}]`);
const SPACES = new RegExp(`[${WHITESPACE}]+`, 'y');
const WORD = /[\p{XID_Continue}\p{L}\p{N}]+/uy;
const IDENTIFIER = /^[\p{XID_Start}_]\p{XID_Continue}*$/u;
const PUNCTUATION = /[-+*/%~()[\]{}<>=.:|,]|!=/y;
const CLOSERS = new Map(Object.entries({ '(': ')', '[': ']', '{': '}' }));

export function tooDeep(what: Message, offset: number): Fault {
  return Object.assign(overLimit('nesting', say`${what} are nested too deeply`), { offset });
}

/** Makes tokens only as they are asked for, so that the first mistake in a template is the one reported. */
export class Lexer extends Base {
  /** The last two tokens that were given out. */
  last = NO_TOKEN;
  beforeLast = NO_TOKEN;
  private readonly delimiters: Delimiters;
  private readonly queue: Token[] = [];
  private readonly brackets: Token[] = [];
  /** The tag being read, or the last one. */
  tag: { readonly kind: TagKind; readonly at: number } = { kind: 'block', at: 0 };
  /** The most tokens that one tag has had. */
  longestTag = 0;
  private tokensInTag = 0;
  /** The likely cause of an error that comes no later than `until`. */
  private suspect: { readonly opener: Token; readonly until: number } | undefined;

  constructor(
    source: string,
    private readonly options: LexerOptions,
  ) {
    super(source, BASE_OPTIONS);
    this.delimiters = delimitersOf(options);
  }

  override nextToken(): Token {
    this.peek();
    this.beforeLast = this.last;
    this.last = this.queue.shift() as Token;
    return this.last;
  }

  peek(): Token {
    while (this.queue.length === 0) {
      if (this.in_code) this.queue.push(this.readCode());
      else if (this.isFinished()) this.queue.push(this.token('eof', '', this.index));
      else this.readText();
    }
    return this.queue[0];
  }

  /** The error for something unexpected at `at`, or for the unclosed string, bracket or tag that explains it. */
  unexpected(detail: Message, at: number): Fault {
    const atEnd = at >= this.str.length;
    const opener =
      this.suspect && at <= this.suspect.until ? this.suspect.opener : atEnd && this.brackets.at(-1);
    if (opener) {
      const what = opener.type === 'string' ? say`string` : say`'${opener.value}'`;
      return syntaxError(say`this ${what} is never closed`, opener.at);
    }
    if (!this.tagIsUnclosed(at)) return syntaxError(detail, at);
    return syntaxError(say`this tag is never closed with '${this.tagEnd}' (${detail})`, this.tag.at);
  }

  get tagEnd(): string {
    if (this.tag.kind === 'statement') return '\n';
    return this.tag.kind === 'block' ? this.options.block_end_string : this.options.variable_end_string;
  }

  /** Whether the tag has no end, or runs on to a later line where another one begins. */
  private tagIsUnclosed(at: number): boolean {
    if (this.tag.kind === 'statement' || !this.in_code) return false;
    const end = this.str.indexOf(this.tagEnd, at - this.tagEnd.length + 1);
    if (end < 0) return true;
    const lineEnd = this.str.indexOf('\n', this.tag.at);
    const rest = lineEnd < 0 ? '' : this.str.slice(Math.max(at - 1, lineEnd), end);
    return (
      rest.includes(this.options.block_start_string) || rest.includes(this.options.variable_start_string)
    );
  }

  /** The token that was just read. */
  private token(type: string, value: string, at: number): Token {
    return { type, value, at, end: this.index };
  }

  private search(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.index;
    return pattern.exec(this.str);
  }

  private take(pattern: RegExp): string | undefined {
    const match = this.search(pattern);
    if (match) this.index = pattern.lastIndex;
    return match?.[0];
  }

  /** Reads the text up to the next opening, and that opening. */
  private readText(): void {
    const match = this.search(this.delimiters.start);
    if (!match) {
      this.pushData(this.str.length);
      this.index = this.str.length;
      return;
    }
    const group = match.findIndex((sign, index) => index > 0 && sign !== undefined);
    const opening = this.delimiters.openings[group - 1];
    const at = match.index;
    if (match[0] === '') throw syntaxError(say`a tag's opening delimiter or prefix must not be empty`, at);
    this.pushData(this.strippedEnd(at, match[group], opening !== 'variable'));
    this.index = at + match[0].length;
    if (opening === 'raw') this.readRaw(at);
    else if (opening === 'comment') this.skipComment(at);
    else if (opening === 'lineComment') this.skipLineComment();
    else {
      this.in_code = true;
      this.tokensInTag = 0;
      this.tag = { kind: opening, at };
      this.queue.push(this.token(opening === 'variable' ? 'variable-start' : 'block-start', match[0], at));
    }
  }

  /** Where the text before a tag at `end` stops, after `-` or `lstrip_blocks`. */
  private strippedEnd(end: number, sign: string, isBlock: boolean): number {
    const stripsAll = sign === '-';
    if (!stripsAll && (sign === '+' || !isBlock || !this.options.lstrip_blocks)) return end;
    const startsLine = (index: number): boolean => index === 0 || this.str[index - 1] === '\n';
    let start = end;
    while (start > this.index && IS_SPACE.test(this.str[start - 1]) && (stripsAll || !startsLine(start)))
      start--;
    return stripsAll || startsLine(start) ? start : end;
  }

  private pushData(end: number): void {
    if (end > this.index)
      this.queue.push({ type: 'data', value: this.text(this.index, end), at: this.index, end });
  }

  private text(start: number, end: number): string {
    const text = this.str.slice(start, end);
    const newline = this.options.newline_sequence;
    return newline === '\n' ? text : text.replaceAll('\n', newline);
  }

  // Jinja forgives a `raw` tag or a comment's opening that is the very end of the template.
  private readRaw(at: number): void {
    if (this.isFinished()) return;
    const match = this.search(this.delimiters.rawEnd);
    if (!match) throw syntaxError(say`this 'raw' block is never closed with 'endraw'`, at);
    this.pushData(this.strippedEnd(match.index, match[1], true));
    this.index = match.index + match[0].length;
  }

  private skipComment(at: number): void {
    if (this.isFinished() || this.take(this.delimiters.commentEnd) !== undefined) return;
    throw syntaxError(say`this comment is never closed with '${this.options.comment_end_string}'`, at);
  }

  private skipLineComment(): void {
    const end = this.str.indexOf('\n', this.index);
    this.index = end < 0 ? this.str.length : end;
  }

  private readCode(): Token {
    this.longestTag = Math.max(this.longestTag, ++this.tokensInTag);
    const end = this.readTagEnd() ?? (this.take(SPACES) ? this.readTagEnd() : undefined);
    if (end) return end;
    const at = this.index;
    const char = this.current();
    if (char === '') return this.token('eof', '', at);
    if (char === '"' || char === "'") return this.readString(char);
    if (char >= '0' && char <= '9') {
      const float = this.take(FLOAT);
      return this.token(float ? 'float' : 'int', float ?? (this.take(INTEGER) as string), at);
    }
    if (this.search(PUNCTUATION)) return this.readPunctuation();
    const word = this.take(WORD);
    if (word === undefined)
      throw this.unexpected(say`unexpected character ${describeCharacter(this.str, at)}`, at);
    if (!IDENTIFIER.test(word)) throw this.unexpected(say`'${word}' is not a valid name`, at);
    return this.token('symbol', word, at);
  }

  /** Inside brackets an end delimiter is plain punctuation, as in `{{ {1: {2: 3}} }}`. */
  private readTagEnd(): Token | undefined {
    const at = this.index;
    const match = this.search(this.delimiters.end[this.tag.kind]);
    if (!match) return undefined;
    const opener = this.brackets.at(-1);
    if (opener) {
      if (this.tag.kind !== 'statement') this.suspect = { opener, until: at + match[0].trimEnd().length - 1 };
      return undefined;
    }
    this.index += match[0].length;
    this.in_code = false;
    const type = this.tag.kind === 'variable' ? 'variable-end' : 'block-end';
    return { type, value: this.tagEnd, at, end: at + match[0].trimEnd().length };
  }

  private readString(quote: string): Token {
    const at = this.index;
    let end = at + 1;
    while (end < this.str.length && this.str[end] !== quote) end += this.str[end] === '\\' ? 2 : 1;
    if (end >= this.str.length) throw syntaxError(say`this string is never closed`, at);
    this.index = end + 1;
    const token = this.token('string', stringValue(this.text(at + 1, end), at + 1), at);
    if (token.value.includes(this.tagEnd)) this.suspect = { opener: token, until: this.index };
    return token;
  }

  private readPunctuation(): Token {
    const at = this.index;
    const { type, value } = super.nextToken();
    const token = this.token(type, value, at);
    if (type.startsWith('left-')) {
      if (this.brackets.push(token) > limits().nesting) throw tooDeep(say`brackets`, at);
    } else if (type.startsWith('right-')) {
      const opener = this.brackets.pop();
      if (!opener) throw this.unexpected(say`unexpected '${value}'`, at);
      if (CLOSERS.get(opener.value) !== value) {
        throw syntaxError(say`this '${opener.value}' is never closed: a '${value}' comes first`, opener.at);
      }
    }
    return token;
  }
}

/** With its code, since it may be invisible or look like another. */
function describeCharacter(text: string, at: number): string {
  const code = text.codePointAt(at) as number;
  return `'${String.fromCodePoint(code)}' (U+${code.toString(16).toUpperCase().padStart(4, '0')})`;
}
