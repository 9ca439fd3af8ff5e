/** The functions that every Go template has. */
import { say, term } from '../../base/message.js';
import { NO_VALUE, sprint, sprintln } from '../fmt/print.js';
import { sprintf } from '../fmt/printf.js';
import { execError, type GoValue, isTrue, type Operand, typeOf } from '../values.js';
import { equal, less } from './compare.js';
import { escapeHtml, escapeJs, escapeQuery } from './escape.js';
import { index, type Lookup, len, slice } from './items.js';

export interface Builtin {
  readonly least: number;
  readonly most?: number;
  /** For `and` and `or`: the truth of the argument that ends the call, before the others are evaluated. */
  readonly stopsAt?: boolean;
  /** Whether it reads all that is inside a list or a map, so that one unknown item makes its result unknown. */
  readonly deep?: boolean;
  /** `operands` are `args` as they were given, with items still in their interfaces. */
  run(args: readonly GoValue[], lookUp: Lookup, operands: readonly Operand[]): GoValue;
}

function comparison(compare: (a: GoValue, b: GoValue) => boolean): Builtin {
  return { least: 2, most: 2, run: ([a, b]) => compare(a, b) };
}

function escaper(escaped: (text: string) => string): Builtin {
  return { least: 0, deep: true, run: (args) => escaped(sprint(args.map((arg) => arg ?? NO_VALUE))) };
}

function printf([format, ...args]: readonly GoValue[]): string {
  if (typeof format !== 'string')
    throw execError(say`the format is a string, and this is ${term(typeOf(format))}`);
  return sprintf(format, args);
}

function call([callee]: readonly GoValue[]): never {
  throw execError(say`${term(typeOf(callee))} is not a function, and the data holds none`);
}

export const BUILTINS: ReadonlyMap<string, Builtin> = new Map(
  Object.entries<Builtin>({
    // {{ and .tls .port }}
    and: { least: 1, stopsAt: false, run: (args) => args.at(-1) },
    // {{ or .port 80 }}
    or: { least: 1, stopsAt: true, run: (args) => args.at(-1) },
    // {{ not .tls }}
    not: { least: 1, most: 1, run: ([value]) => !isTrue(value) },
    // {{ eq .env "test" "prod" }} is true if any of the others is equal to the first.
    eq: { least: 2, run: ([first, ...others]) => others.some((other) => equal(first, other)) },
    ne: comparison((a, b) => !equal(a, b)),
    lt: comparison(less),
    le: comparison((a, b) => less(a, b) || equal(a, b)),
    gt: comparison((a, b) => !less(a, b) && !equal(a, b)),
    ge: comparison((a, b) => !less(a, b)),
    // {{ len .ports }}
    len: { least: 1, most: 1, run: ([value]) => len(value) },
    // {{ index .users 0 "name" }}
    index: { least: 1, run: index },
    // {{ slice .ports 1 3 }}
    slice: { least: 1, run: (_args, _lookUp, operands) => slice(operands) },
    // {{ print .host ":" .port }}
    print: { least: 0, deep: true, run: sprint },
    println: { least: 0, deep: true, run: sprintln },
    // {{ printf "%s:%d" .host .port }}
    printf: { least: 1, deep: true, run: printf },
    // {{ .motd | html }}
    html: escaper(escapeHtml),
    js: escaper(escapeJs),
    urlquery: escaper(escapeQuery),
    call: { least: 1, run: call },
  }),
);
