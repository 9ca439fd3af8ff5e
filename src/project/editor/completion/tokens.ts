/** Reads the tokens before the cursor from right to left. What they spell does not parse yet. */
import type { Extent } from '../../../base/lines.js';
import type { Token } from '../../../jinja/syntax/lexer.js';

const OPERATOR_WORDS = new Set(['and', 'or', 'not', 'in', 'is', 'if', 'else', 'import', 'as']);

export class Tokens {
  /** The first opens the tag. */
  constructor(readonly all: readonly Token[]) {}

  /** The name of a block tag. */
  get tag(): string | undefined {
    return this.all[0].type === 'block-start' ? this.all[1]?.value : undefined;
  }

  get last(): Token {
    return this.all[this.all.length - 1];
  }

  /** Whether the last tokens are these names and marks. */
  endsWith(...values: string[]): boolean {
    const last = this.all.slice(1).slice(-values.length);
    return values.every((value, at) => last[at]?.value === value && last[at].type !== 'string');
  }

  has(word: string): boolean {
    return this.all.some(({ type, value }) => type === 'symbol' && value === word);
  }

  without(count: number): Tokens {
    return new Tokens(this.all.slice(0, Math.max(this.all.length - count, 1)));
  }

  /** Whether they end in a whole value, after which only an operator can come. */
  get endsInOperand(): boolean {
    const { type, value } = this.last;
    if (type === 'symbol') return !OPERATOR_WORDS.has(value) && !(this.tag && this.all.length === 2);
    return /^(string|int|float|right-.*)$/.test(type);
  }

  /** The chain that they end in, such as `a.b['c'](d)`. */
  get operand(): Extent | undefined {
    if (!this.endsInOperand) return undefined;
    const { end } = this.last;
    let rest: Tokens = this;
    for (;;) {
      const isGroup = rest.last.type.startsWith('right-');
      const first = isGroup ? rest.without(1).toOpenBracket() : rest;
      if (!first) return undefined;
      rest = first.without(1);
      if (rest.endsWith('.')) rest = rest.without(1);
      else if (!isGroup || !rest.endsInOperand) return { start: first.last.at, end };
    }
  }

  /** Those up to the innermost bracket that is open, with it. */
  toOpenBracket(): Tokens | undefined {
    let depth = 0;
    for (let at = this.all.length - 1; at > 0; at--) {
      const { type } = this.all[at];
      if (type.startsWith('right-')) depth++;
      else if (type.startsWith('left-') && depth-- === 0) return new Tokens(this.all.slice(0, at + 1));
    }
    return undefined;
  }

  /** The call that they end inside: the tokens before its bracket, its arguments so far, and their keywords. */
  get call(): { callee: Tokens; position: number; keywords: string[] } | undefined {
    const open = this.toOpenBracket();
    if (!open?.endsWith('(') || !open.without(1).endsInOperand) return undefined;
    const call = { callee: open.without(1), position: 0, keywords: [] as string[] };
    let depth = 0;
    for (let at = open.all.length; at < this.all.length; at++) {
      const { type, value } = this.all[at];
      if (type.startsWith('left-')) depth++;
      else if (type.startsWith('right-')) depth--;
      else if (depth === 0 && type === 'comma') call.position++;
      else if (depth === 0 && type === 'operator' && value === '=')
        call.keywords.push(this.all[at - 1].value);
    }
    return call;
  }

  /** The filter whose name they end in. */
  get filter(): string | undefined {
    return this.without(1).endsWith('|') ? this.last.value : undefined;
  }
}
