/** Whole templates, in plain Jinja: some of the filters here are hidden in Salt by its own of the same name. */

import { Fault } from '../../../dist/base/fault.js';
import { say } from '../../../dist/base/message.js';
import { compile } from '../../../dist/jinja/compiler/compile.js';
import { FILTERS } from '../../../dist/jinja/filters/index.js';
import { GLOBAL_FUNCTIONS } from '../../../dist/jinja/globals.js';
import { Context, Variables } from '../../../dist/jinja/runtime/context.js';
import { Environment } from '../../../dist/jinja/runtime/environment.js';
import { type Dialect, Template, TemplateText } from '../../../dist/jinja/runtime/template.js';
import { DEFAULT_LEXER_OPTIONS } from '../../../dist/jinja/syntax/nodes.js';
import { TESTS } from '../../../dist/jinja/tests.js';
import { Tracer } from '../../../dist/jinja/tracing/tracer.js';
import { Random } from '../../../dist/semantics/library/random.js';
import { Bound } from '../../../dist/semantics/values/builtin.js';
import { Dict } from '../../../dist/semantics/values/dict.js';
import { fromPlain } from '../../../dist/semantics/values/plain.js';
import type { Kind } from '../kind.js';
import { VARIABLES } from './jinja-expressions.js';
import { type Program, program } from './jinja-programs.js';

type Case = Program & {
  readonly strict: boolean;
  readonly traced: boolean;
  readonly variables: typeof VARIABLES;
};

const DIALECT: Dialect = {
  tags: {},
  filters: new Map(Object.entries(FILTERS)),
  tests: new Map(Object.entries(TESTS)),
};

class PlainEnvironment extends Environment {
  private readonly variables: Variables;

  constructor(private readonly sample: Case) {
    super(DIALECT, sample.strict, sample.options.newline_sequence ?? '\n');
    const values = new Dict();
    for (const [name, target] of Object.entries(GLOBAL_FUNCTIONS))
      values.set(name, new Bound(name, target, this));
    for (const [name, value] of Object.entries(sample.variables)) values.set(name, fromPlain(value));
    this.variables = new Variables(values);
    if (sample.traced)
      this.tracer = new Tracer(this, {
        unknown: undefined,
        unknownBranch() {},
        lookedUp() {},
        lacking: () => undefined,
        got() {},
        touched() {},
      });
  }

  render(): string {
    const template = this.template(null, this.sample.source);
    return template.render(new Context(this, template, this.variables));
  }

  private template(name: string | null, text: string): Template {
    const compiled = compile(
      text,
      { ...DEFAULT_LEXER_OPTIONS, ...this.sample.options },
      DIALECT,
      this.sample.traced,
    );
    return new Template(name, name ?? 'source', compiled, new TemplateText(text), false);
  }

  random(): Random {
    return new Random(0);
  }

  protected load(name: string): Template | undefined {
    return Object.hasOwn(this.sample.files, name) ? this.template(name, this.sample.files[name]) : undefined;
  }

  protected notFound(name: string): Fault {
    return new Fault('template_not_found', say`${name}`);
  }

  protected globals(): Variables {
    return this.variables;
  }

  protected fallback(): undefined {}

  protected substitute(): undefined {}

  protected onLoad(): void {}
}

export const kind: Kind<Case> = {
  generate: (chance) => ({
    ...program(chance),
    strict: chance.maybe(0.8),
    traced: chance.maybe(0.3),
    variables: VARIABLES,
  }),
  ours(sample) {
    const text = new PlainEnvironment(sample).render();
    // Python prints these objects with their addresses, so both sides leave such output out.
    return /generator|iterator|reversed|built-in|bound method/i.test(text) ? null : text;
  },
};
