import { say } from '../../base/message.js';
import { isDictAttribute } from '../../semantics/operations/attributes.js';
import { takesDirectly } from '../../semantics/values/builtin.js';
import { type NameTest, noSuchBuiltin } from '../runtime/environment.js';
import type { Site } from '../runtime/template.js';
import { syntaxError } from '../syntax/literals.js';
import type { BinaryOperator, Call, CompareOperator, Expr, Filter, Test } from '../syntax/nodes.js';
import { isFolded } from './folding.js';
import { getWithDefault, hostNameIn, methodOf, testOfName } from './host-names.js';
import { nameSite, siteOf, valueSite, wholeSite } from './sites.js';
import { spelling } from './spelling.js';
import type { Scope, Writer } from './writer.js';

const ARITHMETIC: Record<BinaryOperator, string> = {
  '+': 'add',
  '-': 'subtract',
  '*': 'multiply',
  '/': 'divide',
  '//': 'floorDivide',
  '%': 'modulo',
  '**': 'power',
};

type NameTests = Partial<Record<'left' | 'right', NameTest>>;

const NAME_TESTS: Partial<Record<CompareOperator, NameTests>> = {
  '==': { left: 'equals', right: 'equals' },
  '!=': { left: 'equals', right: 'equals' },
  in: { left: 'in', right: 'contains' },
  'not in': { left: 'in', right: 'contains' },
};

type Of<Kind extends Expr['kind']> = Extract<Expr, { kind: Kind }>;

function areDistinctNames(keys: readonly Expr[]): boolean {
  const names = keys.flatMap((key) =>
    key.kind === 'Const' && typeof key.value === 'string' ? [key.value] : [],
  );
  return new Set(names).size === keys.length;
}

/** Turns the expressions of one scope into JavaScript expressions. */
export class Expressions {
  constructor(
    private readonly writer: Writer,
    private readonly scope: Scope,
    /** The text that a `filter` or `set` block feeds to its first filter. */
    private readonly blockText = '',
  ) {}

  value(node: Expr): string {
    const code = this.unwatched(node);
    if (node.kind === 'Const') return code;
    return this.writer.watch('read', node, code, node.kind === 'Name' ? node.name : undefined);
  }

  private unwatched(node: Expr): string {
    const writer = this.writer;
    switch (node.kind) {
      case 'Const':
        return writer.constant(node.value);
      case 'Name': {
        const { id } = writer.variable(this.scope, node.name, node.at);
        return `(${id}===undefined?e.unresolved(${writer.site(node)},${writer.constant(node.name)}):${id})`;
      }
      case 'List':
        return this.list(node.items);
      case 'Tuple':
        return `new Tuple(${this.list(node.items)})`;
      case 'Dict':
        return this.dict(
          node.items.map(({ key, value }) => [valueSite(key), this.value(key), this.value(value)]),
          areDistinctNames(node.items.map(({ key }) => key)),
        );
      case 'CondExpr': {
        const soft = new Expressions(writer, { ...this.scope, soft: true });
        const otherwise = node.expr2 ? soft.value(node.expr2) : 'noElse()';
        return `(${soft.condition(node.test)}?${soft.value(node.expr1)}:${otherwise})`;
      }
      case 'BinExpr':
        return writer.apply(node, this.operation(node), this.value(node.left), this.value(node.right));
      case 'And':
      case 'Or':
        return this.shortCircuit(node, node.kind, this.value(node.left), this.value(node.right));
      case 'Not':
        return writer.apply(node, 'not', this.value(node.node));
      case 'Neg':
      case 'Pos':
        return writer.apply(node, node.kind === 'Neg' ? 'negate' : 'positive', this.value(node.node));
      case 'Concat':
        return this.concat(node);
      case 'Compare':
        return this.compare(node);
      case 'Getattr':
        return this.lookup(
          node,
          isDictAttribute(node.attr) ? 'getattr' : 'getfield',
          writer.constant(node.attr),
        );
      case 'Getitem':
        if (node.arg.kind !== 'Slice') return this.lookup(node, 'getitem', this.value(node.arg));
        return writer.apply(node, 'getSlice', this.value(node.node), ...this.bounds(node.arg));
      case 'Slice':
        throw syntaxError(say`a slice cannot be part of a tuple`, node.at);
      case 'Filter':
      case 'Test':
        return this.builtin(node);
      case 'Call':
        return this.call(node);
    }
  }

  /** A JavaScript boolean. */
  condition(node: Expr): string {
    if (node.kind === 'Not') return `!${this.condition(node.node)}`;
    if (node.kind === 'And' || node.kind === 'Or') {
      return `(${this.condition(node.left)}${node.kind === 'And' ? '&&' : '||'}${this.condition(node.right)})`;
    }
    const { writer } = this;
    const entry = hostNameIn(writer, this.scope, node);
    const value = (): string => (entry ? `(e.peekName(${entry})??${this.value(node)})` : this.value(node));
    if (writer.traced) return `T.branch(${writer.site(wholeSite(node))},${value()})`;
    return node.kind === 'Compare' ? value() : `truthy(${value()})`;
  }

  /** The code for an expression that is only printed, and may give the host's name. Nothing for any other. */
  placeholderOrValue(node: Expr): string | undefined {
    const { writer, scope } = this;
    const entry = hostNameIn(writer, scope, node);
    if (entry) return `(e.placeholderFor(${entry})??${this.value(node)})`;
    const [holder, key, fallback] = getWithDefault(node) ?? [];
    const deferred = fallback && this.placeholderOrValue(fallback);
    if (!holder || !key || !deferred) return undefined;
    // Only a dict's `get` is known to hand its default on unread.
    const isDict = `${writer.variable(scope, holder.name, holder.at).id} instanceof Dict`;
    const args = [this.value(key), `(${isDict}?${deferred}:${this.value(fallback)})`];
    return writer.watch('read', node, this.call(node as Call, undefined, args));
  }

  /** `caller` is the macro that a `call` block hands over. `given` is the code for the first arguments. */
  call(node: Call, caller?: string, given?: string[]): string {
    const { writer } = this;
    const callee = node.node;
    const [object, ...first] =
      callee.kind === 'Getattr' ? this.methodOperands(node, callee.node, caller) : [];
    const [kind, target] =
      callee.kind === 'Getattr'
        ? ['callMethod', `${object},${writer.constant(callee.attr)}`]
        : ['call', this.unwatched(callee)];
    const leading = given ?? first;
    const args = this.arguments({ ...node, args: node.args.slice(leading.length) }, leading, caller);
    const site = writer.site(node);
    if (!writer.traced) return `${kind}(e,${site},${target},${args})`;
    const named = kind === 'callMethod' ? `,${writer.constant(spelling(callee))},${writer.site(callee)}` : '';
    return `T.${kind}(${site},${target},${args}${named})`;
  }

  /** The code for a method's object, and for its first argument if the call may be a test of the host's name. */
  private methodOperands(call: Call, object: Expr, caller: string | undefined): string[] {
    const method = caller ? undefined : methodOf(call);
    const { args } = call;
    // With no default, a check looks for a slip in the key.
    if (method === 'get' && args.length === 2) return this.operands(object, args[0], { right: 'in' });
    if ((method === 'startswith' || method === 'endswith') && args.length === 1)
      return this.operands(object, args[0], { left: method });
    return [this.value(object)];
  }

  /** The code for two operands. `tests` says what is asked of each, if it is the host's name. */
  private operands(left: Expr, right: Expr, tests: NameTests = {}): [string, string] {
    const { writer, scope } = this;
    const [a, b] = [this.value(left), this.value(right)];
    const ofLeft = tests.left && hostNameIn(writer, scope, left);
    if (tests.left && ofLeft)
      return testOfName(writer, tests.left, { entry: ofLeft, name: a, operand: b, nameFirst: true });
    const ofRight = tests.right && hostNameIn(writer, scope, right);
    if (tests.right && ofRight)
      return testOfName(writer, tests.right, { entry: ofRight, name: b, operand: a, nameFirst: false });
    return [a, b];
  }

  private operation({ operator, left, right }: Of<'BinExpr'>): string {
    const folds = operator === '**' && this.scope.autoescape !== 'volatile';
    return folds && isFolded(left) && !isFolded(right) ? 'powerOfLiteral' : ARITHMETIC[operator];
  }

  private list(items: readonly Expr[]): string {
    return `[${items.map((item) => this.value(item)).join()}]`;
  }

  /** Keys that are `distinct` strings need no hashing and no search for repeats. */
  private dict(
    entries: readonly (readonly [site: Site, key: string, value: string])[],
    distinct: boolean,
  ): string {
    if (!this.writer.traced)
      return `${distinct ? 'new Dict' : 'dict'}([${entries.map(([, key, value]) => `${key},${value}`).join()}])`;
    const pairs = entries.map(
      ([site, key, value]) =>
        `[${key},T.origins.sourced(${this.writer.site(site)},T.origins.forget(),${value})]`,
    );
    return `T.origins.dict([${pairs.join()}])`;
  }

  private bounds({ lower, upper, step }: Of<'Slice'>): string[] {
    return [lower, upper, step].map((bound) => (bound ? this.value(bound) : 'null'));
  }

  private shortCircuit(node: Expr, kind: 'And' | 'Or', left: string, right: string): string {
    const kept = this.writer.temporary();
    const decides = this.writer.traced
      ? `T.decides(${this.writer.site(node)},${kept}=${left},${kind === 'Or'})`
      : `${kind === 'And' ? '!' : ''}truthy(${kept}=${left})`;
    return `(${decides}?${kept}:${right})`;
  }

  private concat(node: Of<'Concat'>): string {
    const parts = node.nodes.map((part) => this.value(part));
    // Jinja does not escape the parts if they are all constants. Nor does it if autoescape is only known at
    // run time, because it then tests the wrong flag.
    if (this.scope.autoescape === true && !isFolded(node))
      return this.writer.apply(node, 'markupJoin', ...parts);
    return this.writer.apply(node, parts.length === 2 ? 'joinTwo' : 'join', ...parts);
  }

  private compare(node: Of<'Compare'>): string {
    const { expr, ops } = node;
    if (ops.length > 1) return this.chain(node, this.value(expr), ops);
    const [{ op, expr: right }] = ops;
    return this.comparison(node, op, ...this.operands(expr, right, NAME_TESTS[op]));
  }

  private chain(node: Expr, left: string, [first, ...rest]: Of<'Compare'>['ops']): string {
    const right = this.value(first.expr);
    if (rest.length === 0) return this.comparison(node, first.op, left, right);
    const middle = this.writer.temporary();
    const head = this.comparison(node, first.op, left, `${middle}=${right}`);
    return this.shortCircuit(node, 'And', head, this.chain(node, middle, rest));
  }

  private comparison(node: Expr, op: CompareOperator, left: string, right: string): string {
    const { writer } = this;
    if (op === '==' || op === '!=')
      return writer.apply(node, op === '==' ? 'equals' : 'differs', left, right);
    if (op !== 'in' && op !== 'not in') return writer.apply(node, 'less', writer.constant(op), left, right);
    const found = writer.traced ? `T.isIn(${writer.site(node)},${left},${right})` : `isIn(${left},${right})`;
    return op === 'in' ? found : writer.apply(node, 'not', found);
  }

  private lookup(node: Of<'Getattr' | 'Getitem'>, how: string, key: string): string {
    const args = `${this.value(node.node)},${key}`;
    if (!this.writer.traced) return `${how}(e,${args})`;
    return `T.lookup(${this.writer.site(node)},${how},${args},${this.writer.constant(spelling(node))})`;
  }

  private builtin(node: Filter | Test): string {
    const { writer } = this;
    const kind = node.kind === 'Filter' ? 'filter' : 'test';
    const table = kind === 'filter' ? writer.dialect.filters : writer.dialect.tests;
    const target = table.get(node.name);
    if (!target && !this.scope.soft && !writer.dialect.isAdded?.(kind, node.name)) {
      const { detail, suggestions } = noSuchBuiltin(kind, node.name, table);
      throw Object.assign(syntaxError(detail, node.at, suggestions), { end: node.nameEnd });
    }
    const subject = node.node ? this.value(node.node) : this.blockText;
    const plain = node.kwargs.length === 0 && !node.dynArgs && !node.dynKwargs;
    if (!writer.traced && target && plain && takesDirectly(target, node.args.length + 1)) {
      return `${writer.constant(target.run)}(${['e', subject, ...node.args.map((arg) => this.value(arg))].join()})`;
    }
    const args = `${writer.constant(kind)},${writer.constant(node.name)},${this.arguments(node, [subject])}`;
    return writer.traced ? `T.builtin(${writer.site(node)},${args})` : `e.runBuiltin(${args})`;
  }

  /** The two arguments `args, kwargs` of a call. */
  private arguments(node: Call | Filter | Test, leading: string[], caller?: string): string {
    const { writer } = this;
    const positional = [...leading, ...node.args.map((arg) => this.value(arg))];
    if (node.dynArgs) positional.push(`...${writer.traced ? 'T.' : ''}spread(${this.value(node.dynArgs)})`);
    const named = node.kwargs.map(
      ({ at, key, value }) =>
        [nameSite(at, at + key.length), writer.constant(key), this.value(value)] as const,
    );
    if (caller) named.push([siteOf(node), writer.constant('caller'), caller]);
    const repeated = named.find(([, key], i) => named.findIndex(([, other]) => other === key) < i);
    if (repeated) throw syntaxError(say`a keyword argument is repeated`, repeated[0].at);
    let kwargs = named.length > 0 ? this.dict(named, true) : 'undefined';
    if (node.dynKwargs) kwargs = `withKeywords(${kwargs},${this.value(node.dynKwargs)})`;
    return `[${positional.join()}],${kwargs}`;
  }
}
