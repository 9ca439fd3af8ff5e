// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are HCL's interpolations
/** HCL templates: expressions, runs of text and directives, and either with a typo. */
import { type Host, renderTemplate } from '../../../dist/hcl/index.js';
import { loadJson } from '../../../dist/semantics/json/index.js';
import { Random } from '../../../dist/semantics/library/random.js';
import type { Dict } from '../../../dist/semantics/values/dict.js';
import { compose } from '../../../dist/yaml/compose.js';
import { emit } from '../../../dist/yaml/emit.js';
import { RepeatedAnchor } from '../../../dist/yaml/fault.js';
import type { Chance } from '../chance.js';
import type { Kind } from '../kind.js';
import { randomExpression } from './hcl-expressions.js';

const CONTEXT = `{"name": "shop", "port": 8080, "ratio": 1.1, "big": 9007199254740993, "tls": true, "nothing": null,
  "motd": "héllo\\nworld", "ports": [80, 443], "tags": {"tier": "web", "env": "prod"},
  "users": [{"name": "ann", "groups": ["staff"]}, {"name": "bob", "groups": ["staff", "adm"]}]}`;

const TEXT = [
  'a',
  'é',
  ' ',
  ' ',
  '  ',
  '\t',
  '\n',
  '\n',
  '\n',
  '\r\n',
  '$',
  '%',
  '$${',
  '%%{',
  '~',
  '}',
  '\\n',
  '\u00a0',
  'E',
];
const TYPOS = [
  '',
  ' ',
  '\n',
  '\r',
  ',',
  '.',
  '...',
  '*',
  '"',
  '\\',
  '~',
  '-',
  ':',
  '=',
  '#',
  '/* */',
  '// c\n',
  '(',
  ']',
  '{',
  '}',
  'e',
  '1',
];

function template(chance: Chance, depth: number): string {
  const tag = (mark: string, inside: string): string =>
    `${mark}{${chance.choice(['', ' ', '~', '~ '])}${inside}${chance.choice(['', ' ', '~', ' ~'])}}`;
  const inner = (): string => template(chance, depth - 1);
  const text = (): string => chance.text(TEXT, 5);
  const part = (): string =>
    chance.oneOf(
      () => tag('$', chance.choice(['name', 'port', '" x "'])),
      () => tag('$', `"${inner().replace(/\r?\n/g, '\\n')}"`),
      () => tag('$', `<<${chance.choice(['', '-', '-'])}E\n${text()}${inner()}\n${chance.text(' ', 2)}E\n`),
      () =>
        tag('%', `if ${chance.maybe()}`) +
        inner() +
        (chance.maybe() ? tag('%', 'else') + inner() : '') +
        tag('%', 'endif'),
      () => tag('%', 'for port in ports') + inner() + tag('%', 'endfor'),
    );
  return text() + chance.some(0, depth, () => part() + text()).join('');
}

function hostOf(variables: Dict): Host {
  return {
    names: new Set(variables.keys() as string[]),
    variable: (name) => variables.get(name) ?? null,
    functions: new Map(),
    file: () => undefined,
    files: () => [],
    yaml: {
      compose,
      isRepeatedAnchor: (error) => error instanceof RepeatedAnchor,
      emit: (root) => emit(root, {}),
    },
    now: () => 0,
    random: () => new Random(0),
    place: ({ path }) => ({ file: path, line: 1 }),
    isComputed: () => false,
    undecided() {},
    wrote() {},
  };
}

export const kind: Kind<{ source: string; context: string }> = {
  generate(chance) {
    const expression = (): string => randomExpression(chance, chance.choice('VVVNSSL'), chance.randint(1, 3));
    // A list never equals a tuple, and a set has no index, so this shows some of the type too.
    const typed = (): string =>
      `[for v in [${expression()}] : [v, try(v == [for x in v : x], v == tostring(v), 0), can(v[0])]]`;
    const characters = [
      ...chance.oneOf(
        () => template(chance, 2),
        () => `\${jsonencode(${expression()})}`,
        () => `\${jsonencode(${expression()})}`,
        () => `\${jsonencode(${typed()})}`,
      ),
    ];
    if (chance.maybe(0.15))
      characters.splice(chance.randint(0, characters.length), chance.randint(0, 1), chance.choice(TYPOS));
    return { source: characters.join(''), context: CONTEXT };
  },
  ours: ({ source, context }) =>
    renderTemplate({ path: 'source', text: () => source }, hostOf(loadJson(context) as Dict)),
};
