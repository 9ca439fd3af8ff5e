/** The internals of nunjucks 3.2.4 that this folder builds on. It ships no types for them. */

declare module 'nunjucks/src/lexer.js' {
  export interface Tokenizer {
    readonly str: string;
    index: number;
    in_code: boolean;
    nextToken(): { readonly type: string; readonly value: string };
    current(): string;
    isFinished(): boolean;
  }

  const lexer: { lex(source: string): Tokenizer };
  export default lexer;
}

declare module 'nunjucks/src/parser.js' {
  class Parser<Token, Lexer, Expression, Body> {
    constructor(tokens: Lexer);
    readonly tokens: Lexer;
    /** The tags that end the body being read. */
    readonly breakOnBlocks: readonly string[] | null;
    /** The next token, if the lexer has given it already. */
    readonly peeked: Token | null;
    nextToken(): Token;
    peekToken(): Token;
    skip(type: string): boolean;
    skipValue(type: string, value: string): boolean;
    skipSymbol(name: string): boolean;
    expect(type: string): Token;
    /** Calls `parseInlineIf`. */
    parseExpression(): Expression;
    parseInlineIf(): Expression;
    parseFilterName(): { readonly value: string };
    parseWithContext(): boolean | null;
    /** Calls `parse` with `breakOnBlocks` set. */
    parseUntilBlocks(...endTags: string[]): Body;
    parse(): Body;
  }

  const parser: { Parser: typeof Parser };
  export default parser;
}
