/**
 * The generated code uses these names, beside those of `RUNTIME`:
 *
 *   c  the Context      e  the Environment    f  the running Frame
 *   t  the Template     T  the Tracer         kN constants, vN variables and buffers
 */
import type { Extent } from '../../base/lines.js';
import { say } from '../../base/message.js';
import type { Dialect, Site } from '../runtime/template.js';
import { syntaxError } from '../syntax/literals.js';
import type { Expr, Stmt, Target } from '../syntax/nodes.js';
import type { Watched } from '../tracing/spy.js';
import { ArmWriter } from './arms.js';
import { nameSite, siteOf } from './sites.js';
import { Symbols, type Variable } from './symbols.js';

/** What the compiler knows of the place where a statement stands. */
export interface Scope {
  readonly symbols: Symbols;
  /** The variable that collects output. */
  readonly buffer: string;
  /** The buffer of the enclosing template or block. Absent in a macro or a recursive loop. */
  readonly stream?: string;
  /** Whether assignments are exported. An `if` keeps this, and every other block ends it. */
  readonly toplevel: boolean;
  /** Whether an unknown filter or test fails only when it is reached, as it does under `if`. */
  readonly soft: boolean;
  /** Whether output is dropped once the template has extended another. */
  readonly mutedByExtends: boolean;
  readonly inLoop: boolean;
  /** `volatile` where only the render can tell. */
  readonly autoescape: boolean | 'volatile';
  /** Under a volatile autoescape, constant output is still escaped or not as it is outside. */
  readonly escapesConstants?: boolean;
}

/** A longer constant is hardly ever a key. */
const LONGEST_KEY = 64;

/** V8 keeps one copy of each property name, and compares those by address instead of by content. */
function interned(text: string): string {
  return text.length > LONGEST_KEY ? text : Object.keys({ [text]: 0 })[0];
}

/** Collects the JavaScript of one template. All of the template's own text goes into `constants`. */
export class Writer {
  readonly constants: unknown[] = [];
  readonly sites: Site[] = [nameSite(0, 0)];
  readonly arms: ArmWriter;
  /** See `printedVariables`. */
  printedVariables: ReadonlySet<string> = new Set();
  /** The variables that need declaring in the function being written. */
  private locals: string[] = [];
  private readonly constantIds = new Map<unknown, string>();
  private count = 0;

  constructor(
    readonly dialect: Dialect,
    readonly traced: boolean,
    source: string,
    private readonly isWatched = false,
  ) {
    this.arms = new ArmWriter(source, traced);
  }

  constant(value: unknown): string {
    if (value === null || typeof value === 'boolean' || typeof value === 'number') return `(${value})`;
    let id = this.constantIds.get(value);
    if (id === undefined) {
      id = `k${this.constants.push(typeof value === 'string' ? interned(value) : value) - 1}`;
      this.constantIds.set(value, id);
    }
    return id;
  }

  /** The number by which the code names a site, or the site of a node. */
  site(of: Site | Expr | Target | Stmt): number {
    return this.sites.push('kind' in of ? siteOf(of) : of) - 1;
  }

  /** The code for the functions that print an expression's value. */
  get printers(): { plain: string; escaping: string } {
    if (!this.dialect.print) return { plain: 'printable', escaping: 'escaped' };
    // Dialects that differ only in how they print can then share a program.
    const plain = 'e.dialect.print';
    return { plain, escaping: `(x=>escaped(x,${plain}))` };
  }

  temporary(): string {
    const id = `v${this.count++}`;
    this.locals.push(id);
    return id;
  }

  /** The body that `write` makes, with its variables declared, so that each call has its own. */
  functionBody(write: () => string): string {
    const outer = this.locals;
    this.locals = [];
    const body = write();
    const declarations = this.locals.length > 0 ? `var ${this.locals.join()};` : '';
    this.locals = outer;
    return `{${declarations}${body}}`;
  }

  /** A function body that runs in a Frame of its own, and returns what `write` put in the buffer. */
  framedBody(write: (buffer: string) => string, listed = true): string {
    return this.functionBody(() => {
      const buffer = this.temporary();
      const start = `var f=e.enter(t,c,${listed});${this.openBuffer(buffer)}`;
      return `${start}${write(buffer)}return e.leave(f,${this.contents(buffer)});`;
    });
  }

  symbols(parent?: Symbols): Symbols {
    return new Symbols(() => this.temporary(), parent);
  }

  inner(scope: Scope, changes: Partial<Scope> = {}): Scope {
    return { ...scope, symbols: this.symbols(scope.symbols), toplevel: false, soft: false, ...changes };
  }

  /** Gives a scope's variables their first values. */
  enter(scope: Scope): string {
    let code = '';
    for (const { id, name, initial } of scope.symbols.variables.values()) {
      if (initial === 'context') code += `${id}=c.resolve(${this.constant(name)});`;
      else if (initial === 'missing') code += `${id}=undefined;`;
      else if (initial !== 'parameter') code += `${id}=${initial.id};`;
    }
    return code;
  }

  /** A macro that outlives its scope finds the scope's variables gone. */
  leave(scope: Scope): string {
    const ids = [...scope.symbols.variables.values()].map(({ id }) => `${id}=`);
    return ids.length > 0 ? `${ids.join('')}undefined;` : '';
  }

  variable(scope: Scope, name: string, at: number): Variable {
    const variable = scope.symbols.find(name);
    if (variable) return variable;
    throw syntaxError(
      say`Jinja cannot use '${name}' in the filter of a set block unless it is used outside too`,
      at,
    );
  }

  /** The assigned variables in sight, as the two arguments `names, values`. */
  assignedVariables(scope: Scope): string {
    const variables = scope.symbols.assigned();
    return `${this.constant(variables.map(({ name }) => name))},[${variables.map(({ id }) => id).join()}]`;
  }

  /** Calls a function of `RUNTIME`. A traced render notes the place, and lets unknown values through. */
  apply(node: Expr, name: string, ...args: string[]): string {
    return this.traced ? `T.apply(${this.site(node)},${name},${args.join()})` : `${name}(${args.join()})`;
  }

  /** `value`, which a watched program shows to its Spy as that of the text from `start` to `end`. */
  watch(kind: Watched['kind'], { start, end }: Extent, value: string, name?: string): string {
    if (!this.isWatched) return value;
    const part: Watched = { kind, name, site: this.site({ start, at: start, end, literal: false }) };
    return `T.saw(t,${this.constant(part)},T.origins.found,${value})`;
  }

  openBuffer(buffer: string): string {
    return `${buffer}=${this.traced ? 'T.maps.output()' : "''"};`;
  }

  contents(buffer: string): string {
    return this.traced ? `${buffer}.finish()` : buffer;
  }

  writeData(buffer: string, data: string, site: Site): string {
    return this.traced
      ? `${buffer}.data(${this.site(site)},${this.constant(data)});`
      : `${buffer}+=${this.constant(data)};`;
  }

  /** Writes `value`, turned to text by the `RUNTIME` function `print`. `tag` is what the text is traced to. */
  write(buffer: string, node: Expr | Stmt, print: string, value: string, tag?: Site): string {
    if (!this.traced) return `${buffer}+=${print}(${value});`;
    const site = this.site(node);
    return `${buffer}.write(${site},${tag ? this.site(tag) : site},${print},${value});`;
  }
}
