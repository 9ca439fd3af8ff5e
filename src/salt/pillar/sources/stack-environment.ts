import { Fault } from '../../../base/fault.js';
import { say } from '../../../base/message.js';
import { FILTERS } from '../../../jinja/filters/index.js';
import { GLOBAL_FUNCTIONS } from '../../../jinja/globals.js';
import { Context, Variables } from '../../../jinja/runtime/context.js';
import { Environment } from '../../../jinja/runtime/environment.js';
import type { Template } from '../../../jinja/runtime/template.js';
import { DEFAULT_LEXER_OPTIONS } from '../../../jinja/syntax/nodes.js';
import { TESTS } from '../../../jinja/tests.js';
import { Tracer } from '../../../jinja/tracing/tracer.js';
import type { Random } from '../../../semantics/library/random.js';
import { Bound } from '../../../semantics/values/builtin.js';
import type { Dict } from '../../../semantics/values/dict.js';
import type { Value } from '../../../semantics/values/object.js';
import type { RenderContext } from '../../context/render-context.js';
import type { Text } from '../../context/renderer.js';
import type { SourceFile, Tree } from '../../files/site.js';
import { nearFiles } from '../../files/sls.js';
import { byRelease } from '../../renderers/jinja/by-release.js';
import { ITERTOOLS_FILTERS } from '../../renderers/jinja/filters/itertools.js';
import { LOAD_FILTERS } from '../../renderers/jinja/filters/load.js';
import { SERIALIZER_FILTERS } from '../../renderers/jinja/filters/serializers.js';
import { type Loading, templateOf } from '../../renderers/jinja/programs.js';
import { SALT_TAGS } from '../../renderers/jinja/tags.js';

const { yaml, json, xml, python, dict_to_sls_yaml_params } = SERIALIZER_FILTERS;
const SERIALIZERS = { yaml, json, xml, python, dict_to_sls_yaml_params };

/** Stock Jinja with Salt's SerializerExtension. It has none of Salt's other filters, tests and globals. */
const dialectOf = byRelease(
  {
    tags: SALT_TAGS,
    filters: new Map(Object.entries({ ...FILTERS, ...SERIALIZERS, ...LOAD_FILTERS, ...ITERTOOLS_FILTERS })),
    tests: new Map(Object.entries(TESTS)),
  },
  {},
);

const GLOBALS = new Map(Object.entries(GLOBAL_FUNCTIONS));

/** The Jinja of one stack config and its files. Undefined values print as nothing, and `jinja_env` does not apply. */
export class StackEnvironment extends Environment {
  readonly saltenv = 'base';
  private readonly loading: Loading;
  private readonly shared: Variables;

  constructor(
    readonly minion: RenderContext,
    private readonly folder: Tree,
    globals: Dict,
  ) {
    const dialect = dialectOf(minion.release.jinja);
    const syntax = { options: DEFAULT_LEXER_OPTIONS, key: 'stack' };
    super(dialect, false, syntax.options.newline_sequence);
    const { trace } = minion;
    this.loading = { syntax, dialect, traced: trace !== undefined, secret: true };
    if (trace) this.tracer = new Tracer(this, trace);
    this.shared = new Variables(globals);
  }

  render(file: SourceFile, variables: Dict): Text {
    const text = this.minion.journal.within(this, () =>
      this.located(() => {
        const template = templateOf(file.path, file, this.loading);
        return template.render(new Context(this, template, new Variables(variables, this.shared)));
      }),
    );
    return { text, map: this.tracer?.maps.last };
  }

  random(): Random {
    return this.minion.random();
  }

  /** Jinja's FileSystemLoader starts every name at the folder, and takes no `..`. */
  protected load(name: string): Template | undefined {
    const parts = name.split('/').filter((part) => part !== '' && part !== '.');
    const file = parts.includes('..') ? undefined : this.folder.file(parts.join('/'));
    return file && templateOf(name, file, this.loading);
  }

  protected notFound(name: string): Fault {
    return new Fault('template_not_found', say`there is no template '${name}' in the stack's folder`, {
      exception: 'TemplateNotFound',
      suggestions: nearFiles(this.folder, name),
    });
  }

  protected globals(): Variables {
    return this.shared;
  }

  protected fallback(name: string): Value | undefined {
    const global = GLOBALS.get(name);
    return global && new Bound(name, global, this);
  }

  protected substitute(): undefined {
    return undefined;
  }

  protected onLoad(): void {
    // `/context` lists only the imports of states.
  }
}
