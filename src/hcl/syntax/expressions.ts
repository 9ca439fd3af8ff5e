/** The grammar of expressions. Strings are templates, which parse.ts adds. */
import { say } from '../../base/message.js';
import { Num } from '../values/number.js';
import { type HclValue, NULL, stringOf } from '../values/value.js';
import { isWritten, type Loop, type Node, type Operator, type Step } from './nodes.js';
import { Scanner, syntaxFault, type Token } from './scanner.js';

/** From the loosest to the tightest. */
const LEVELS = [['||'], ['&&'], ['==', '!='], ['<', '<=', '>', '>='], ['+', '-'], ['*', '/', '%']];
const KEYWORDS = new Map<string, HclValue>([
  ['true', true],
  ['false', false],
  ['null', NULL],
]);

export abstract class ExpressionParser extends Scanner {
  /** The string or heredoc that `opening` begins. */
  protected abstract string(opening: Token): Node;

  expression(): Node {
    const test = this.binary(0);
    if (!this.take('?')) return test;
    return this.nested(() => {
      const yes = this.expression();
      this.expect(':', say`and the result for false`);
      return { kind: 'conditional', at: test.at, test, yes, no: this.expression() };
    });
  }

  /** What follows the word `for`, in an expression or a directive. */
  protected loop(): Loop {
    const first = this.name(say`a variable's name after 'for'`);
    const second = this.take(',') ? this.name(say`a second variable's name`) : undefined;
    this.expect('in', say`after the variables of 'for'`);
    return { keyName: second && first, itemName: second ?? first, collection: this.expression() };
  }

  private binary(level: number): Node {
    if (level === LEVELS.length) return this.operand();
    let left = this.binary(level + 1);
    while (LEVELS[level].includes(this.peek().text)) {
      const { text, at } = this.next();
      left = { kind: 'binary', at, operator: text as Operator, left, right: this.binary(level + 1) };
    }
    return left;
  }

  private operand(): Node {
    const source = this.term();
    const steps = this.steps();
    return steps.length > 0 ? { kind: 'traversal', at: source.at, source, steps } : source;
  }

  private steps(): Step[] {
    const steps: Step[] = [];
    for (;;) {
      const { at } = this.peek();
      if (this.take('.')) steps.push(this.take('*') ? this.attributeSplat(at) : this.dotted());
      else if (!this.take('[')) return steps;
      else if (this.take('*')) {
        this.expect(']', say`after '[*'`);
        steps.push({ kind: 'splat', at, steps: this.nested(() => this.steps()) });
      } else steps.push({ kind: 'index', at, key: this.enclosed(']', () => this.expression()) });
    }
  }

  /** Unlike `[*]`, `.*` reaches only as far as the dots go. */
  private attributeSplat(at: number): Step {
    const steps: Step[] = [];
    while (this.take('.')) steps.push(this.dotted());
    return { kind: 'splat', at, steps };
  }

  private dotted(): Step {
    const { kind, text, at } = this.peek();
    if (kind !== 'number')
      return { kind: 'attribute', at, name: stringOf(this.name(say`an attribute's name`)) };
    if (text.includes('.')) throw syntaxFault(say`two indexes in a row need brackets, as in [0][1]`, at);
    return { kind: 'index', at, key: this.term() };
  }

  private term(): Node {
    const { kind, text, at } = this.peek();
    if (kind === 'name') return this.named(this.next());
    if (kind === 'number') {
      const value = Num.parse(this.next().text);
      if (!value) throw syntaxFault(say`this is not a valid number`, at);
      return { kind: 'literal', at, value };
    }
    if (text === '"' || text.startsWith('<<')) return this.nested(() => this.string(this.next()));
    if (text === '-' || text === '!') {
      this.next();
      return { kind: 'unary', at, operator: text, operand: this.nested(() => this.operand()) };
    }
    if (this.take('('))
      return { kind: 'parentheses', at, inner: this.enclosed(')', () => this.expression()) };
    if (this.take('['))
      return this.enclosed(']', () => (this.take('for') ? this.for(at, false) : this.tuple(at)));
    if (!this.take('{')) throw this.unexpected(say`an expression`);
    if (this.nested(() => this.take('for'), false)) return this.enclosed('}', () => this.for(at, true));
    return this.enclosed('}', () => this.object(at), true);
  }

  private enclosed<T>(closing: string, parse: () => T, linesCount = false): T {
    return this.nested(() => {
      const result = parse();
      this.expect(closing, say`to close the bracket`);
      return result;
    }, linesCount);
  }

  private named({ text, at }: Token): Node {
    let name = text;
    while (this.take('::')) name += `::${this.name(say`a function's name`)}`;
    if (this.take('(')) return this.enclosed(')', () => this.call(name, at));
    if (name !== text) throw this.unexpected(say`'(' after the function's name`);
    const value = KEYWORDS.get(name);
    return value === undefined ? { kind: 'variable', at, name } : { kind: 'literal', at, value };
  }

  private call(name: string, at: number): Node {
    const args: Node[] = [];
    while (this.peek().text !== ')') {
      args.push(this.expression());
      if (this.take('...')) return { kind: 'call', at, name, args, expandsLast: true };
      if (!this.take(',')) break;
    }
    return { kind: 'call', at, name, args, expandsLast: false };
  }

  private tuple(at: number): Node {
    const items: Node[] = [];
    while (this.peek().text !== ']') {
      items.push(this.expression());
      if (!this.take(',')) break;
    }
    return { kind: 'tuple', at, items };
  }

  private object(at: number): Node {
    const entries: [Node, Node][] = [];
    for (this.skipLines(); this.peek().text !== '}'; this.skipLines()) {
      const key = this.key();
      if (!this.take(':')) this.expect('=', say`after the key`);
      entries.push([key, this.expression()]);
      if (!this.take(',') && this.peek().kind !== 'newline') break;
    }
    return { kind: 'object', at, entries };
  }

  /** A bare name is the key itself. */
  private key(): Node {
    const { kind, text, at } = this.peek();
    const key = this.expression();
    if (kind !== 'name') return key;
    if (key.kind === 'variable' || key.kind === 'literal')
      return { kind: 'literal', at, value: stringOf(text) };
    const isFixed = (step: Step): boolean =>
      step.kind === 'attribute' || (step.kind === 'index' && isWritten(step.key));
    if (key.kind === 'traversal' && key.source.kind === 'variable' && key.steps.every(isFixed))
      throw syntaxFault(
        say`this key is ambiguous: put a reference in parentheses, or a name with dots in quotes`,
        at,
      );
    return key;
  }

  private for(at: number, makesObject: boolean): Node {
    const loop = this.loop();
    this.expect(':', say`after the collection`);
    const key = makesObject ? this.expression() : undefined;
    if (makesObject) this.expect('=>', say`between the key and the value`);
    const value = this.expression();
    const grouped = makesObject && this.take('...');
    return {
      kind: 'for',
      at,
      loop,
      key,
      value,
      grouped,
      test: this.take('if') ? this.expression() : undefined,
    };
  }
}
