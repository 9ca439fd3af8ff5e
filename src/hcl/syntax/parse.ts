// biome-ignore-all lint/suspicious/noTemplateCurlyInString: messages quote HCL's syntax
/** The grammar of templates: text, interpolations and directives. */

import { Fault } from '../../base/fault.js';
import { say, term } from '../../base/message.js';
import { nearMatches } from '../../base/near.js';
import { lstrip, rstrip, strip } from '../../semantics/text/strings.js';
import { SPACES } from '../values/text.js';
import { stringOf } from '../values/value.js';
import { ExpressionParser } from './expressions.js';
import { dedent, linePiece, quotedPiece, restOfFile, type Text } from './literals.js';
import type { Loop, Node } from './nodes.js';
import { syntaxFault, type Token } from './scanner.js';

type Tag = { readonly kind: 'tag'; readonly at: number } & (
  | { readonly word: 'value' | 'if'; readonly expression: Node }
  | { readonly word: 'for'; readonly loop: Loop }
  | { readonly word: 'else' | 'endif' | 'endfor' }
);
type Piece = Text | Tag;

const OPENING = /[$%]\{~?/y;
const WHOLE_LINE = /[^$%\r\n]*(?=\r?\n)/y;
const DIRECTIVES = ['if', 'else', 'endif', 'for', 'endfor'];

/** Fails with a `syntax` Fault that has an offset. */
export function parseTemplate(text: string): Node {
  return new Parser(text).file();
}

/** The `name = expression` lines of a file such as `terraform.tfvars`. */
export function parseAttributes(text: string): Map<string, Node> {
  const parser = new Parser(text);
  const attributes = new Map<string, Node>();
  parser.nested(() => {
    for (parser.skipLines(); parser.peek().kind !== 'end'; parser.skipLines()) {
      const { at } = parser.peek();
      const name = parser.name(say`a variable's name`);
      if (attributes.has(name)) throw syntaxFault(say`'${name}' is set twice`, at);
      parser.expect('=', say`after the variable's name`);
      attributes.set(name, parser.expression());
      if (!['newline', 'end'].includes(parser.peek().kind)) throw parser.unexpected(say`the end of the line`);
    }
  }, true);
  return attributes;
}

class Parser extends ExpressionParser {
  file(): Node {
    return this.assemble(
      this.pieces(() => linePiece(this) ?? restOfFile(this)),
      0,
    );
  }

  protected string({ text, at }: Token): Node {
    if (text !== '"') return this.heredoc(text, at);
    const pieces = this.pieces(() => quotedPiece(this));
    if (!this.read(/"/y)) throw syntaxFault(say`this string is not closed on its line`, at);
    return this.assemble(pieces, at);
  }

  private heredoc(opening: string, at: number): Node {
    const marker = opening.replace(/^<<-?|\r?\n/g, '');
    const pieces = this.pieces(() => {
      const start = this.at;
      const line = this.text[start - 1] === '\n' ? this.read(WHOLE_LINE) : undefined;
      if (line && strip(line, SPACES) === marker) return undefined;
      this.at = start;
      const piece = linePiece(this);
      if (piece) return piece;
      throw syntaxFault(
        say`this heredoc never ends: its marker must stand alone on a line, with a line end after it`,
        at,
      );
    });
    if (opening.startsWith('<<-')) dedent(pieces);
    return this.assemble(pieces, at);
  }

  /** Reads until `nextText` has no more, and applies the strip markers. */
  private pieces(nextText: () => string | undefined): Piece[] {
    const pieces: Piece[] = [];
    for (let stripsNext = false; ; ) {
      const { at } = this;
      const opening = this.read(OPENING);
      if (opening) {
        const last = pieces.at(-1);
        if (opening.endsWith('~') && last?.kind === 'text') last.text = rstrip(last.text, SPACES);
        pieces.push(this.nested(() => this.tag(opening, at), false));
        stripsNext = this.text[this.at - 2] === '~';
        continue;
      }
      const text = nextText();
      if (text === undefined) return pieces;
      const kept = stripsNext ? lstrip(text, SPACES) : text;
      pieces.push({ kind: 'text', at: at + text.length - kept.length, text: kept });
      stripsNext = false;
    }
  }

  private tag(opening: string, at: number): Tag {
    const interpolates = opening.startsWith('$');
    const tag: Tag = interpolates
      ? { kind: 'tag', at, word: 'value', expression: this.expression() }
      : this.directive(at);
    if (this.take('}') || this.take('~}')) return tag;
    if (this.peek().kind === 'end') throw syntaxFault(say`this '${opening}' is never closed`, at);
    throw this.unexpected(
      say`'}'`,
      interpolates ? say`. For a '\${' that is meant for a shell, write '$\${'` : say``,
    );
  }

  private directive(at: number): Tag {
    const word = this.name(say`'if', 'else', 'endif', 'for' or 'endfor'`);
    if (word === 'if') return { kind: 'tag', at, word, expression: this.expression() };
    if (word === 'for') return { kind: 'tag', at, word, loop: this.loop() };
    if (word === 'else' || word === 'endif' || word === 'endfor') return { kind: 'tag', at, word };
    const suggestions = nearMatches(word, DIRECTIVES).map(term);
    const hint = suggestions.length > 0 ? '' : say`. For a plain '%{', write '%%{'`;
    throw new Fault('syntax', say`there is no directive '${word}'${hint}`, { offset: at, suggestions });
  }

  /** A template that is one interpolation and nothing else gives that value as it is, not as text. */
  private assemble(pieces: Piece[], at: number): Node {
    const [first] = pieces;
    if (pieces.length === 1 && first.kind === 'tag' && first.word === 'value')
      return { kind: 'parentheses', at: first.expression.at, inner: first.expression };
    const [body, stray] = this.block(pieces.reverse(), at);
    if (stray) throw syntaxFault(say`this '${stray.word}' has no directive to belong to`, stray.at);
    return { ...body, at };
  }

  /** Takes pieces off the end of `ahead`, up to the tag that ends the block. */
  private block(ahead: Piece[], at: number): [body: Node, end?: Tag] {
    const parts: Node[] = [];
    let text = '';
    let start = at;
    for (;;) {
      const piece = ahead.pop();
      if (piece?.kind === 'text') {
        if (!text) start = piece.at;
        text += piece.text;
        continue;
      }
      const literal: Node = { kind: 'text', at: start, value: stringOf(text) };
      const part = piece && this.part(piece, ahead);
      if (!part && parts.length === 0) return [literal, piece];
      if (text) parts.push(literal);
      if (!part) return [{ kind: 'template', at, parts }, piece];
      parts.push(part);
      text = '';
    }
  }

  private part(tag: Tag, ahead: Piece[]): Node | undefined {
    const { at } = tag;
    const body = (...ends: string[]): [Node, string] => {
      const [node, end] = this.nested(() => this.block(ahead, at));
      if (!end) throw syntaxFault(say`this '${tag.word}' has no '${ends[0]}'`, at);
      if (!ends.includes(end.word))
        throw syntaxFault(say`expected '${ends[0]}', but found '${end.word}'`, end.at);
      return [node, end.word];
    };
    if (tag.word === 'value') return tag.expression;
    if (tag.word === 'for') return { kind: 'forDirective', at, loop: tag.loop, body: body('endfor')[0] };
    if (tag.word !== 'if') return undefined;
    const [yes, end] = body('endif', 'else');
    const no: Node = end === 'else' ? body('endif')[0] : { kind: 'text', at, value: '' };
    return { kind: 'ifDirective', at, test: tag.expression, yes, no };
  }
}
