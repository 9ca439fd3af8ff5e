/** Where tags begin and end, for one set of lexer options. */
import { WHITESPACE } from '../../semantics/text/strings.js';
import type { LexerOptions } from './nodes.js';

export type TagKind = 'block' | 'variable' | 'statement';
export type Opening = TagKind | 'raw' | 'comment' | 'lineComment';

export interface Delimiters {
  /** Finds the next opening. Its group N is the `-`, `+` or nothing of `openings[N - 1]`. */
  readonly start: RegExp;
  readonly openings: readonly Opening[];
  /** Sticky. Each takes in the whitespace that the tag strips after itself. */
  readonly end: Readonly<Record<TagKind, RegExp>>;
  readonly commentEnd: RegExp;
  /** Its group is the sign of the `endraw` tag. */
  readonly rawEnd: RegExp;
}

const SPACES = `[${WHITESPACE}]*`;
const SIGN = '([-+]?)';
const LINE_START = '(?<![^\\n])';

const compiled = new WeakMap<LexerOptions, Delimiters>();

/** Compiled once for each `options` object, and shared: set `lastIndex` before every use. */
export function delimitersOf(options: LexerOptions): Delimiters {
  const delimiters = compiled.get(options) ?? compile(options);
  compiled.set(options, delimiters);
  return delimiters;
}

function compile(options: LexerOptions): Delimiters {
  const blockStart = literal(options.block_start_string);
  const blockEnd = literal(options.block_end_string);
  const variableEnd = literal(options.variable_end_string);
  const closing = (end: string): string =>
    `(?:\\+${end}|-${end}${SPACES}|${end}${options.trim_blocks ? '\\n?' : ''})`;

  // The longest prefix wins, and Jinja's `compile_rules` breaks ties in this order.
  const prefixes: [Opening, string | null, string][] = [
    ['variable', options.variable_start_string, ''],
    ['statement', options.line_statement_prefix, `${LINE_START}[ \\t\\v]*`],
    [
      'lineComment',
      options.line_comment_prefix,
      `(?:${LINE_START}|(?<=[^${WHITESPACE}]))(?:(?!\\n)[${WHITESPACE}])*`,
    ],
    ['comment', options.comment_start_string, ''],
    ['block', options.block_start_string, ''],
  ];
  const rules = prefixes
    .flatMap(([opening, prefix, before]) => (prefix === null ? [] : [{ opening, prefix, before }]))
    .sort((a, b) => b.prefix.length - a.prefix.length);
  const raw = `${blockStart}${SIGN}${SPACES}raw${SPACES}(?:-${blockEnd}${SPACES}|${blockEnd})`;

  return {
    start: new RegExp(
      [raw, ...rules.map(({ prefix, before }) => before + literal(prefix) + SIGN)].join('|'),
      'g',
    ),
    openings: ['raw', ...rules.map(({ opening }) => opening)],
    end: {
      block: new RegExp(closing(blockEnd), 'y'),
      variable: new RegExp(`-${variableEnd}${SPACES}|${variableEnd}`, 'y'),
      statement: new RegExp(`${SPACES}(?:\\n|$)`, 'y'),
    },
    commentEnd: new RegExp(closing(literal(options.comment_end_string)), 'g'),
    rawEnd: new RegExp(`${blockStart}${SIGN}${SPACES}endraw${SPACES}${closing(blockEnd)}`, 'g'),
  };
}

function literal(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}
