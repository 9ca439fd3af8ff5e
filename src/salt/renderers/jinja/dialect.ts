import { Fault, unsupported } from '../../../base/fault.js';
import { say } from '../../../base/message.js';
import { FILTERS } from '../../../jinja/filters/index.js';
import { GLOBAL_FUNCTIONS } from '../../../jinja/globals.js';
import { DEFAULT_LEXER_OPTIONS, type LexerOptions } from '../../../jinja/syntax/nodes.js';
import { TESTS } from '../../../jinja/tests.js';
import { str } from '../../../semantics/operations/print.js';
import { truthy } from '../../../semantics/operations/truth.js';
import { type Builtin, builtin } from '../../../semantics/values/builtin.js';
import { Dict } from '../../../semantics/values/dict.js';
import type { Value } from '../../../semantics/values/object.js';
import type { Minion } from '../../context/minion.js';
import { byRelease } from './by-release.js';
import type { SaltEnvironment } from './environment.js';
import { SALT_FILTERS, SALT_GLOBAL_FUNCTIONS, SALT_TESTS } from './filters/index.js';
import { LOAD_FILTERS } from './filters/load.js';
import { SERIALIZER_FILTERS } from './filters/serializers.js';
import { isHostName } from './host-names.js';
import { SALT_TAGS } from './tags.js';

/** Jinja as `render_jinja_tmpl` sets it up. Where both have a name, Salt's wins. */
export const dialectOf = byRelease({
  tags: SALT_TAGS,
  filters: new Map(Object.entries({ ...FILTERS, ...SALT_FILTERS, ...SERIALIZER_FILTERS, ...LOAD_FILTERS })),
  tests: new Map(Object.entries({ ...TESTS, ...SALT_TESTS })),
  isHostName,
});

export const GLOBALS: ReadonlyMap<string, Builtin<SaltEnvironment>> = new Map(
  Object.entries({
    ...GLOBAL_FUNCTIONS,
    ...SALT_GLOBAL_FUNCTIONS,
    show_full_context: builtin('', () => {
      throw unsupported(say`show_full_context() prints the minion's own objects; ask POST /context instead`);
    }),
  }),
);

/** Lexer options, with a key that equal ones share. */
export interface Syntax {
  readonly options: LexerOptions;
  readonly key: string;
}

/** `name` is `jinja_sls_env` for a named SLS and `jinja_env` for all else. A `header` wins over the options. */
export function syntaxOf({ opts }: Minion, name: 'jinja_env' | 'jinja_sls_env', header?: Dict): Syntax {
  const changes = changesIn(opts.get(name), name);
  for (const option of ['trim_blocks', 'lstrip_blocks']) {
    if (truthy(opts.get(`jinja_${option}`) ?? false)) changes.push([option, true]);
  }
  if (header) changes.push(...changesIn(header, '#jinja2'));
  if (changes.length === 0) return { options: DEFAULT_LEXER_OPTIONS, key: '' };
  return {
    options: { ...DEFAULT_LEXER_OPTIONS, ...Object.fromEntries(changes) },
    key: JSON.stringify(changes),
  };
}

function changesIn(given: Value | undefined, name: string): [string, unknown][] {
  const changes: [string, unknown][] = [];
  for (const [spelled, value] of given instanceof Dict ? given.entries() : []) {
    const option = str(spelled).toLowerCase();
    if (!Object.hasOwn(DEFAULT_LEXER_OPTIONS, option)) continue;
    const standard = DEFAULT_LEXER_OPTIONS[option as keyof LexerOptions];
    if (typeof standard === 'boolean') changes.push([option, truthy(value)]);
    else if ((typeof value === 'string' && value !== '') || value === standard) changes.push([option, value]);
    else throw new Fault('runtime', say`${name}: ${option} must be a string`);
  }
  return changes;
}
