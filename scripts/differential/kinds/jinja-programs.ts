/** Random Jinja programs: every tag, with few names so that scopes collide. */
import type { LexerOptions } from '../../../dist/jinja/syntax/nodes.js';
import type { Chance } from '../chance.js';
import { expression, fill } from './jinja-expressions.js';

export interface Program {
  readonly source: string;
  readonly files: Record<string, string>;
  readonly options: Partial<LexerOptions>;
}

const PARTS: Record<string, string[]> = {
  name: ['a', 'b', 'c', 'n'],
  value: [
    "<1|2|3|'x'|'&'>",
    "<name>|d('-')",
    "<name>|d('-')",
    '<name>|d(0) ~ <4|5>',
    '<name> is defined',
    '<any>',
    'n',
    'box.v',
    '[<name>|d]',
    "'&'|safe ~ <name>|d('&')",
  ],
  shown: [
    '<value>',
    '<value>',
    '<value>',
    '<value>',
    '<macro>(<arguments>)',
    '<macro>(<arguments>) if <macro> is defined',
    '<varargs|kwargs>|d',
    'caller(<|1|a=2>) if caller is defined',
    'lib.<name>|d if lib is defined',
    'lib.<macro>() if lib is defined and lib.<macro> is defined',
    'lib|d',
    '<macro>|d',
    '<loop>',
  ],
  loop: [
    'loop.<index|index0|revindex|revindex0|first|last|length|depth|depth0> if loop is defined',
    "loop.<previtem|nextitem>|d('-') if loop is defined",
    'loop.<cycle(1, 2)|changed(n)> if loop is defined',
  ],
  macro: ['p', 'q'],
  arguments: ['', '', '<value>', '<name>=<value>', '*[<value>]', "<value>, **{'b': 1}"],
  parameters: ['', '<name>', 'a, b=<value>', 'a=<value>, c=<value>'],
  test: ['true', 'false', '<name> is defined', '<name>|d(0) == 1', 'z', 'n', '<bool>'],
  items: ['[1, 2]', '[1, 2]', '[]', "'xy'", 'ns', '<seq>', '[<value>]'],
  context: ['', '', ' with context', ' without context'],
  filter: ['upper', 'trim', "replace('1', <value>)", 'e', 'upper|center(9)', 'indent(1)'],
};

const SIMPLE = [
  '<.|x|&>',
  '{{ (<shown>)|string }}',
  '{{ (<shown>)|string }}',
  "{{ <name>|d('-')|string }}",
  "{{ <name>|d('-')|string }}",
  '{% set <name> = <value> %}',
  '{% set <name> = <value> %}',
  '{% set <name>, <name> = <value>, <value> %}',
  '{% set box.v = <value> %}',
  '{% do ns.pop() if ns %}',
  '{% print <name> is defined, 1 %}',
  '{# c #}',
  '{% raw %} {{ r }} {% endraw %}',
];
const IN_LOOP = ['{% if <test> %}{% <break|continue> %}{% endif %}', '{{ <loop> }}'];
const LOADING = [
  "{% include '<file>'<context> %}",
  "{% include ['nope', '<file>'] %}",
  "{% include 'nope' ignore missing %}",
  "{% import '<file>' as lib<context> %}",
  "{% from '<file>' import <name>, <macro><context> %}",
  "{% from '<file>' import <name> as <name><context> %}",
];
const COMPOUND = [
  '{% if <test> %}<body>{% endif %}',
  '{% if <test> %}<body>{% else %}<body>{% endif %}',
  '{% if <test> %}<body>{% elif <test> %}<body>{% else %}<body>{% endif %}',
  '{% for <name> in <items> %}<round>{% endfor %}',
  '{% for <name> in <items> if <test> %}<round>{% else %}<body>{% endfor %}',
  '{% for <name>, <name> in m|items %}<round>{% endfor %}',
  '{% for c in [1, [2, []]] recursive %}{{ loop(c) if c is sequence }}<round>{% else %}<body>{% endfor %}',
  '{% with %}<body>{% endwith %}',
  '{% with <name> = <value>, <name> = <value> %}<body>{% endwith %}',
  '{% set <name> %}<body>{% endset %}',
  '{% set <name> | <filter> %}<body>{% endset %}',
  '{% filter <filter> %}<body>{% endfilter %}',
  '{% autoescape <true|false|n is defined> %}<body>{% endautoescape %}',
  '{% macro <macro>(<parameters>) %}<apart>{% endmacro %}',
  '{% macro p(<parameters>) %}<apart>{% endmacro %}{{ p() }}',
  '{% macro w() %}<apart>{{ caller() }}{% endmacro %}{% call(<parameters>) w() %}<apart>{% endcall %}',
  '{% block <block><| scoped> %}<apart>{{ super() if super is defined }}{% endblock %}',
];
const PRELUDE =
  '{% set box = namespace(v=0) %}{% macro p(a=0, b=0) %}P{% endmacro %}{% macro q(a=0, c=0) %}Q{% endmacro %}';
const DAMAGE = [
  ...'{}%#()[]|.,:\'"-+ \n=~*',
  '{% endif %}',
  '{% else %}',
  '{{',
  '}}',
  ' not ',
  ' is ',
  ' if ',
];
const BLANKS = ['', '', ' ', '\n', '\n  ', ' \n\t', '\r\n'];

/** One template, which may load `files`. */
function template(chance: Chance, depth: number, files: readonly string[] = []): string {
  let blocks = chance.randint(0, 1);

  function part(hole: string): string {
    if (hole === 'file') return chance.choice(files);
    if (hole === 'block') return `b${blocks++}`;
    return hole in PARTS ? fill(chance, PARTS[hole], part) : expression(chance, hole, 1);
  }

  function body(levels: number, inLoop: boolean): string {
    const simple = [...SIMPLE, ...(inLoop ? IN_LOOP : []), ...(files.length > 0 ? LOADING : [])];
    const bodies: Record<string, boolean> = { body: inLoop, round: true, apart: false };
    const expand = (hole: string): string => (hole in bodies ? body(levels - 1, bodies[hole]) : part(hole));
    return chance
      .some(1, 3, () => fill(chance, levels > 0 && chance.maybe() ? COMPOUND : simple, expand))
      .join('');
  }

  const parent = files.length > 0 && chance.maybe(0.2) ? `{% extends '${part('file')}' %}` : '';
  return PRELUDE + parent + body(depth, false) + body(depth, false);
}

function printing(chance: Chance): Partial<Program> {
  const source = `{{ [${expression(chance, 'any', chance.randint(1, 3))}]|string }}`;
  return { source: chance.maybe(0.2) ? `{% autoescape true %}${source}{% endautoescape %}` : source };
}

function scoping(chance: Chance): Partial<Program> {
  return { source: template(chance, chance.randint(1, 3)) };
}

function loading(chance: Chance): Partial<Program> {
  const files = { f: template(chance, 1), g: template(chance, 1, ['f']) };
  return { source: template(chance, 2, Object.keys(files)), files };
}

/** Has whitespace around its tags, and signs inside them. */
function spaced(chance: Chance): Partial<Program> {
  const source = template(chance, 1)
    .replace(/\{[%#{](?= )/g, (start) => chance.choice(BLANKS) + start + chance.choice(['', '', '-', '+']))
    .replace(/(?<= )[%#}]\}/g, (end) => {
      const sign = chance.choice(['', '', '-', end === '}}' || chance.maybe(0.8) ? '' : '+']);
      return sign + end + chance.choice(BLANKS);
    });
  const options = {
    trim_blocks: chance.maybe(),
    lstrip_blocks: chance.maybe(),
    keep_trailing_newline: chance.maybe(),
    newline_sequence: chance.choice(['\n', '\n', '\r\n']),
  };
  return { source, options };
}

function damaged(chance: Chance): Partial<Program> {
  const characters = [...template(chance, 1)];
  const at = chance.randint(PRELUDE.length, characters.length);
  characters.splice(at, chance.choice([0, 1, 3]), chance.maybe(0.7) ? chance.choice(DAMAGE) : '');
  return { source: characters.join('') };
}

export function program(chance: Chance): Program {
  const style = chance.choice([
    printing,
    printing,
    printing,
    printing,
    scoping,
    scoping,
    loading,
    spaced,
    damaged,
  ]);
  return { source: '', files: {}, options: {}, ...style(chance) };
}
