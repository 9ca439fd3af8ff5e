/** Jinja's expression grammar, from the loosest operator to the tightest. */

import { limits } from '../../base/limits.js';
import type { Extent } from '../../base/lines.js';
import { say } from '../../base/message.js';
import type { Value } from '../../semantics/values/object.js';
import { Cursor } from './cursor.js';
import { tooDeep } from './lexer.js';
import { floatValue, integerValue, syntaxError } from './literals.js';
import type { Arguments, BinaryOperator, CompareOperator, Expr, Filter } from './nodes.js';

const CONSTANTS: ReadonlyMap<string, Value> = new Map(
  Object.entries({ true: true, True: true, false: false, False: false, none: null, None: null }),
);

const COMPARISONS = ['==', '!=', '<', '<=', '>', '>='];
const SUMS = ['+', '-'];
const PRODUCTS = ['*', '/', '//', '%'];
const POWERS = ['**'];
const TUPLE_ENDS = ['variable-end', 'block-end', 'right-paren'];
const TEST_ARGUMENT_STARTS = ['symbol', 'string', 'int', 'float', 'left-bracket', 'left-curly'];
const NO_ARGUMENTS: Arguments = { args: [], kwargs: [], dynArgs: null, dynKwargs: null };

type TupleOf<T> = { kind: 'Tuple'; at: number; items: T[] } & Extent;

export class ExpressionParser extends Cursor {
  /** How many prefix operators and `else` branches wait for their operand. */
  private pending = 0;

  private operand(parse: () => Expr): Expr {
    if (++this.pending > limits().nesting) throw tooDeep(say`expressions`, this.at);
    const operand = parse();
    this.pending--;
    return operand;
  }

  /** One item, or a tuple of them if there is a comma. */
  protected parseTupleOf<T>(parseItem: () => T): T | TupleOf<T> {
    const { at } = this;
    const first = parseItem();
    if (!this.sees('comma')) return first;
    const items = [first];
    while (this.skip('comma') && !TUPLE_ENDS.includes(this.peekToken().type)) items.push(parseItem());
    return { kind: 'Tuple', at, items, start: at, end: this.end };
  }

  protected parseTuple(): Expr {
    return this.parseTupleOf(() => this.parseExpression());
  }

  override parseInlineIf(): Expr {
    const start = this.at;
    let node = this.parseOr();
    while (this.seesName('if')) {
      const { at } = this.nextToken();
      const test = this.parseOr();
      const expr2 = this.skipSymbol('else') ? this.operand(() => this.parseInlineIf()) : null;
      node = { kind: 'CondExpr', at, test, expr1: node, expr2, start, end: this.end };
    }
    return node;
  }

  protected parseOr(): Expr {
    const start = this.at;
    let left = this.parseAnd();
    while (this.seesName('or'))
      left = { kind: 'Or', at: this.nextToken().at, left, right: this.parseAnd(), start, end: this.end };
    return left;
  }

  private parseAnd(): Expr {
    const start = this.at;
    let left = this.parseNot();
    while (this.seesName('and'))
      left = { kind: 'And', at: this.nextToken().at, left, right: this.parseNot(), start, end: this.end };
    return left;
  }

  private parseNot(): Expr {
    if (!this.seesName('not')) return this.parseCompare();
    const { at } = this.nextToken();
    return { kind: 'Not', at, node: this.operand(() => this.parseNot()), start: at, end: this.end };
  }

  private parseCompare(): Expr {
    const start = this.at;
    const expr = this.parseSum();
    const at = this.at;
    const ops: { op: CompareOperator; expr: Expr }[] = [];
    for (let op = this.readComparison(); op; op = this.readComparison())
      ops.push({ op, expr: this.parseSum() });
    return ops.length === 0 ? expr : { kind: 'Compare', at, expr, ops, start, end: this.end };
  }

  private readComparison(): CompareOperator | undefined {
    if (this.seesOperator(COMPARISONS) || this.seesName('in'))
      return this.nextToken().value as CompareOperator;
    if (!this.seesName('not') || !this.seesNameBefore('in')) return undefined;
    this.nextToken();
    this.nextToken();
    return 'not in';
  }

  private seesOperator(operators: readonly string[]): boolean {
    return this.sees('operator') && operators.includes(this.peekToken().value);
  }

  private parseBinary(operators: readonly string[], parseOperand: () => Expr): Expr {
    const start = this.at;
    let left = parseOperand();
    while (this.seesOperator(operators)) {
      const { at, value } = this.nextToken();
      const right = parseOperand();
      left = { kind: 'BinExpr', at, operator: value as BinaryOperator, left, right, start, end: this.end };
    }
    return left;
  }

  private parseSum(): Expr {
    return this.parseBinary(SUMS, () => this.parseConcat());
  }

  private parseConcat(): Expr {
    const start = this.at;
    const nodes = [this.parseProduct()];
    const at = this.at;
    while (this.skip('tilde')) nodes.push(this.parseProduct());
    return nodes.length === 1 ? nodes[0] : { kind: 'Concat', at, nodes, start, end: this.end };
  }

  /** Unlike Python's, Jinja's `**` groups from the left and binds less tightly than a sign. */
  private parseProduct(): Expr {
    return this.parseBinary(PRODUCTS, () => this.parseBinary(POWERS, () => this.parseFiltered()));
  }

  private parseFiltered(): Expr {
    const start = this.at;
    let node = this.parseUnary();
    for (;;) {
      if (this.skip('pipe')) node = this.parseFilter(node, start);
      else if (this.skipSymbol('is')) node = this.parseTest(node, start);
      else if (this.sees('left-paren')) node = this.parseCallOf(node, start);
      else return node;
    }
  }

  private parseUnary(): Expr {
    if (!this.seesOperator(SUMS)) return this.parsePostfix();
    const { at, value } = this.nextToken();
    const node = this.operand(() => this.parseUnary());
    return { kind: value === '-' ? 'Neg' : 'Pos', at, node, start: at, end: this.end };
  }

  protected parsePrimary(): Expr {
    const { type, value, at } = this.peekToken();
    if (type.startsWith('left-')) return this.parseAggregate();
    if (this.skip('symbol')) {
      const constant = CONSTANTS.get(value);
      return constant === undefined
        ? { kind: 'Name', at, name: value, start: at, end: this.end }
        : this.constant(constant, at);
    }
    if (this.skip('int')) return this.constant(integerValue(value, at), at);
    if (this.skip('float')) return this.constant(floatValue(value), at);
    if (type !== 'string') this.failExpecting(say`an expression`);
    let text = '';
    while (this.sees('string')) text += this.nextToken().value;
    return this.constant(text, at);
  }

  private constant(value: Value, at: number): Expr {
    return { kind: 'Const', at, value, start: at, end: this.end };
  }

  private parseAggregate(): Expr {
    const { value, at } = this.nextToken();
    if (value === '[') {
      const items = this.parseSeparated('right-bracket', () => this.parseExpression(), true);
      return { kind: 'List', at, items, start: at, end: this.end };
    }
    if (value === '{') {
      const items = this.parseSeparated('right-curly', () => this.parsePair(), true);
      return { kind: 'Dict', at, items, start: at, end: this.end };
    }
    if (this.skip('right-paren')) return { kind: 'Tuple', at, items: [], start: at, end: this.end };
    const node = this.parseTuple();
    const { end } = this.expect('right-paren');
    return node.kind === 'Tuple' ? { ...node, at, start: at, end } : node;
  }

  private parsePair(): { key: Expr; value: Expr } {
    const key = this.parseExpression();
    this.expect('colon');
    return { key, value: this.parseExpression() };
  }

  private parsePostfix(): Expr {
    const start = this.at;
    let node = this.parsePrimary();
    for (;;) {
      if (this.skipOperator('.')) node = this.parseAttribute(node, start);
      else if (this.sees('left-bracket')) node = this.parseSubscript(node, start);
      else if (this.sees('left-paren')) node = this.parseCallOf(node, start);
      else return node;
    }
  }

  private parseAttribute(node: Expr, start: number): Expr {
    const at = this.at;
    if (this.sees('int'))
      return { kind: 'Getitem', at, node, arg: this.parsePrimary(), start, end: this.end };
    return { kind: 'Getattr', at, node, attr: this.expect('symbol').value, start, end: this.end };
  }

  private parseSubscript(node: Expr, start: number): Expr {
    const { at } = this.nextToken();
    const items = this.parseSeparated('right-bracket', () => this.parseSlice());
    const { end } = this;
    const arg: Expr = items.length === 1 ? items[0] : { kind: 'Tuple', at, items, start: at, end };
    return { kind: 'Getitem', at, node, arg, start, end };
  }

  private parseSlice(): Expr {
    const at = this.at;
    const lower = this.sees('colon') ? null : this.parseExpression();
    if (!this.skip('colon')) return lower as Expr;
    const bound = (): Expr | null =>
      this.sees('colon') || this.sees('comma') || this.sees('right-bracket') ? null : this.parseExpression();
    const upper = bound();
    const step = this.skip('colon') ? bound() : null;
    return { kind: 'Slice', at, lower, upper, step, start: at, end: this.end };
  }

  private parseCallOf(node: Expr, start: number): Expr {
    return { kind: 'Call', at: this.at, node, ...this.parseArguments(), start, end: this.end };
  }

  private parseArguments(): Arguments {
    if (!this.skip('left-paren')) return NO_ARGUMENTS;
    const args: Expr[] = [];
    const kwargs: Arguments['kwargs'][number][] = [];
    let dynArgs: Expr | null = null;
    let dynKwargs: Expr | null = null;
    const parseArgument = (): void => {
      const { at, value: key } = this.peekToken();
      if (dynKwargs) throw syntaxError(say`no argument may follow a ** argument`, at);
      if (this.skipOperator('**')) dynKwargs = this.parseExpression();
      else if (this.seesNameBefore('=')) {
        this.nextToken();
        this.nextToken();
        kwargs.push({ kind: 'Keyword', at, key, value: this.parseExpression(), start: at, end: this.end });
      } else if (dynArgs)
        throw this.tokens.unexpected(say`only keyword arguments may follow a * argument`, at);
      else if (this.skipOperator('*')) dynArgs = this.parseExpression();
      else if (kwargs.length === 0) args.push(this.parseExpression());
      else throw this.tokens.unexpected(say`a positional argument follows a keyword argument`, at);
    };
    this.parseSeparated('right-paren', parseArgument, true);
    return { args, kwargs, dynArgs, dynKwargs };
  }

  /** One filter, whose `|` is already read. */
  protected parseFilter(node: Expr | null, start: number): Filter {
    return {
      kind: 'Filter',
      at: this.at,
      node,
      name: this.parseFilterName().value,
      nameEnd: this.end,
      ...this.parseArguments(),
      start,
      end: this.end,
    };
  }

  private parseTest(node: Expr, start: number): Expr {
    const negatedAt = this.at;
    const negated = this.skipSymbol('not');
    const at = this.at;
    const test: Expr = {
      kind: 'Test',
      at,
      node,
      name: this.parseFilterName().value,
      nameEnd: this.end,
      ...this.parseTestArguments(),
      start,
      end: this.end,
    };
    return negated ? { kind: 'Not', at: negatedAt, node: test, start, end: this.end } : test;
  }

  /** A test's one argument needs no brackets, as in `x is divisibleby 3`. */
  private parseTestArguments(): Arguments {
    const { type, at } = this.peekToken();
    if (!TEST_ARGUMENT_STARTS.includes(type)) return this.parseArguments();
    if (this.seesName('else') || this.seesName('or') || this.seesName('and')) return NO_ARGUMENTS;
    if (this.seesName('is')) throw syntaxError(say`tests cannot be chained with 'is'`, at);
    return { ...NO_ARGUMENTS, args: [this.parsePostfix()] };
  }
}
