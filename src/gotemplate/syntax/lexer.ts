/** Cuts a template into tokens. Comments and trimmed white space end here. */

import { spend } from '../../base/limits.js';
import { say } from '../../base/message.js';
import { syntaxError } from './nodes.js';

export interface Token {
  readonly type:
    | 'text'
    | 'space'
    | 'word'
    | 'field'
    | 'variable'
    | 'number'
    | 'char'
    | 'string'
    | 'mark'
    | 'end';
  readonly text: string;
  readonly at: number;
}

const SPACES = ' \t\r\n';
const OPEN = /\{\{(-[ \t\r\n])?/y;
const CLOSE = /([ \t\r\n]-)?\}\}/y;
const NAME = /[.$]?[\p{L}\p{Nd}_]*/uy;
const NAME_START = /[\p{L}\p{Nd}_.$]/uy;
const LETTER = /[\p{L}\p{Nd}_]/uy;
const AFTER_NAME = /[ \t\r\n.,|:()]|\}\}|$/y;
const NUMBER_START = /[-+\d]|\.\d/y;
const NUMBER =
  /[-+]?(?:0x[\da-f_]*(?:\.[\da-f_]*)?(?:p[-+]?[\d_]*)?|0o[0-7_]*(?:\.[0-7_]*)?|0b[01_]*(?:\.[01_]*)?|[\d_]*(?:\.[\d_]*)?(?:e[-+]?[\d_]*)?)/iy;

/** The delimiters are marks, `{{` and `}}`, without their trim markers. The last token is an `end`. */
export function tokenize(source: string): Token[] {
  return new Lexer(source).run();
}

class Lexer {
  private readonly tokens: Token[] = [];
  private at = 0;

  constructor(private readonly source: string) {}

  run(): Token[] {
    const { source } = this;
    for (let open = source.indexOf('{{'); open >= 0; open = source.indexOf('{{', this.at)) {
      const [delimiter, trims] = this.match(OPEN, open) ?? [''];
      let end = open;
      while (trims && end > this.at && SPACES.includes(source[end - 1])) end--;
      if (end > this.at) this.take('text', end);
      this.at = open + delimiter.length;
      if (source.startsWith('/*', this.at)) this.comment(open);
      else this.action(open);
    }
    if (this.at < source.length) this.take('text', source.length);
    this.take('end', source.length);
    return this.tokens;
  }

  private match(pattern: RegExp, at = this.at): RegExpExecArray | null {
    pattern.lastIndex = at;
    return pattern.exec(this.source);
  }

  private take(type: Token['type'], end: number): void {
    spend(1);
    this.tokens.push({ type, text: this.source.slice(this.at, end), at: this.at });
    this.at = end;
  }

  private afterSpaces(): number {
    let end = this.at;
    while (end < this.source.length && SPACES.includes(this.source[end])) end++;
    return end;
  }

  /** Steps over a right delimiter and what it trims, if one is next. */
  private close(): boolean {
    const found = this.match(CLOSE);
    if (!found) return false;
    this.at += found[0].length;
    if (found[1]) this.at = this.afterSpaces();
    return true;
  }

  private comment(open: number): void {
    const end = this.source.indexOf('*/', this.at + 2);
    if (end < 0) throw syntaxError(say`this comment is never closed with */}}`, open);
    this.at = end + 2;
    if (!this.close()) throw syntaxError(say`}} must follow the end of a comment at once`, this.at);
  }

  private action(open: number): void {
    this.tokens.push({ type: 'mark', text: '{{', at: open });
    let at = this.at;
    for (; !this.close(); at = this.at) {
      if (at === this.source.length) throw syntaxError(say`this action is never closed with }}`, open);
      this.token();
    }
    this.tokens.push({ type: 'mark', text: '}}', at });
  }

  private token(): void {
    const { source, at } = this;
    const first = source[at];
    if (SPACES.includes(first)) {
      // The last space may belong to a trim marker.
      const end = this.afterSpaces();
      this.take('space', source.startsWith('-}}', end) ? end - 1 : end);
    } else if ('"\'`'.includes(first)) this.quoted(first);
    else if (this.match(NUMBER_START)) this.number();
    else if (this.match(NAME_START)) this.name(first);
    else if (source.startsWith(':=', at)) this.take('mark', at + 2);
    else if ('=|(),'.includes(first)) this.take('mark', at + 1);
    else throw syntaxError(say`unexpected ${this.shown(at)} in an action`, at);
  }

  private shown(at: number): string {
    return JSON.stringify(String.fromCodePoint(this.source.codePointAt(at) ?? 0));
  }

  private quoted(quote: string): void {
    const { source } = this;
    const raw = quote === '`';
    for (let at = this.at + 1; at < source.length && (raw || source[at] !== '\n'); at++) {
      if (source[at] === quote) {
        this.take(quote === "'" ? 'char' : 'string', at + 1);
        return;
      }
      if (!raw && source[at] === '\\' && source[at + 1] !== '\n') at++;
    }
    throw syntaxError(say`this ${quote} is never closed`, this.at);
  }

  private number(): void {
    const endOf = (start: number): number => {
      const end = start + (this.match(NUMBER, start)?.[0].length ?? 0);
      return this.source[end] === 'i' ? end + 1 : end;
    };
    let end = endOf(this.at);
    // A complex number, such as 1+2i, is one token.
    if (/[-+]/.test(this.source.charAt(end))) end = endOf(end);
    if (this.match(LETTER, end)) throw syntaxError(say`this is not a number`, this.at);
    this.take('number', end);
  }

  private name(first: string): void {
    const end = this.at + (this.match(NAME)?.[0].length ?? 0);
    if (!this.match(AFTER_NAME, end)) {
      const hint =
        first === '.' && this.source[end] === '-'
          ? say`. Read such a key with index, as in index . "a-b"`
          : '';
      throw syntaxError(say`${this.shown(end)} cannot be part of a name${hint}`, end);
    }
    if (first === '.') this.take(end - this.at > 1 ? 'field' : 'mark', end);
    else this.take(first === '$' ? 'variable' : 'word', end);
  }
}
