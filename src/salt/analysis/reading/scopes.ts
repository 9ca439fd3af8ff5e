/** Which statement binds each name that a template reads, by Jinja's rules of scope. */
import { type AnyNode, children, readsUndeclared, targetNodes } from '../../../jinja/compiler/walk.js';
import type { Body, Call, CallBlock, Expr, Macro, Name, Stmt, Target } from '../../../jinja/syntax/nodes.js';

/** One place that gives a name a value. */
export interface Binding {
  readonly name: string;
  readonly at: number;
  readonly by: Stmt;
  /** For `from ... import`: its name in the other file. */
  readonly imported?: string;
}

/** An undefined value fails where it is `used`. It may be `passed` on, or `tested` by `default` or a test. */
export type Usage = 'used' | 'passed' | 'tested';

export interface Read {
  readonly node: Name;
  readonly usage: Usage;
  /** Those that may have run before it. With none, the value must come from outside the file. */
  readonly bindings: readonly Binding[];
  /** The names in sight there. */
  readonly visible: () => string[];
  /** The conditions that it stands under. */
  readonly conditions: readonly Expr[];
}

export type Load = Extract<Stmt, { kind: 'Import' | 'FromImport' | 'Include' | 'Extends' }>;

class Scope {
  readonly own = new Map<string, Binding[]>();

  constructor(private readonly outer?: Scope) {}

  bind(binding: Binding): void {
    this.own.set(binding.name, [...(this.own.get(binding.name) ?? []), binding]);
  }

  find(name: string): Binding[] {
    return [...(this.own.get(name) ?? []), ...(this.outer?.find(name) ?? [])];
  }

  names(): string[] {
    return [...this.own.keys(), ...(this.outer?.names() ?? [])];
  }
}

interface Position {
  readonly scope: Scope;
  readonly conditions: readonly Expr[];
}

const TAKE_UNDEFINED = new Set(['default', 'd']);
const MACRO_NAMES = ['caller', 'varargs', 'kwargs'];

export class Scopes {
  readonly reads = new Map<Name, Read>();
  /** Each import and include, with the names that it would pass on with its context. */
  readonly loads = new Map<Load, readonly string[]>();
  /** Every expression, with the conditions that it stands under. */
  readonly expressions = new Map<Expr, readonly Expr[]>();
  readonly macros: Macro[] = [];
  private readonly top = new Scope();
  /** A macro or a block runs later, and then sees all that the scopes around it have bound. */
  private readonly later: (() => void)[] = [];

  constructor(body: Body) {
    this.statements(body, { scope: this.top, conditions: [] });
    for (const walk of this.later) walk();
  }

  /** What an importer can take. Jinja exports neither private names nor what the file has imported itself. */
  exports(): Map<string, Binding[]> {
    const exported = [...this.top.own].filter(
      ([name, bindings]) => !name.startsWith('_') && !bindings.every(({ by }) => isImport(by)),
    );
    return new Map(exported);
  }

  calls(): Call[] {
    return [...this.expressions.keys()].filter((node) => node.kind === 'Call');
  }

  /** The binding of a name that can have only one. */
  soleBinding(node: Expr): Binding | undefined {
    const bindings = node.kind === 'Name' ? this.reads.get(node)?.bindings : undefined;
    return bindings?.length === 1 ? bindings[0] : undefined;
  }

  /** Whether `node` is the variable `name` that the template was given. */
  isGiven(node: Expr, name: string): boolean {
    return node.kind === 'Name' && node.name === name && this.reads.get(node)?.bindings.length === 0;
  }

  private statements(body: Body, position: Position): void {
    for (const node of body) this.statement(node, position);
  }

  private statement(node: Stmt, position: Position): void {
    const { scope } = position;
    switch (node.kind) {
      case 'If': {
        let under = position;
        for (const { test, body } of [node, ...node.elif]) {
          this.expression(test, under);
          under = withCondition(under, test);
          this.statements(body, under);
        }
        this.statements(node.orElse, under);
        break;
      }
      case 'For': {
        this.expression(node.iter, position);
        const inner = withCondition(inside(position), node.iter);
        this.assign(node.target, node, inner);
        if (node.test) this.expression(node.test, inner);
        inner.scope.bind({ name: 'loop', at: node.at, by: node });
        this.statements(node.body, node.test ? withCondition(inner, node.test) : inner);
        this.statements(node.orElse, inside(position));
        break;
      }
      case 'Macro':
        scope.bind({ name: node.name, at: node.nameAt, by: node });
        if (isWritten(node)) {
          this.macros.push(node);
          this.later.push(() => this.macro(node, position));
        } else this.macro(node, position);
        break;
      case 'CallBlock':
        this.expression(node.call, position);
        this.macro(node, position);
        break;
      case 'Block':
        this.later.push(() => {
          const inner = inside(position);
          inner.scope.bind({ name: 'super', at: node.at, by: node });
          this.statements(node.body, inner);
        });
        break;
      case 'Assign':
        this.expression(node.node, position, node.target.kind === 'Tuple' ? 'used' : 'passed');
        this.assign(node.target, node, position);
        break;
      case 'AssignBlock':
      case 'FilterBlock': {
        const inner = inside(position);
        this.statements(node.body, inner);
        if (node.filter) this.expression(node.filter, inner);
        if (node.kind === 'AssignBlock') this.assign(node.target, node, position);
        break;
      }
      case 'With': {
        const inner = inside(position);
        for (const value of node.values) this.expression(value, position, 'passed');
        for (const target of node.targets) this.assign(target, node, inner);
        this.statements(node.body, inner);
        break;
      }
      case 'Autoescape':
        this.expression(node.value, position);
        this.statements(node.body, inside(position));
        break;
      case 'Import':
      case 'FromImport':
      case 'Include':
      case 'Extends':
        this.load(node, position);
        break;
      default:
        this.parts(node, position, node.kind === 'ExprStmt' ? 'passed' : 'used');
    }
  }

  private load(node: Load, position: Position): void {
    const { scope } = position;
    this.expression(node.template, position);
    this.loads.set(node, scope.names());
    if (node.kind === 'Extends') this.later.push(() => this.loads.set(node, scope.names()));
    if (node.kind === 'Import') scope.bind({ name: node.target, at: node.targetAt, by: node });
    if (node.kind !== 'FromImport') return;
    for (const { name, alias, aliasAt } of node.names)
      scope.bind({ name: alias, at: aliasAt, by: node, imported: name });
  }

  private macro(node: Macro | CallBlock, position: Position): void {
    const inner = inside(position);
    // A parameter is not the macro, so it is bound by a statement of its own.
    const by: Stmt = { ...node, kind: 'With', targets: node.args, values: [], body: [] };
    for (const { name, at } of node.args) inner.scope.bind({ name, at, by });
    for (const name of MACRO_NAMES)
      if (readsUndeclared(node.body, name)) inner.scope.bind({ name, at: node.at, by });
    for (const value of node.defaults) this.expression(value, inner, 'passed');
    this.statements(node.body, inner);
  }

  private assign(target: Target, by: Stmt, position: Position): void {
    for (const node of targetNodes(target)) {
      if (node.kind === 'Store') position.scope.bind({ name: node.name, at: node.at, by });
      else if (node.kind === 'Name') this.expression(node, position);
    }
  }

  private expression(node: Expr, position: Position, usage: Usage = 'used'): void {
    const { scope, conditions } = position;
    this.expressions.set(node, conditions);
    switch (node.kind) {
      case 'Name': {
        const visible = (): string[] => scope.names();
        this.reads.set(node, { node, usage, bindings: scope.find(node.name), visible, conditions });
        break;
      }
      case 'CondExpr':
        this.expression(node.test, position);
        for (const arm of [node.expr1, node.expr2])
          if (arm) this.expression(arm, withCondition(position, node.test), usage);
        break;
      case 'And':
      case 'Or':
        this.expression(node.left, position);
        this.expression(node.right, withCondition(position, node.left), usage);
        break;
      case 'Filter':
      case 'Test':
      case 'Call': {
        const isTested = node.kind === 'Test' || (node.kind === 'Filter' && TAKE_UNDEFINED.has(node.name));
        for (const part of children(node) as Expr[])
          this.expression(part, position, part !== node.node ? 'passed' : isTested ? 'tested' : 'used');
        break;
      }
      default:
        this.parts(node, position, ['List', 'Tuple', 'Dict'].includes(node.kind) ? 'passed' : 'used');
    }
  }

  private parts(node: AnyNode, position: Position, usage: Usage): void {
    for (const part of children(node))
      if (part.kind !== 'TemplateData') this.expression(part as Expr, position, usage);
  }
}

function inside({ scope, conditions }: Position): Position {
  return { scope: new Scope(scope), conditions };
}

function withCondition({ scope, conditions }: Position, test: Expr): Position {
  return { scope, conditions: [...conditions, test] };
}

function isImport({ kind }: Stmt): boolean {
  return kind === 'Import' || kind === 'FromImport';
}

/** False for the macro that `load_yaml` makes of its body, whose name no template can spell. */
function isWritten({ name }: Macro): boolean {
  return /^\p{ID_Continue}+$/u.test(name);
}
