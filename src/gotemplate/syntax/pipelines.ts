/** Parses what stands inside an action. */

import { type Fault, unsupported } from '../../base/fault.js';
import { limits, overLimit, spend } from '../../base/limits.js';
import { say, term } from '../../base/message.js';
import { nearMatches } from '../../base/near.js';
import { BUILTINS } from '../functions/builtins.js';
import { SPRIG_FUNCTIONS } from '../functions/sprig.js';
import type { Token } from './lexer.js';
import { characterOf, numberOf, stringOf } from './literals.js';
import { type Pipe, syntaxError, type Term } from './nodes.js';

const KEYWORDS = ['block', 'break', 'continue', 'define', 'else', 'end', 'if', 'range', 'template', 'with'];
const PLAIN_VALUES = new Set<Term['type']>(['constant', 'overflow', 'dot', 'nil']);

export class PipelineParser {
  /** The variables in scope, innermost last. */
  protected variables = ['$'];
  private position = 0;
  private depth = 0;

  constructor(
    private readonly tokens: readonly Token[],
    private readonly functions: readonly string[],
  ) {}

  /** The next token but for a space, or with `ahead` a later one. */
  protected peek(ahead = 0): Token {
    let { position } = this;
    for (let left = ahead; ; position++) {
      const token = this.tokens[position];
      if (token.type === 'end' || (token.type !== 'space' && left-- === 0)) return token;
    }
  }

  protected next(): Token {
    const token = this.peek();
    this.position = this.tokens.indexOf(token, this.position) + 1;
    return token;
  }

  /** Steps over this mark or word, if it is next. */
  protected accept(text: string): boolean {
    const found = this.peek().type !== 'text' && this.peek().text === text;
    if (found) this.next();
    return found;
  }

  protected unexpected({ text, at }: Token, context: string): Fault {
    return syntaxError(say`unexpected ${text} in ${term(context)}`, at);
  }

  protected nested<T>(at: number, parse: () => T): T {
    if (++this.depth > limits().nesting) {
      throw Object.assign(overLimit('nesting', say`blocks or parentheses nest too deeply`), { offset: at });
    }
    const result = parse();
    this.depth--;
    return result;
  }

  /** Reads up to `closer` and steps over it. `context` names the action for an error. */
  protected pipeline(context: string, closer = '}}'): Pipe {
    const { at } = this.peek();
    const declared = this.declarations(context);
    const commands: Term[][] = [];
    while (!this.accept(closer)) {
      const command = this.command(context);
      if (commands.length > 0 && PLAIN_VALUES.has(command[0].type)) {
        throw syntaxError(say`a function must follow |, and this is a value`, command[0].at);
      }
      commands.push(command);
    }
    if (commands.length === 0) throw syntaxError(say`${term(context)} needs a value`, at);
    return { type: 'pipe', at, ...declared, commands };
  }

  private declarations(context: string): Pick<Pipe, 'variables' | 'assigns'> {
    const variables: string[] = [];
    let mark = ',';
    while (mark === ',' && this.peek().type === 'variable' && /^(:?=|,)$/.test(this.peek(1).text)) {
      const { text, at } = this.next();
      variables.push(text);
      mark = this.next().text;
      if (mark !== ',') break;
      if (context !== 'range' || variables.length > 1)
        throw syntaxError(say`too many variables in ${term(context)}`, at);
      if (this.peek().type !== 'variable') throw this.unexpected(this.peek(), context);
    }
    this.variables.push(...variables);
    return { variables, assigns: mark === '=' };
  }

  private command(context: string): Term[] {
    const terms = [this.operand(context)];
    for (;;) {
      if (this.accept('|') || this.peek().text === '}}' || this.peek().text === ')') return terms;
      if (this.tokens[this.position].type !== 'space') throw this.unexpected(this.peek(), context);
      terms.push(this.operand(context));
    }
  }

  private operand(context: string): Term {
    const { at, type } = this.peek();
    const receiver: Term = type === 'field' ? { type: 'dot', at } : this.term(context);
    const fields = [];
    while ((type === 'field' && fields.length === 0) || this.tokens[this.position].type === 'field') {
      const field = this.next();
      if (type !== 'field' && PLAIN_VALUES.has(receiver.type)) throw this.unexpected(field, context);
      fields.push({ at: field.at, name: field.text.slice(1) });
    }
    return fields.length > 0 ? { type: 'chain', at, receiver, fields } : receiver;
  }

  private term(context: string): Term {
    const token = this.next();
    const { type, text, at } = token;
    if (type === 'string') return { type: 'constant', at, value: stringOf(token) };
    if (type === 'char') return { type: 'constant', at, value: characterOf(token) };
    if (type === 'number') return numberOf(token);
    if (type === 'variable') return this.variable(token);
    if (text === '.') return { type: 'dot', at };
    if (text === '(') return this.nested(at, () => this.pipeline('a pipeline in parentheses', ')'));
    if (type !== 'word' || KEYWORDS.includes(text)) throw this.unexpected(token, context);
    if (text === 'true' || text === 'false') return { type: 'constant', at, value: text === 'true' };
    return text === 'nil' ? { type: 'nil', at } : this.function(token);
  }

  private variable({ text: name, at }: Token): Term {
    spend(this.variables.length >> 4);
    if (this.variables.includes(name)) return { type: 'variable', at, name };
    throw syntaxError(say`the variable ${name} is not defined here`, at, nearMatches(name, this.variables));
  }

  private function({ text: name, at }: Token): Term {
    if (BUILTINS.has(name) || this.functions.includes(name)) return { type: 'function', at, name };
    const missing = say`the function '${name}' is not defined`;
    if (SPRIG_FUNCTIONS.has(name)) {
      throw Object.assign(
        unsupported(say`${missing}. Sprig's and Helm's functions are not part of Go's text/template`),
        { offset: at },
      );
    }
    throw syntaxError(
      missing,
      at,
      nearMatches(name, [...BUILTINS.keys(), ...this.functions, ...KEYWORDS]).map(term),
    );
  }
}
