import { Fault } from '../../base/fault.js';
import { say } from '../../base/message.js';
import { truthy } from '../../semantics/operations/truth.js';
import { syntaxError } from '../syntax/literals.js';
import type { Body, Expr, Filter, If, Stmt, Target } from '../syntax/nodes.js';
import { Expressions } from './expressions.js';
import { isFolded } from './folding.js';
import { compileFor } from './loops.js';
import { compileMacro } from './macros.js';
import { nameSite } from './sites.js';
import { findAll, targetNodes } from './walk.js';
import type { Scope, Writer } from './writer.js';

type Of<Kind extends Stmt['kind']> = Extract<Stmt, { kind: Kind }>;

export function compileBody(writer: Writer, scope: Scope, body: Body): string {
  const statements = new Statements(writer, scope);
  const compileAll = (nodes: Body): string => nodes.map((node) => statements.compile(node)).join('\n');
  const count = writer.traced && scope.inLoop ? body.findIndex(mayLeaveLoop) + 1 : 0;
  if (count === 0 || count === body.length) return compileAll(body);
  const [start, rest] = [compileAll(body.slice(0, count)), body.slice(count)];
  const arm = writer.arms.add({ kind: 'rest', body: rest, at: rest[0].start });
  return `${start}${writer.arms.inside(arm, () => compileBody(writer, scope, rest))}`;
}

function mayLeaveLoop(node: Stmt): boolean {
  return (
    node.kind !== 'For' && (['Break', 'Continue'] as const).some((kind) => findAll([node], kind).length > 0)
  );
}

/** Assigns `value` to a target, unpacking it for a tuple. */
export function compileStore(
  writer: Writer,
  scope: Scope,
  target: Target,
  value: string,
  tag?: Stmt['kind'],
): string {
  if (target.kind === 'Tuple') {
    const items = writer.temporary();
    const stores = target.items.map((item, i) => compileStore(writer, scope, item, `${items}[${i}]`));
    return `${items}=${writer.traced ? 'T.' : ''}unpack(${value},${target.items.length});${stores.join('')}`;
  }
  const { id } = writer.variable(scope, target.name, target.at);
  if (target.kind === 'NSRef')
    return `setAttribute(${id},${writer.constant(target.attr)},${value},${tag === 'AssignBlock'});`;
  const store = `${id}=${writer.watch('set', target, value, target.name)}`;
  if (!scope.toplevel) return `${store};`;
  const name = writer.constant(target.name);
  if (!writer.traced) return `c.assign(${name},${store});`;
  return `T.origins.assign(c,${name},T.origins.sourced(${writer.site(target)},T.origins.forget(),${store}));`;
}

/** Declares the names in a `for` or `with` target. */
export function declareTarget(scope: Scope, target: Target): void {
  for (const node of targetNodes(target)) if (node.kind === 'Store') scope.symbols.declare(node.name);
}

class Statements {
  private readonly expressions: Expressions;

  constructor(
    private readonly writer: Writer,
    private readonly scope: Scope,
  ) {
    this.expressions = new Expressions(writer, scope);
  }

  compile(node: Stmt): string {
    return node.kind === 'Output' ? this.output(node) : `f.at=${this.writer.site(node)};${this.tag(node)}`;
  }

  private tag(node: Exclude<Stmt, { kind: 'Output' }>): string {
    const { writer, scope } = this;
    switch (node.kind) {
      case 'If':
        return this.conditional(node);
      case 'For':
        return compileFor(writer, scope, node);
      case 'Macro': {
        const { name, nameAt: at } = node;
        const target = { kind: 'Name', at, name, start: at, end: at + name.length } as const;
        return compileStore(writer, scope, target, compileMacro(writer, scope, node));
      }
      case 'CallBlock': {
        const call = this.expressions.call(node.call, compileMacro(writer, scope, node));
        return writer.write(scope.buffer, node, 'asText', call);
      }
      case 'Assign':
        return compileStore(writer, scope, node.target, this.assigned(node));
      case 'AssignBlock':
        return this.captured(node, { mutedByExtends: false }, (text) =>
          compileStore(writer, scope, node.target, `markIf(c.autoescape,${text})`, node.kind),
        );
      case 'FilterBlock':
        return this.captured(node, {}, (text) => writer.write(scope.buffer, node, 'asText', text));
      case 'ExprStmt':
        return `${this.value(node.node)};`;
      case 'With':
        return this.with(node);
      case 'Autoescape':
        return this.autoescape(node);
      case 'Block':
        return this.block(node);
      case 'Extends':
        if (!scope.toplevel) throw syntaxError(say`extends is only allowed at the top level`, node.at);
        return `parent=e.extend(${writer.site(node)},parent,${this.value(node.template)});`;
      case 'Include':
        return this.include(node);
      case 'Import':
        return this.import(node);
      case 'FromImport':
        return this.fromImport(node);
      case 'Break':
      case 'Continue':
        if (!scope.inLoop) throw syntaxError(say`'${node.kind.toLowerCase()}' is outside a loop`, node.at);
        return writer.arms.leaving(node.kind === 'Break' ? 'break;' : 'continue;');
    }
  }

  private value(node: Expr): string {
    return this.expressions.value(node);
  }

  private output(node: Of<'Output'>): string {
    const { writer, scope } = this;
    const { buffer, autoescape } = scope;
    const print = (child: Expr): string => {
      const escapes = isFolded(child, true) ? (scope.escapesConstants ?? autoescape) : autoescape;
      const { plain, escaping } = writer.printers;
      // Jinja escapes a constant before the dialect sees it.
      if (escapes === true && isFolded(child)) return 'escaped';
      return escapes === 'volatile' ? `(c.autoescape?${escaping}:${plain})` : escapes ? escaping : plain;
    };
    const code = node.nodes.map((child, i) => {
      const { start, end } = node.extents[i];
      if (child.kind === 'TemplateData') return writer.writeData(buffer, child.data, nameSite(start, end));
      const tag = { start, at: start, end, literal: false };
      const value =
        child.kind === 'Const' ? this.value(child) : writer.watch('output', tag, this.printed(child));
      return `f.at=${writer.site(child)};${writer.write(buffer, child, print(child), value, tag)}`;
    });
    return scope.mutedByExtends ? `if(parent===undefined){${code.join('')}}` : code.join('');
  }

  /** Output that a block captures may be read again, so only that of the template itself can have placeholders. */
  private printed(node: Expr): string {
    const { buffer, stream } = this.scope;
    if (buffer !== stream) return this.value(node);
    const deferred = this.isOnlyPrinted(node) ? this.value(node) : this.expressions.placeholderOrValue(node);
    return deferred ? `e.toPrint(${deferred},${buffer}.length)` : this.value(node);
  }

  private assigned({ target, node }: Of<'Assign'>): string {
    const mayDefer = this.scope.toplevel && this.isOnlyPrinted(target);
    return (mayDefer && this.expressions.placeholderOrValue(node)) || this.value(node);
  }

  private isOnlyPrinted(node: Expr | Target): boolean {
    return node.kind === 'Name' && this.writer.printedVariables.has(node.name);
  }

  private conditional(node: If): string {
    const { writer } = this;
    const scope = { ...this.scope, soft: true };
    const expressions = new Expressions(writer, scope);
    const { arms } = writer;
    const block = (arm: number, body: Body): string =>
      `{${arms.inside(arm, () => compileBody(writer, scope, body))}}`;
    let previous: number | undefined;
    const branches = [node, ...node.elif].map(({ test, body }) => {
      const arm = arms.add({ kind: 'if', head: test, body, previous, at: test.end });
      previous = arm;
      return `if(${arms.test(arm, expressions.condition(test))})${block(arm, body)}`;
    });
    if (node.orElse.length > 0)
      branches.push(
        block(arms.add({ kind: 'else', body: node.orElse, previous, at: node.end }), node.orElse),
      );
    return branches.join('else ');
  }

  /** Renders a body into a buffer of its own, and hands the filtered text to `use`. */
  private captured(
    node: { kind: 'AssignBlock' | 'FilterBlock'; body: Body; filter: Filter | null },
    changes: Partial<Scope>,
    use: (text: string) => string,
  ): string {
    const { writer } = this;
    const scope = writer.inner(this.scope, { ...changes, buffer: writer.temporary() });
    scope.symbols.analyze(node.body);
    const body = `${writer.enter(scope)}${writer.openBuffer(scope.buffer)}${compileBody(writer, scope, node.body)}`;
    let text = writer.contents(scope.buffer);
    if (node.filter) {
      const escaping = scope.autoescape === 'volatile' ? 'c.autoescape' : scope.autoescape;
      text = new Expressions(writer, scope, `markIf(${escaping},${text})`).value(node.filter);
    }
    return `${body}${use(text)}${writer.leave(scope)}`;
  }

  private with(node: Of<'With'>): string {
    const { writer } = this;
    const scope = writer.inner(this.scope);
    for (const target of node.targets) declareTarget(scope, target);
    scope.symbols.analyze(node.body);
    const stores = node.targets.map((target, i) =>
      compileStore(writer, scope, target, this.value(node.values[i])),
    );
    return `${writer.enter(scope)}${stores.join('')}${compileBody(writer, scope, node.body)}${writer.leave(scope)}`;
  }

  private autoescape({ value, body }: Of<'Autoescape'>): string {
    const { writer } = this;
    const known = value.kind === 'Const' && this.scope.autoescape !== 'volatile';
    const scope = writer.inner(this.scope, {
      autoescape: known ? truthy(value.value) : 'volatile',
      escapesConstants: this.escapesConstants(value),
    });
    scope.symbols.analyze([value, ...body]);
    const outer = writer.temporary();
    const start = `${outer}=c.autoescape;c.autoescape=${new Expressions(writer, scope).condition(value)};`;
    return `${writer.enter(scope)}${start}${compileBody(writer, scope, body)}c.autoescape=${outer};${writer.leave(scope)}`;
  }

  private escapesConstants(value: Expr): boolean | undefined {
    if (value.kind === 'Const') return truthy(value.value);
    return isFolded(value) ? undefined : (this.scope.escapesConstants ?? false);
  }

  private block(node: Of<'Block'>): string {
    const { writer, scope } = this;
    const context = node.scoped ? `c.derived(${writer.assignedVariables(scope)})` : 'c';
    const text = `${context}.renderBlock(${writer.constant(node.name)},${node.required})`;
    const code = writer.write(scope.buffer, node, 'asText', text);
    return scope.toplevel && scope.mutedByExtends ? `if(parent===undefined){${code}}` : code;
  }

  private visibleVariables(withContext: boolean): string {
    return withContext ? `c.visible(${this.writer.assignedVariables(this.scope)})` : 'undefined';
  }

  private include(node: Of<'Include'>): string {
    // Jinja sends an include without context past any buffer, straight to the template's output.
    const buffer = node.withContext ? this.scope.buffer : this.scope.stream;
    if (buffer === undefined) {
      const detail = say`Jinja turns a macro or recursive loop that holds 'include ... without context' into a generator`;
      throw new Fault('unsupported', detail, { offset: node.at });
    }
    const args = [
      this.writer.site(node),
      this.value(node.template),
      this.visibleVariables(node.withContext),
      node.ignoreMissing,
    ];
    return this.writer.write(buffer, node, 'asText', `e.include(${args.join()})`);
  }

  /** The first arguments of `e.import` and `e.importNames`. */
  private importing(node: Of<'Import' | 'FromImport'>): string {
    return [
      this.writer.site(node),
      this.value(node.template),
      this.visibleVariables(node.withContext),
    ].join();
  }

  private import(node: Of<'Import'>): string {
    const via = this.writer.constant(node.via ?? 'import');
    return this.bindImported(node.target, node.targetAt, `e.import(${this.importing(node)},${via})`);
  }

  private fromImport(node: Of<'FromImport'>): string {
    const values = this.writer.temporary();
    const names = this.writer.constant(node.names.map(({ name }) => name));
    const stores = node.names.map(({ name, at, alias, aliasAt }, i) => {
      const value = `${values}[${i}]`;
      if (!this.writer.traced) return this.bindImported(alias, aliasAt, value);
      const site = this.writer.site(nameSite(at, at + name.length));
      return this.bindImported(alias, aliasAt, `T.imported(${site},${value})`);
    });
    return `${values}=e.importNames(${this.importing(node)},${names});${stores.join('')}`;
  }

  private bindImported(name: string, at: number, value: string): string {
    const watched = this.writer.watch('read', { start: at, end: at + name.length }, value);
    const store = `${this.writer.variable(this.scope, name, at).id}=${watched}`;
    return this.scope.toplevel ? `c.assignImported(${this.writer.constant(name)},${store});` : `${store};`;
  }
}
