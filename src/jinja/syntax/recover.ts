/**
 * Reads a template that is being typed. The parser itself never guesses: each mistake that it reports is mended in the
 * text, and it starts again. So no render pays for this, and no mended text can reach one by an oversight.
 */
import { Fault } from '../../base/fault.js';
import { Lexer, type Token } from './lexer.js';
import type { LexerOptions, Tags } from './nodes.js';
import { StatementParser } from './statements.js';

/** After so many mistakes the rest of the text is given up, since each costs a pass. */
const MOST_MISTAKES = 20;

export interface Recovered {
  /** It parses. Each broken tag has become spaces, so that offsets hold, and the missing end tags follow. */
  readonly text: string;
  /** For each block that the source leaves open, innermost first, the tags that may end its body. */
  readonly unclosed: readonly (readonly string[])[];
}

/** The line endings of `source` must be `\n`. */
export function recover(source: string, options: LexerOptions, tags: Tags): Recovered {
  let text = source;
  let unclosed: Recovered['unclosed'] | undefined;
  for (let mistakes = 1; ; mistakes++) {
    const lexer = new Lexer(text, options);
    const parser = new StatementParser(lexer, tags);
    const fault = faultOf(() => parser.parse());
    if (!fault) return { text, unclosed: unclosed ?? [] };
    const block = parser.open.findLast(({ name }) => name.at === fault.offset);
    if (block && !unclosed && parser.peeked?.type === 'eof' && !lexer.in_code) {
      unclosed = parser.open.map(({ endTags }) => endTags).reverse();
      text += `\n${unclosed.map((names) => blockTag(names.at(-1) as string, options)).join('')}`;
      continue;
    }
    const start = block?.start ?? (isInText(lexer, fault, options) ? (fault.offset as number) : lexer.tag.at);
    const end = mistakes < MOST_MISTAKES ? endOfTag(text, start, options) : text.length;
    text = text.slice(0, start) + blanked(text.slice(start, end)) + text.slice(end);
  }
}

/** Where a cursor stands. In a tag, `tokens` start with its opening, and `quote` is the offset of an open string. */
export type Surrounding =
  | { readonly kind: 'text' | 'comment' }
  | { readonly kind: 'tag'; readonly tokens: readonly Token[]; readonly quote?: number };

/** What is still open at the end of `typed`. A broken tag on an earlier line is passed over. */
export function surroundingOf(typed: string, options: LexerOptions): Surrounding {
  // The space keeps Jinja from forgiving a comment that opens at the very end.
  const text = `${typed} `;
  for (let from = 0; ; ) {
    const lexer = Object.assign(new Lexer(text, options), { index: from });
    const tokens: Token[] = [];
    const fault = faultOf(() => readLastTag(lexer, tokens, options));
    const at = fault?.offset ?? 0;
    if (fault && isInText(lexer, fault, options))
      return { kind: text.startsWith(options.comment_start_string, at) ? 'comment' : 'text' };
    // A line statement ends with the text.
    if (!fault && lexer.tag.kind === 'statement' && tokens.at(-1)?.end === text.trimEnd().length)
      return typed.includes('\n', tokens[0].end)
        ? { kind: 'text' }
        : { kind: 'tag', tokens: tokens.slice(0, -1) };
    if (!fault && !lexer.in_code) return { kind: 'text' };
    if (!fault && lexer.isFinished()) return { kind: 'tag', tokens };
    const isQuote = fault && /['"]/.test(text[lexer.index]) && !text.includes('\n', lexer.index);
    if (isQuote) return { kind: 'tag', tokens, quote: lexer.index };
    from = endOfTag(text, lexer.tag.at, options);
  }
}

/** Leaves the tokens of the latest tag in `tokens`. It stops early where a tag opens inside another. */
function readLastTag(lexer: Lexer, tokens: Token[], options: LexerOptions): void {
  for (let token = lexer.nextToken(); token.type !== 'eof'; token = lexer.nextToken()) {
    if (token.type.endsWith('-start')) tokens.length = 0;
    else if (token.type === 'left-curly' && openingAt(lexer.str, token.at, options)) return;
    tokens.push(token);
  }
}

/**
 * Where the tag that opens at `start` ends, going by delimiters alone. One that is not closed before the next opens
 * ends with its line.
 */
export function endOfTag(text: string, start: number, options: LexerOptions): number {
  const opening = openingAt(text, start, options);
  const from = start + (opening?.[0].length ?? 1);
  const find = (delimiter: string): number => {
    const at = text.indexOf(delimiter, from);
    return at < 0 ? text.length : at;
  };
  const next = Math.min(...delimiterPairs(options).map(([begins]) => find(begins)));
  if (opening && find(opening[1]) < next) return find(opening[1]) + opening[1].length;
  return Math.min(next, find('\n'));
}

export function blockTag(content: string, options: LexerOptions): string {
  return `${options.block_start_string} ${content} ${options.block_end_string}`;
}

/** Spaces in place of all but the line breaks. */
export function blanked(text: string): string {
  return text.replace(/[^\n]/g, ' ');
}

/** The name of each tag that can begin a statement. */
export function tagNames(options: LexerOptions, tags: Tags): string[] {
  return new StatementParser(new Lexer('', options), tags).tagNames();
}

function delimiterPairs(options: LexerOptions): [begins: string, ends: string][] {
  return [
    [options.block_start_string, options.block_end_string],
    [options.variable_start_string, options.variable_end_string],
    [options.comment_start_string, options.comment_end_string],
  ];
}

function openingAt(text: string, at: number, options: LexerOptions): [string, string] | undefined {
  return delimiterPairs(options).find(([begins]) => text.startsWith(begins, at));
}

/** Whether it is about a comment or a `raw` block that is never closed. Neither gives a token. */
function isInText(lexer: Lexer, { offset = 0 }: Fault, options: LexerOptions): boolean {
  return !lexer.in_code && offset >= lexer.last.end && openingAt(lexer.str, offset, options) !== undefined;
}

function faultOf(work: () => void): Fault | undefined {
  try {
    work();
    return undefined;
  } catch (error) {
    if (error instanceof Fault) return error;
    throw error;
  }
}
