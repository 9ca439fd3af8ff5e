/** The bodies of a template and of its blocks, and the errors for tags that do not pair up. */

import type { Fault } from '../../base/fault.js';
import { limits } from '../../base/limits.js';
import type { Extent } from '../../base/lines.js';
import { cited, type Message, say, term } from '../../base/message.js';
import { nearMatches } from '../../base/near.js';
import { ExpressionParser } from './expressions.js';
import { type Token, tooDeep } from './lexer.js';
import { syntaxError } from './literals.js';
import type { Body, Expr, Output, Stmt, TemplateData, Unclosed } from './nodes.js';

/** An extension's tag may stand for several statements. */
export type Parsed = Unclosed<Stmt> | readonly Unclosed<Stmt>[];

export interface OpenTag {
  readonly name: Token;
  /** Of its `{%`. */
  readonly start: number;
  endTags: readonly string[];
}

export abstract class BlockParser extends ExpressionParser {
  /** The tags being read, outermost first. A failure leaves them as they were. */
  readonly open: OpenTag[] = [];

  abstract tagNames(): string[];

  /** Reads a tag from after its name to before its last `%}`. Gives `undefined` for an unknown name. */
  protected abstract parseTag(name: string, at: number): Parsed | undefined;

  /** Reads up to the end of the template, or to just before the name of a tag that ends the open block. */
  override parse(): Body {
    const body: Stmt[] = [];
    for (;;) {
      const output = this.parseOutput();
      if (output) body.push(output);
      const start = this.at;
      if (!this.skip('block-start')) return body;
      if (!this.sees('symbol')) this.failExpecting(say`a tag's name`);
      if (this.breakOnBlocks?.includes(this.peekToken().value)) return body;
      const statements = [this.parseStatement()].flat();
      const { end } = this.expect('block-end');
      // An extension's tag may hand on the statements of its body, which keep their own extents.
      for (const statement of statements)
        body.push(('end' in statement ? statement : Object.assign(statement, { start, end })) as Stmt);
    }
  }

  private parseOutput(): Output | undefined {
    const nodes: (TemplateData | Expr)[] = [];
    const extents: Extent[] = [];
    for (;;) {
      const { value, at, end } = this.peekToken();
      if (this.skip('data')) nodes.push({ kind: 'TemplateData', at, data: value, start: at, end });
      else if (this.skip('variable-start')) {
        nodes.push(this.parseTuple());
        this.expect('variable-end');
      } else break;
      extents.push({ start: at, end: this.end });
    }
    if (nodes.length === 0) return undefined;
    return { kind: 'Output', at: nodes[0].at, nodes, extents, start: extents[0].start, end: this.end };
  }

  private parseStatement(): Parsed {
    const name = this.nextToken();
    this.open.push({ name, start: this.tokens.tag.at, endTags: [] });
    const statement = this.parseTag(name.value, name.at);
    this.open.pop();
    if (!statement) throw this.unknownTag(name);
    return statement;
  }

  /** Reads the tag's `%}` and a body, and stops before the name of one of `endTags`. The last closes the block. */
  protected parseBody(...endTags: string[]): Body {
    const tag = this.open.at(-1) as OpenTag;
    if (this.open.length > limits().nesting) throw tooDeep(say`blocks`, tag.name.at);
    tag.endTags = endTags;
    this.skip('colon');
    this.expect('block-end');
    const body = this.parseUntilBlocks(...endTags);
    if (this.sees('eof')) throw syntaxError(this.describeUnclosed(tag), tag.name.at);
    return body;
  }

  parseStatements(endTag: string): Body {
    const body = this.parseBody(endTag);
    this.nextToken();
    return body;
  }

  private unknownTag({ value: name, at }: Token): Fault {
    const inner = this.open.at(-1);
    if (inner && this.open.some(({ endTags }) => endTags.includes(name))) {
      const detail = say`${this.describeUnclosed(inner)} before the '${name}' on line ${cited(this.lineOf(at))}`;
      return syntaxError(detail, inner.name.at);
    }
    const suggestions = nearMatches(name, [...(inner?.endTags ?? []), ...this.tagNames()]).map(term);
    if (!/^(end|else$|elif$)/.test(name)) return syntaxError(say`unknown tag '${name}'`, at, suggestions);
    const reason = inner ? this.describeUnclosed(inner) : say`no block is open`;
    return syntaxError(say`unexpected tag '${name}': ${reason}`, at, suggestions);
  }

  private describeUnclosed({ name, endTags }: OpenTag): Message {
    return say`the '${term(name.value)}' block on line ${cited(this.lineOf(name.at))} is not closed with '${term(endTags.at(-1) as string)}'`;
  }

  private lineOf(at: number): number {
    return this.tokens.str.slice(0, at).split('\n').length;
  }
}
