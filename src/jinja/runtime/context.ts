import { say } from '../../base/message.js';
import { repr } from '../../semantics/operations/print.js';
import { Dict } from '../../semantics/values/dict.js';
import { pyError, typeError } from '../../semantics/values/exceptions.js';
import { PyObject, type Value } from '../../semantics/values/object.js';
import { Markup } from '../../semantics/values/types.js';
import type { Environment } from './environment.js';
import type { RenderFunction, Template } from './template.js';

/** The variables that a template starts with: layers that never change, innermost first. */
export class Variables {
  /** Hears of each name that is looked for in this layer or beyond it. */
  watcher: ((name: string) => void) | undefined = undefined;

  constructor(
    readonly own: Dict,
    readonly outer?: Variables,
  ) {}

  get(name: string): Value | undefined {
    for (let layer: Variables | undefined = this; layer !== undefined; layer = layer.outer) {
      layer.watcher?.(name);
      const value = layer.own.get(name);
      if (value !== undefined) return value;
    }
    return undefined;
  }

  /** Outermost first. */
  names(): string[] {
    return [...new Set([...(this.outer?.names() ?? []), ...(this.own.keys() as string[])])];
  }
}

/** One run of a template: what it was given, what it has set at its top level, and its blocks. */
export class Context {
  readonly vars = new Dict();
  private imported: Dict | undefined = undefined;
  /** The template, then those that it extends. */
  private lineage: Template[];
  private evaluation = { autoescape: false };

  constructor(
    readonly environment: Environment,
    readonly template: Template,
    readonly parent: Variables,
  ) {
    this.lineage = [template];
  }

  get autoescape(): boolean {
    return this.evaluation.autoescape;
  }

  set autoescape(value: boolean) {
    this.evaluation.autoescape = value;
  }

  resolve(name: string): Value | undefined {
    const value = this.vars.get(name);
    return value === undefined ? this.parent.get(name) : value;
  }

  assign(name: string, value: Value): void {
    this.vars.set(name, value);
    this.imported?.delete(name);
  }

  /** Imported names are passed on with the context, but not exported. */
  assignImported(name: string, value: Value): void {
    this.vars.set(name, value);
    this.imported ??= new Dict();
    this.imported.set(name, true);
  }

  exported(name: string): Value | undefined {
    return name.startsWith('_') || this.imported?.has(name) ? undefined : this.vars.get(name);
  }

  /** All that is in sight now, with the local variables `names` on top. */
  visible(names: readonly string[] = [], values: readonly (Value | undefined)[] = []): Variables {
    const own = this.vars.copy();
    for (let i = 0; i < names.length; i++) {
      const value = values[i];
      if (value !== undefined) own.set(names[i], value);
    }
    return new Variables(own, this.parent);
  }

  /** The context of a `scoped` block. */
  derived(names: readonly string[], values: readonly (Value | undefined)[]): Context {
    const context = new Context(this.environment, this.template, this.visible(names, values));
    context.lineage = [...this.lineage];
    context.evaluation = this.evaluation;
    return context;
  }

  extend(parent: Template): void {
    this.lineage.push(parent);
  }

  /** Each definition of a block, the one in force first. */
  definitions(name: string): Definition[] {
    return this.lineage.flatMap((template) => {
      const render = template.program.blocks.get(name);
      return render ? [{ template, render }] : [];
    });
  }

  renderBlock(name: string, required: boolean): string {
    const definitions = this.definitions(name);
    if (required && definitions.length < 2) {
      throw pyError('TemplateRuntimeError', say`the required block '${name}' is not filled in`);
    }
    return definitions[0].render(this, definitions[0].template);
  }

  /** `super`, in the definition that `template` gives of a block. */
  parentBlock(name: string, template: Template): Value {
    const definitions = this.definitions(name);
    const own = definitions.findIndex((definition) => definition.template === template);
    return blockReference(this, name, definitions.slice(own + 1));
  }
}

interface Definition {
  readonly template: Template;
  readonly render: RenderFunction;
}

function blockReference(context: Context, name: string, definitions: Definition[]): Value {
  if (definitions.length > 0) return new BlockReference(context, name, definitions);
  return context.environment.undefined(say`there is no parent block called '${name}'`);
}

class BlockReference extends PyObject {
  constructor(
    private readonly context: Context,
    private readonly name: string,
    private readonly definitions: Definition[],
  ) {
    super();
  }

  get typeName(): string {
    return 'BlockReference';
  }

  override getattr(name: string): Value | undefined {
    if (name === 'super') return blockReference(this.context, this.name, this.definitions.slice(1));
    return name === 'name' ? this.name : undefined;
  }

  override call(args: Value[], kwargs?: Dict): Value {
    if (args.length > 0 || kwargs?.size) throw typeError(say`a block takes no arguments`);
    const [{ render, template }] = this.definitions;
    const text = render(this.context, template);
    return this.context.autoescape ? new Markup(text) : text;
  }
}

/** The variable `self`. */
export class TemplateReference extends PyObject {
  constructor(private readonly context: Context) {
    super();
  }

  get typeName(): string {
    return 'TemplateReference';
  }

  override getitem(name: Value): Value | undefined {
    if (typeof name !== 'string') return undefined;
    const definitions = this.context.definitions(name);
    return definitions.length > 0 ? new BlockReference(this.context, name, definitions) : undefined;
  }

  override repr(): string {
    return `<TemplateReference ${repr(this.context.template.name)}>`;
  }
}
