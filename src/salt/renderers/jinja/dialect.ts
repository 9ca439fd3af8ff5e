import { Fault, unsupported } from '../../../base/fault.js';
import { FILTERS } from '../../../jinja/filters/index.js';
import { GLOBAL_FUNCTIONS } from '../../../jinja/globals.js';
import type { Dialect } from '../../../jinja/runtime/template.js';
import { DEFAULT_LEXER_OPTIONS, type LexerOptions } from '../../../jinja/syntax/nodes.js';
import { TESTS } from '../../../jinja/tests.js';
import { str } from '../../../python/operations/print.js';
import { truthy } from '../../../python/operations/truth.js';
import { type Builtin, builtin } from '../../../python/values/builtin.js';
import { Dict } from '../../../python/values/dict.js';
import type { SaltEnvironment } from './environment.js';
import { SALT_FILTERS, SALT_GLOBAL_FUNCTIONS, SALT_TESTS } from './filters/index.js';
import { LOAD_FILTERS } from './filters/load.js';
import { SERIALIZER_FILTERS } from './filters/serializers.js';
import { SALT_TAGS } from './tags.js';

/** Jinja as `render_jinja_tmpl` sets it up. Where both have a name, Salt's wins. */
export const SALT_DIALECT: Dialect = {
  tags: SALT_TAGS,
  filters: new Map(Object.entries({ ...FILTERS, ...SALT_FILTERS, ...SERIALIZER_FILTERS, ...LOAD_FILTERS })),
  tests: new Map(Object.entries({ ...TESTS, ...SALT_TESTS })),
};

export const GLOBALS: ReadonlyMap<string, Builtin<SaltEnvironment>> = new Map(
  Object.entries({
    ...GLOBAL_FUNCTIONS,
    ...SALT_GLOBAL_FUNCTIONS,
    show_full_context: builtin('', () => {
      throw unsupported("show_full_context() prints the minion's own objects; ask POST /context instead");
    }),
  }),
);

/** Lexer options, with a key that equal ones share. */
export interface Syntax {
  readonly options: LexerOptions;
  readonly key: string;
}

const DEFAULT_SYNTAX: Syntax = { options: DEFAULT_LEXER_OPTIONS, key: '' };

/** `name` is `jinja_sls_env` for a named SLS and `jinja_env` for all else. */
export function syntaxOf(opts: Dict, name: 'jinja_env' | 'jinja_sls_env'): Syntax {
  const given = opts.get(name);
  const changes: [string, unknown][] = [];
  for (const [spelled, value] of given instanceof Dict ? given.entries() : []) {
    const option = str(spelled).toLowerCase();
    if (!Object.hasOwn(DEFAULT_LEXER_OPTIONS, option)) continue;
    const standard = DEFAULT_LEXER_OPTIONS[option as keyof LexerOptions];
    if (typeof standard === 'boolean') changes.push([option, truthy(value)]);
    else if ((typeof value === 'string' && value !== '') || value === standard) changes.push([option, value]);
    else throw new Fault('runtime', `${name}: ${option} must be a string`);
  }
  for (const option of ['trim_blocks', 'lstrip_blocks']) {
    if (truthy(opts.get(`jinja_${option}`) ?? false)) changes.push([option, true]);
  }
  if (changes.length === 0) return DEFAULT_SYNTAX;
  return {
    options: { ...DEFAULT_LEXER_OPTIONS, ...Object.fromEntries(changes) },
    key: JSON.stringify(changes),
  };
}
