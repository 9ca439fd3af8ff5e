import { Fault, limitIfOverflow, type Place, unsupported } from '../../base/fault.js';
import { checkSize, limits, overLimit, spend } from '../../base/limits.js';
import { cited, type Message, say, term } from '../../base/message.js';
import { nearMatches } from '../../base/near.js';
import type { Random } from '../../semantics/library/random.js';
import { getAttribute } from '../../semantics/operations/attributes.js';
import { toList } from '../../semantics/operations/iterate.js';
import { repr } from '../../semantics/operations/print.js';
import { getItem } from '../../semantics/operations/subscript.js';
import { type Builtin, invoke } from '../../semantics/values/builtin.js';
import type { Dict } from '../../semantics/values/dict.js';
import { pyError, typeError } from '../../semantics/values/exceptions.js';
import { typeName, type Value } from '../../semantics/values/object.js';
import { Markup, textOf, Unknown } from '../../semantics/values/types.js';
import type { EvalContext } from '../eval-context.js';
import type { Tracer } from '../tracing/tracer.js';
import { type Lookup, Undefined, UndefinedFault } from '../undefined.js';
import { Context, type Variables } from './context.js';
import { TemplateModule } from './module.js';
import type { Dialect, Template } from './template.js';

/** A running template, block or macro. A failure leaves the frames in place, and they become its chain. */
export interface Frame {
  readonly template: Template;
  readonly context: Context;
  readonly caller: Frame | undefined;
  readonly depth: number;
  /** Whether the call that led here belongs in an error's chain. */
  readonly listed: boolean;
  /** The running statement or call, as an index of the program's `sites`. A traced render notes every operation. */
  at: number;
}

export interface Load {
  readonly template: Template;
  /** The tag's name. */
  readonly via: string;
  readonly withContext: boolean;
  readonly variables: Variables;
}

/** What a template may ask of its host's name. With `contains`, the name has the operand in it. */
export type NameTest = 'in' | 'equals' | 'contains' | 'startswith' | 'endswith';

/** One render, as Jinja's SandboxedEnvironment runs it. A subclass finds the templates. */
export abstract class Environment implements EvalContext {
  frame: Frame | undefined = undefined;
  tracer: Tracer | undefined = undefined;
  /** By the spelling of their names. */
  protected readonly templates = new Map<string, Template>();

  constructor(
    readonly dialect: Dialect,
    protected readonly strict: boolean,
    readonly newlineSequence: string,
  ) {}

  abstract random(): Random;
  /** A template that is found is kept under the name as it was written. A missing one is looked for again each time. */
  protected abstract load(name: string): Template | undefined;
  /** A template to use where none of the names was found. It is not kept. */
  protected abstract substitute(name: string): Template | undefined;
  /** What stands for a template that was not found, and may exist where we cannot look. */
  protected standIn(_name: string, _isOptional: boolean): Template | Unknown | undefined {
    return undefined;
  }
  protected abstract notFound(name: string): Fault;
  /** What a template imported now, without context, would see. */
  protected abstract globals(): Variables;
  /** A value for a variable that is not set. */
  protected abstract fallback(name: string): Value | undefined;
  protected abstract onLoad(load: Load): void;

  /** The host's name `holder[key]`, for code that only tests it. If this gives none, the code reads it as usual. */
  peekName(_holder: Value | undefined, _key: string): string | undefined {
    return undefined;
  }

  /** A name for which `test` gives what it would for `name`, which came from `peekName`. */
  alikeName(_holder: Dict, _key: string, name: string, _test: NameTest, _operand: Value): string {
    return name;
  }

  /** What may stand for the host's name `holder[key]` in code that only prints it. If this gives none, the code reads it as usual. */
  placeholderFor(_holder: Value | undefined, _key: string): string | undefined {
    return undefined;
  }

  /** What to print at the offset `start` of the output. `value` may have come from `placeholderFor`. */
  toPrint(value: Value, _start: number): Value {
    return value;
  }

  /** Runs `work`, and gives a failure its place and its chain. */
  located<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      throw this.locate(error);
    }
  }

  private locate(error: unknown): unknown {
    const fault = limitIfOverflow(error);
    if (!(fault instanceof Fault)) return fault;
    const chain: Place[] = [];
    for (let frame = this.frame; frame?.caller; frame = frame.caller) {
      if (frame.listed) chain.unshift(frame.caller.template.place(frame.caller.at));
    }
    const here = this.place() ?? (fault instanceof UndefinedFault ? fault.madeAt : undefined);
    if (here && fault.place && fault.place.file !== here.file) chain.push(here);
    fault.chain = [...chain, ...fault.chain];
    if (fault.place || !here) return fault;
    fault.place = here;
    if (fault instanceof UndefinedFault && fault.madeAt) {
      const { file, line } = fault.madeAt;
      if (file === here.file && line === here.line) fault.place = fault.madeAt;
      else fault.reword(say`${fault.detail}, as looked up in ${file} on line ${cited(line)}`);
    }
    return fault;
  }

  place(): Place | undefined {
    return this.frame?.template.place(this.frame.at);
  }

  /** Moves to the site `at` in the running template, and gives that place. */
  placeAt(at: number): Place {
    this.moveTo(at);
    return this.place() as Place;
  }

  moveTo(at: number): void {
    if (this.frame !== undefined) this.frame.at = at;
  }

  enter(template: Template, context: Context, listed: boolean): Frame {
    const caller = this.frame;
    const depth = caller === undefined ? 0 : caller.depth + 1;
    if (depth > limits().recursion)
      throw overLimit('recursion', say`macros or imports call each other too deeply`);
    spend(1);
    this.frame = { template, context, caller, depth, listed, at: 0 };
    return this.frame;
  }

  leave(frame: Frame, output: string): string {
    checkSize(output.length);
    this.frame = frame.caller;
    return output;
  }

  get autoescape(): boolean {
    return this.frame?.context.autoescape ?? false;
  }

  marked(text: string): Value {
    return this.autoescape ? new Markup(text) : text;
  }

  undefined(hint: Message): Undefined {
    return this.newUndefined({ hint });
  }

  missing(owner: Value, name: Value): Undefined {
    return this.newUndefined({ owner, name });
  }

  private newUndefined(lookup: Lookup): Undefined {
    const value = new Undefined(this.strict, lookup);
    if (this.tracer) value.madeAt = this.place();
    return value;
  }

  /** The value of a variable that nothing has set. */
  unresolved(at: number, name: string): Value {
    this.moveTo(at);
    const frame = this.frame;
    const known = (): string[] =>
      frame ? [...frame.context.visible().names(), ...frame.template.program.names] : [];
    return this.fallback(name) ?? this.newUndefined({ name, known });
  }

  getattr(object: Value, name: string): Value {
    const attribute = this.attribute(object, name);
    if (attribute !== undefined) return attribute;
    const item = getItem(object, name);
    return item === undefined ? this.missing(object, name) : item;
  }

  getitem(object: Value, key: Value): Value {
    const item = getItem(object, key);
    if (item !== undefined) return item;
    const name = textOf(key);
    const attribute = name === undefined ? undefined : this.attribute(object, name);
    return attribute === undefined ? this.missing(object, key) : attribute;
  }

  /** The sandbox hides every attribute that starts with an underscore. */
  private attribute(object: Value, name: string): Value | undefined {
    return name.startsWith('_') ? undefined : getAttribute(object, name);
  }

  hasFilter(name: Value): boolean {
    return this.findBuiltin('filter', textOf(name) ?? '') !== undefined;
  }

  hasTest(name: Value): boolean {
    return this.findBuiltin('test', textOf(name) ?? '') !== undefined;
  }

  callFilter(name: Value, value: Value, args: readonly Value[], kwargs?: Dict): Value {
    return this.runIndirectly('filter', name, [value, ...args], kwargs);
  }

  callTest(name: Value, value: Value, args: readonly Value[], kwargs?: Dict): Value {
    return this.runIndirectly('test', name, [value, ...args], kwargs);
  }

  private runIndirectly(kind: 'filter' | 'test', name: Value, args: Value[], kwargs?: Dict): Value {
    return this.tracer && typeof name === 'string'
      ? this.tracer.indirect(kind, name, args, kwargs)
      : this.runBuiltin(kind, name, args, kwargs);
  }

  builtinsOf(kind: 'filter' | 'test'): ReadonlyMap<string, Builtin<never>> {
    return kind === 'filter' ? this.dialect.filters : this.dialect.tests;
  }

  protected findBuiltin(kind: 'filter' | 'test', name: string): Builtin<never> | undefined {
    return this.builtinsOf(kind).get(name);
  }

  runBuiltin(kind: 'filter' | 'test', name: Value, args: readonly Value[], kwargs?: Dict): Value {
    const text = textOf(name) ?? repr(name);
    const target = this.findBuiltin(kind, text) as Builtin<this> | undefined;
    if (!target) throw noSuchBuiltin(kind, text, this.builtinsOf(kind));
    return invoke(text, target, this, args, kwargs);
  }

  /** `visible` is what the template gets to see, or nothing for `without context`. */
  import(at: number, name: string, visible: Variables | undefined, via: string): TemplateModule;
  import(at: number, name: Value, visible: Variables | undefined, via: string): TemplateModule | Unknown;
  import(at: number, name: Value, visible: Variables | undefined, via: string): TemplateModule | Unknown {
    this.moveTo(at);
    const template = this.require(name);
    return template instanceof Unknown ? template : this.module(template, visible, via);
  }

  /** `from name import names`. */
  importNames(at: number, name: Value, visible: Variables | undefined, names: readonly string[]): Value[] {
    this.moveTo(at);
    const template = this.require(name);
    return template instanceof Unknown ? names.map(() => template) : this.exportsOf(template, visible, names);
  }

  protected exportsOf(template: Template, visible: Variables | undefined, names: readonly string[]): Value[] {
    const module = this.module(template, visible, 'from');
    return names.map((name) => {
      const value = module.getattr(name);
      if (value !== undefined) return value;
      const hint = say`${template.file} does not export '${name}'`;
      return this.newUndefined({ name, hint, known: () => module.exports().keys() as string[] });
    });
  }

  /** `names` is one name, or a list of which the first that exists is taken. */
  include(at: number, names: Value, visible: Variables | undefined, ignoreMissing: boolean): string {
    this.moveTo(at);
    if (this.tracer?.looped(at, names) instanceof Unknown) return '';
    const single = textOf(names) !== undefined || names instanceof Undefined;
    const candidates = single ? [names] : toList(names ?? []).filter((name) => !(name instanceof Undefined));
    const template = this.select(candidates, ignoreMissing);
    if (template instanceof Unknown) {
      this.tracer?.looped(at, template);
      return '';
    }
    if (template) return this.module(template, visible, 'include').text;
    if (ignoreMissing) return '';
    if (candidates.length === 1) throw this.notFound(nameOf(candidates[0]));
    throw new Fault('template_not_found', say`none of the templates ${repr(candidates)} was found`);
  }

  extend(at: number, extended: Template | undefined, name: Value): Template {
    this.moveTo(at);
    if (extended) throw pyError('TemplateRuntimeError', say`the template extends more than one other`);
    const template = this.require(name);
    if (template instanceof Unknown) throw unsupported(say`the template that this one extends is not known`);
    const context = this.frame?.context;
    context?.extend(template);
    if (context) this.onLoad({ template, via: 'extends', withContext: true, variables: context.visible() });
    return template;
  }

  private select(names: readonly Value[], isOptional = false): Template | Unknown | undefined {
    spend(names.length);
    for (const name of names.map(nameOf)) {
      const template = this.templates.get(name) ?? this.load(name);
      if (!template) continue;
      this.templates.set(name, template);
      return template;
    }
    for (const name of names.map(nameOf)) {
      const template = this.substitute(name) ?? this.standIn(name, isOptional);
      if (template) return template;
    }
    return undefined;
  }

  protected require(name: Value): Template | Unknown {
    if (name instanceof Unknown) return name;
    const template = this.select([name]);
    if (!template) throw this.notFound(nameOf(name));
    return template;
  }

  private module(template: Template, visible: Variables | undefined, via: string): TemplateModule {
    const kept = visible ? undefined : template.module;
    const variables = visible ?? kept?.context.parent ?? this.globals();
    this.onLoad({ template, via, withContext: visible !== undefined, variables });
    const module = kept ?? new TemplateModule(new Context(this, template, variables));
    if (!visible) template.module = module;
    return module;
  }
}

function nameOf(name: Value): string {
  if (name instanceof Undefined) name.fail();
  if (name instanceof Unknown) return Unknown.text;
  const text = textOf(name);
  if (text === undefined)
    throw typeError(say`a template's name must be a string, not ${term(typeName(name))}`);
  return text;
}

export function noSuchBuiltin(kind: string, name: string, table: ReadonlyMap<string, unknown>): Fault {
  const suggestions = nearMatches(name, table.keys()).map(term);
  return new Fault('runtime', say`there is no ${term(kind)} named '${name}'`, {
    exception: 'TemplateRuntimeError',
    suggestions,
  });
}
