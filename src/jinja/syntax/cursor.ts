/** nunjucks's parser as a cursor over our tokens, failing with Faults. */

import nunjucks from 'nunjucks/src/parser.js';
import { type Message, say } from '../../base/message.js';
import type { Lexer, Token } from './lexer.js';
import type { Body, Expr } from './nodes.js';

const EXPECTED = new Map(
  Object.entries({
    symbol: say`a name`,
    comma: say`','`,
    colon: say`':'`,
    'left-paren': say`'('`,
    'right-paren': say`')'`,
  }),
);

export class Cursor extends nunjucks.Parser<Token, Lexer, Expr, Body> {
  /** Where the next token begins. */
  protected get at(): number {
    return this.peekToken().at;
  }

  /** The token that was read last. */
  protected get previous(): Token {
    return this.peeked ? this.tokens.beforeLast : this.tokens.last;
  }

  /** Where all that has been read ends. In a node's literal it must come after the fields that read. */
  protected get end(): number {
    return this.previous.end;
  }

  protected sees(type: string): boolean {
    return this.peekToken().type === type;
  }

  protected seesName(name: string): boolean {
    return this.sees('symbol') && this.peekToken().value === name;
  }

  /** Whether a name comes next, and then the name or operator `second`. */
  protected seesNameBefore(second: string): boolean {
    if (!this.sees('symbol')) return false;
    const { type, value } = this.tokens.peek();
    return value === second && type !== 'string';
  }

  protected skipOperator(operator: string): boolean {
    return this.skipValue('operator', operator);
  }

  override expect(type: string): Token {
    if (!this.sees(type)) this.failExpecting(EXPECTED.get(type) ?? describeEnd(this.tokens.tagEnd));
    return this.nextToken();
  }

  expectName(name: string): void {
    if (!this.skipSymbol(name)) this.failExpecting(say`'${name}'`);
  }

  protected failExpecting(what: Message): never {
    const token = this.peekToken();
    throw this.tokens.unexpected(say`expected ${what}, got ${describe(token)}`, token.at);
  }

  /** Reads items with commas between them, and the token `end`. */
  protected parseSeparated<T>(end: string, parseItem: () => T, trailingComma = false): T[] {
    const items: T[] = [];
    while (!this.skip(end)) {
      if (items.length > 0) this.expect('comma');
      if (trailingComma && this.skip(end)) break;
      items.push(parseItem());
    }
    return items;
  }
}

function describe({ type, value }: Token): Message {
  if (type === 'eof') return say`the end of the template`;
  if (type === 'string') return say`a string`;
  return type.endsWith('-end') ? describeEnd(value) : say`'${value}'`;
}

function describeEnd(delimiter: string): Message {
  return delimiter === '\n' ? say`the end of the line` : say`'${delimiter}'`;
}
