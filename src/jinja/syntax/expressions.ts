/** Jinja's expression grammar, from the loosest operator to the tightest. */

import { limits } from '../../base/limits.js';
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

export class ExpressionParser extends Cursor {
  /** How many prefix operators and `else` branches wait for their operand. */
  private pending = 0;

  private operand(parse: () => Expr): Expr {
    if (++this.pending > limits().nesting) throw tooDeep('expressions', this.at);
    const operand = parse();
    this.pending--;
    return operand;
  }

  /** One item, or a tuple of them if there is a comma. */
  protected parseTupleOf<T>(parseItem: () => T, at = this.at): T | { kind: 'Tuple'; at: number; items: T[] } {
    const first = parseItem();
    if (!this.sees('comma')) return first;
    const items = [first];
    while (this.skip('comma') && !TUPLE_ENDS.includes(this.peekToken().type)) items.push(parseItem());
    return { kind: 'Tuple', at, items };
  }

  protected parseTuple(at?: number): Expr {
    return this.parseTupleOf(() => this.parseExpression(), at);
  }

  override parseInlineIf(): Expr {
    let node = this.parseOr();
    while (this.seesName('if')) {
      const { at } = this.nextToken();
      const test = this.parseOr();
      const expr2 = this.skipSymbol('else') ? this.operand(() => this.parseInlineIf()) : null;
      node = { kind: 'CondExpr', at, test, expr1: node, expr2 };
    }
    return node;
  }

  protected parseOr(): Expr {
    let left = this.parseAnd();
    while (this.seesName('or')) left = { kind: 'Or', at: this.nextToken().at, left, right: this.parseAnd() };
    return left;
  }

  private parseAnd(): Expr {
    let left = this.parseNot();
    while (this.seesName('and'))
      left = { kind: 'And', at: this.nextToken().at, left, right: this.parseNot() };
    return left;
  }

  private parseNot(): Expr {
    if (!this.seesName('not')) return this.parseCompare();
    return { kind: 'Not', at: this.nextToken().at, node: this.operand(() => this.parseNot()) };
  }

  private parseCompare(): Expr {
    const expr = this.parseSum();
    const at = this.at;
    const ops: { op: CompareOperator; expr: Expr }[] = [];
    for (let op = this.readComparison(); op; op = this.readComparison())
      ops.push({ op, expr: this.parseSum() });
    return ops.length === 0 ? expr : { kind: 'Compare', at, expr, ops };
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
    let left = parseOperand();
    while (this.seesOperator(operators)) {
      const { at, value } = this.nextToken();
      left = { kind: 'BinExpr', at, operator: value as BinaryOperator, left, right: parseOperand() };
    }
    return left;
  }

  private parseSum(): Expr {
    return this.parseBinary(SUMS, () => this.parseConcat());
  }

  private parseConcat(): Expr {
    const nodes = [this.parseProduct()];
    const at = this.at;
    while (this.skip('tilde')) nodes.push(this.parseProduct());
    return nodes.length === 1 ? nodes[0] : { kind: 'Concat', at, nodes };
  }

  /** Unlike Python's, Jinja's `**` groups from the left and binds less tightly than a sign. */
  private parseProduct(): Expr {
    return this.parseBinary(PRODUCTS, () => this.parseBinary(POWERS, () => this.parseFiltered()));
  }

  private parseFiltered(): Expr {
    let node = this.parseUnary();
    for (;;) {
      if (this.skip('pipe')) node = this.parseFilter(node);
      else if (this.skipSymbol('is')) node = this.parseTest(node);
      else if (this.sees('left-paren')) node = this.parseCallOf(node);
      else return node;
    }
  }

  private parseUnary(): Expr {
    if (!this.seesOperator(SUMS)) return this.parsePostfix(this.parsePrimary());
    const { at, value } = this.nextToken();
    return { kind: value === '-' ? 'Neg' : 'Pos', at, node: this.operand(() => this.parseUnary()) };
  }

  protected parsePrimary(): Expr {
    const { type, value, at } = this.peekToken();
    if (type.startsWith('left-')) return this.parseAggregate();
    if (this.skip('symbol')) {
      const constant = CONSTANTS.get(value);
      return constant === undefined
        ? { kind: 'Name', at, name: value }
        : { kind: 'Const', at, value: constant };
    }
    if (this.skip('int')) return { kind: 'Const', at, value: integerValue(value, at) };
    if (this.skip('float')) return { kind: 'Const', at, value: floatValue(value) };
    if (type !== 'string') this.failExpecting('an expression');
    let text = '';
    while (this.sees('string')) text += this.nextToken().value;
    return { kind: 'Const', at, value: text };
  }

  private parseAggregate(): Expr {
    const { value, at } = this.nextToken();
    if (value === '[') {
      return {
        kind: 'List',
        at,
        items: this.parseSeparated('right-bracket', () => this.parseExpression(), true),
      };
    }
    if (value === '{') {
      return { kind: 'Dict', at, items: this.parseSeparated('right-curly', () => this.parsePair(), true) };
    }
    const node: Expr = this.sees('right-paren') ? { kind: 'Tuple', at, items: [] } : this.parseTuple(at);
    this.expect('right-paren');
    return node;
  }

  private parsePair(): { key: Expr; value: Expr } {
    const key = this.parseExpression();
    this.expect('colon');
    return { key, value: this.parseExpression() };
  }

  private parsePostfix(primary: Expr): Expr {
    let node = primary;
    for (;;) {
      if (this.skipOperator('.')) node = this.parseAttribute(node);
      else if (this.sees('left-bracket')) node = this.parseSubscript(node);
      else if (this.sees('left-paren')) node = this.parseCallOf(node);
      else return node;
    }
  }

  private parseAttribute(node: Expr): Expr {
    const at = this.at;
    if (this.sees('int')) return { kind: 'Getitem', at, node, arg: this.parsePrimary() };
    return { kind: 'Getattr', at, node, attr: this.expect('symbol').value };
  }

  private parseSubscript(node: Expr): Expr {
    const { at } = this.nextToken();
    const items = this.parseSeparated('right-bracket', () => this.parseSlice());
    return { kind: 'Getitem', at, node, arg: items.length === 1 ? items[0] : { kind: 'Tuple', at, items } };
  }

  private parseSlice(): Expr {
    const at = this.at;
    const start = this.sees('colon') ? null : this.parseExpression();
    if (!this.skip('colon')) return start as Expr;
    const bound = (): Expr | null =>
      this.sees('colon') || this.sees('comma') || this.sees('right-bracket') ? null : this.parseExpression();
    return { kind: 'Slice', at, start, stop: bound(), step: this.skip('colon') ? bound() : null };
  }

  private parseCallOf(node: Expr): Expr {
    return { kind: 'Call', at: this.at, node, ...this.parseArguments() };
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
        kwargs.push({ kind: 'Keyword', at, key, value: this.parseExpression() });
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
  protected parseFilter(node: Expr | null): Filter {
    return {
      kind: 'Filter',
      at: this.at,
      node,
      name: this.parseFilterName().value,
      ...this.parseArguments(),
    };
  }

  private parseTest(node: Expr): Expr {
    const negatedAt = this.at;
    const negated = this.skipSymbol('not');
    const at = this.at;
    const test: Expr = {
      kind: 'Test',
      at,
      node,
      name: this.parseFilterName().value,
      ...this.parseTestArguments(),
    };
    return negated ? { kind: 'Not', at: negatedAt, node: test } : test;
  }

  /** A test's one argument needs no brackets, as in `x is divisibleby 3`. */
  private parseTestArguments(): Arguments {
    const { type, at } = this.peekToken();
    if (!TEST_ARGUMENT_STARTS.includes(type)) return this.parseArguments();
    if (this.seesName('else') || this.seesName('or') || this.seesName('and')) return NO_ARGUMENTS;
    if (this.seesName('is')) throw syntaxError(say`tests cannot be chained with 'is'`, at);
    return { ...NO_ARGUMENTS, args: [this.parsePostfix(this.parsePrimary())] };
  }
}
