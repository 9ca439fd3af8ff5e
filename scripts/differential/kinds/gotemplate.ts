/** Go templates: programs, formats and constants, some of them with a typo. */
import { Fault } from '../../../dist/base/fault.js';
import { execute, parse } from '../../../dist/gotemplate/index.js';
import { loadJson } from '../../../dist/semantics/json/index.js';
import type { Chance } from '../chance.js';
import type { Kind } from '../kind.js';

const CONTEXT = String.raw`{"s": "shop", "e": "", "u": "h\u00e9<\u4e16>\ud83d\ude00\n\u00ad'\"", "n": 2, "z": 0, "neg": -255,
  "big": 9007199254740993, "f": 1.5, "whole": 3.0, "t": true, "no": false, "nil": null, "none": [], "empty": {},
  "l": [80, 443, 8080], "mixed": [1, "a", null, 2.5, [true], {"s": 1}],
  "m": {"s": "x", "n": 1, "nil": null, "\uffff": 1, "\ud83d\ude00": 2, "B": 3, "l": [0, 1], "m": {"s": "deep"}}}`;

const FIELDS =
  's e u n z neg big f whole t no nil none empty l mixed m missing m.s m.l m.m m.nil m.m.s m.x.y'.split(' ');
const CONSTANTS =
  String.raw`0 1 2 3 -1 1.5 2.0 1e3 0x1F 'a' '\n' 2i 1-1.5i true false nil "" "s" "m" "é\t" "\xc3" "\xa9"`.split(
    ' ',
  );
const NUMBER_PIECES = [
  ...'00011279__..eeppxxobXEafi+-',
  '0x',
  '0x1',
  '1e',
  '308',
  '9223372036854775807',
  '18446744073709551615',
];
const STRING_PIECES =
  String.raw`a é 😀 \ \n \a \' \" ' " \\ \x41 \xf \101 \400 \u00e9 \ud800 \U0001f600 \U00110000 \z }}`.split(
    ' ',
  );
const TEXTS = ['a', ' ', '\n', ' b ', '\r\n\t', 'é', '}}', '{ ', '\u00a0'];
const TYPOS = [
  '',
  ...' ()|.$,:=-"`\'{}\n',
  '{{',
  '}}',
  ' -',
  '/*',
  '*/',
  '{{end}}',
  '{{else}}',
  '{{break}}',
  ' 1',
  ':=',
];
const VARIABLES = ['$a', '$b', '$'];
/** Each function, with its usual number of arguments. */
const FUNCTIONS = Object.entries({
  ...{ and: 2, or: 3, not: 1, eq: 2, ne: 2, lt: 2, le: 2, gt: 2, ge: 2, len: 1, index: 2, slice: 2 },
  ...{ print: 3, println: 2, html: 1, js: 1, urlquery: 2 },
});

class Writer {
  constructor(private readonly chance: Chance) {}

  private action(inner: string): string {
    const { chance } = this;
    return `{{${chance.choice(['', ' ', ' ', '- ', '-\n '])}${inner}${chance.choice(['', ' ', ' ', ' -', '  -'])}}}`;
  }

  private float(): string {
    const { chance } = this;
    return chance.oneOf(
      () =>
        (chance.random() * 10 ** chance.randint(-8, 23) * chance.choice([1, -1])).toExponential(
          chance.randint(0, 17),
        ),
      () => (chance.randint(-999, 9999) / 8).toFixed(3),
      () =>
        chance.choice([
          '0.0',
          '-0.0',
          '5e-324',
          '1e-310',
          '1.7976931348623157e308',
          '999999.5',
          '0.00009999',
        ]),
    );
  }

  private operand(depth: number): string {
    const { chance } = this;
    if (depth > 0 && chance.maybe(0.25))
      return `(${this.pipeline(depth - 1)})${chance.maybe(0.1) ? '.s' : ''}`;
    return chance.oneOf(
      () => `$.${chance.choice(FIELDS)}`,
      () => `.${chance.choice(FIELDS)}`,
      () => chance.choice(CONSTANTS),
      () => chance.choice(['.', ...VARIABLES, '$a.s', 'print']),
    );
  }

  private call(depth: number, piped: number): string {
    const { chance } = this;
    const [name, usual] = chance.choice(FUNCTIONS);
    const count = chance.maybe(0.85) ? usual - piped : chance.randint(0, 4);
    return [name, ...chance.some(count, count, () => this.operand(depth))].join(' ');
  }

  private access(depth: number): string {
    const { chance } = this;
    const subject =
      depth > 0 && chance.maybe(0.4)
        ? `(${this.access(depth - 1)})`
        : chance.choice(['$.l', '$.u', '$.mixed', '$.m']);
    const keys = chance.some(0, 3, () =>
      chance.choice([...'00112233', '.', '$a', '$.n', '($.n)', '"m"', '"s"']),
    );
    return [chance.choice(['index', 'slice']), subject, ...keys.sort()].join(' ');
  }

  private pipeline(depth: number): string {
    const { chance } = this;
    const first = chance.oneOf(
      () => this.operand(depth),
      () => this.operand(0),
      () => this.call(depth, 0),
      () => (chance.maybe() ? this.access(depth) : this.call(depth, 0)),
    );
    return chance.maybe(0.15) ? `${first} | ${this.call(depth, 1)}` : first;
  }

  private setting(odds: number): string {
    const { chance } = this;
    return chance.maybe(odds) ? `${chance.choice(VARIABLES)} ${chance.choice([':=', '='])} ` : '';
  }

  private control(depth: number, inLoop: boolean): string {
    const { chance } = this;
    const keyword = chance.choice(['if', 'with', 'range']);
    const isLoop = keyword === 'range';
    const head = (): string =>
      isLoop
        ? `range ${chance.choice(['', '$a := ', '$a, $b := ', '$b = ', '$a, $b = '])}${chance.choice(['$.l', '$.m', '$.mixed', '$.none', '$.nil', '$.n', '0', '$.s', '(index "\\x02" 0)'])}`
        : `${keyword} ${this.setting(0.2)}${this.pipeline(1)}`;
    let text = this.action(head()) + this.nodes(depth, inLoop || isLoop);
    while (chance.maybe(isLoop ? 0.01 : 0.2))
      text += this.action(`else ${head()}`) + this.nodes(depth, inLoop);
    if (chance.maybe()) text += this.action('else') + this.nodes(depth, inLoop);
    return text + this.action('end');
  }

  private nodes(depth: number, inLoop: boolean): string {
    const { chance } = this;
    const node = (): string => {
      if (depth > 0 && chance.maybe(0.4)) return this.control(depth - 1, inLoop);
      if (inLoop && chance.maybe(0.15)) return this.action(chance.choice(['break', 'continue']));
      if (chance.maybe(0.05)) return this.action(`template "t" ${chance.choice(['', '.', '$a := $.m'])}`);
      return chance.oneOf(
        () => chance.choice([...TEXTS, '{{/* a */}}', '{{- /* b */ -}}']),
        () => this.action(chance.choice(['.', '$a', '$b'])),
        () => this.action(this.setting(0.2) + this.pipeline(1)),
      );
    };
    return chance.some(0, 3, node).join('');
  }

  program(): string {
    const { chance } = this;
    const named = (): string =>
      this.action(chance.choice(['define "t"', 'block `t` .m'])) +
      chance.choice(['', ' ', '<{{.}}>', '{{$.s}}']) +
      this.action('end');
    return `{{$a := 1}}{{$b := .m}}${named()}${this.nodes(2, false)}${chance.maybe(0.1) ? named() : ''}`;
  }

  expression(): string {
    return `{{$a := 1}}{{$b := .m}}${this.action(this.pipeline(2))}`;
  }

  printf(): string {
    const { chance } = this;
    const rare = (...pieces: string[]): string => (chance.maybe(0.08) ? chance.choice(pieces) : '');
    const index = (): string => rare('[1]', '[2]', '[0]', '[9]', '[', '[]', '[x]');
    const directive = (): string =>
      `%${chance.text('+-# 0', 3)}${index()}${rare('*', '99999999') || chance.choice(['', '', '1', '7', '24'])}` +
      (chance.maybe(0.4) ? `.${index()}${rare('*') || chance.choice(['', '0', '1', '3', '12', '20'])}` : '') +
      (rare('%', 'é', '!', 'w', 'p', ' ', '[1]d', '.') || chance.choice([...'vvvdsqxXxeEfFgGgbcoOUtT', '']));
    const argument = (): string =>
      chance.oneOf(
        () => this.float(),
        () => `.${chance.choice(FIELDS)}`,
        () =>
          chance.choice([...CONSTANTS, '233', '128512', '55296', '1114112', '127', '(index .u 1)', '"`"']),
      );
    const count = chance.randint(1, 2);
    const args = chance.some(count - Number(chance.maybe(0.05)), count + Number(chance.maybe(0.2)), argument);
    return `{{printf "${chance.some(count, count, directive).join('|')}" ${args.join(' ')}}}`;
  }

  constant(): string {
    const { chance } = this;
    const quote = chance.choice('"\'`');
    const text = chance.maybe(0.7)
      ? chance.choice('01-.') + chance.text(NUMBER_PIECES, 5)
      : quote + chance.text(STRING_PIECES, 3) + quote;
    return `{{printf "%T %#[1]v" ${text}}}`;
  }
}

function withTypo(chance: Chance, source: string): string {
  const characters = [...source];
  characters.splice(chance.randint(0, characters.length), chance.randint(0, 2), chance.choice(TYPOS));
  return characters.join('');
}

/** Names the stage of a failure, so that both sides must fail in the same one. */
function during<T>(stage: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (error instanceof Fault) error.exception = stage;
    throw error;
  }
}

export const kind: Kind<{ source: string; context: string }> = {
  generate(chance) {
    const source = new Writer(chance)[
      chance.choice(['program', 'program', 'expression', 'printf', 'printf', 'constant'] as const)
    ]();
    return { source: chance.maybe(0.15) ? withTypo(chance, source) : source, context: CONTEXT };
  },
  ours({ source, context }) {
    const template = during('parse', () => parse(source));
    return during('execute', () => execute(template, loadJson(context)));
  },
  sameException: true,
};
