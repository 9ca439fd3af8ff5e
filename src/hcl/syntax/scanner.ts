/** The parser's place in the text, and the tokens of an expression. */

import { Fault } from '../../base/fault.js';
import { limits, overLimit, spend } from '../../base/limits.js';
import { type Message, say, term } from '../../base/message.js';

export const NAME = /[\p{ID_Start}_][\p{ID_Continue}-]*/uy;
const NUMBER = /\d(?:(?:[\d.]|[eE][-+]?\d)*(?:\d|[eE][-+]?\d))?/y;
const SYMBOL = /==|!=|<=|>=|&&|\|\||::|=>|\.\.\.|~\}|<<-?[\p{ID_Start}_][\p{ID_Continue}-]*\r?\n|./suy;
const BLANK = /[ \t]+|\/\*.*?\*\//sy;
/** A comment that runs to the end of its line counts as that line's end. */
const LINE_END = /\r?\n|(?:#|\/\/)[^\n]*\n?/y;
const TOKENS = [
  ['newline', LINE_END],
  ['name', NAME],
  ['number', NUMBER],
  ['symbol', SYMBOL],
] as const;

export interface Token {
  readonly kind: 'name' | 'number' | 'symbol' | 'newline' | 'end';
  readonly text: string;
  readonly at: number;
}

export function syntaxFault(detail: Message, offset: number): Fault {
  return new Fault('syntax', detail, { offset });
}

export class Scanner {
  at: number;
  /** Line ends separate the entries of an object or a file. Anywhere else they are blanks. */
  private linesCount = false;
  private depth = 0;
  private ahead?: { from: number; linesCount: boolean; token: Token };

  constructor(readonly text: string) {
    this.at = text.startsWith('\ufeff') ? 1 : 0;
  }

  /** Moves past what the sticky `pattern` matches right here, and gives it. */
  read(pattern: RegExp): string | undefined {
    spend(1);
    pattern.lastIndex = this.at;
    const text = pattern.exec(this.text)?.[0];
    this.at += text?.length ?? 0;
    return text;
  }

  peek(): Token {
    const { at: from, linesCount } = this;
    if (this.ahead?.from !== from || this.ahead.linesCount !== linesCount) {
      this.ahead = { from, linesCount, token: this.scan() };
      this.at = from;
    }
    return this.ahead.token;
  }

  next(): Token {
    const token = this.peek();
    this.at = token.at + token.text.length;
    return token;
  }

  /** Moves past the next token if it is `text`. */
  take(text: string): boolean {
    return this.peek().text === text && Boolean(this.next());
  }

  expect(text: string, where: Message): void {
    if (!this.take(text)) throw this.unexpected(say`'${term(text)}' ${where}`);
  }

  name(wanted: Message): string {
    if (this.peek().kind !== 'name') throw this.unexpected(wanted);
    return this.next().text;
  }

  skipLines(): void {
    while (this.peek().kind === 'newline') this.next();
  }

  unexpected(wanted: Message, hint = say``): Fault {
    const { kind, text, at } = this.peek();
    const found = {
      end: say`the end of the file`,
      newline: say`the end of the line`,
      symbol: say`'${text.trim()}'`,
    };
    const what = kind === 'name' || kind === 'number' ? say`a ${term(kind)}` : found[kind];
    return syntaxFault(
      say`expected ${wanted}, but found ${what}${text === "'" ? say`. Strings take double quotes` : hint}`,
      at,
    );
  }

  /** Parses something that stands inside something else. */
  nested<T>(parse: () => T, linesCount = this.linesCount): T {
    if (++this.depth > limits().nesting)
      throw Object.assign(overLimit('nesting', say`the template nests too deeply`), { offset: this.at });
    const outer = this.linesCount;
    this.linesCount = linesCount;
    const result = parse();
    this.linesCount = outer;
    this.depth--;
    return result;
  }

  private scan(): Token {
    while (this.read(BLANK) || (!this.linesCount && this.read(LINE_END)));
    const { at } = this;
    for (const [kind, pattern] of TOKENS) {
      const text = this.read(pattern);
      if (text) return { kind, text, at };
    }
    return { kind: 'end', text: '', at };
  }
}
