/** Where libyaml ends each style of scalar, and the text that it reads there. */

import {
  CHOMPING_MODE,
  EVENT_ID,
  getScalarValue,
  SCALAR_STYLE,
  type ScalarEvent,
  type ScalarStyle,
} from 'js-yaml';
import { say } from '../base/message.js';
import {
  BACKSLASH,
  COLON,
  CR,
  codeAt,
  DOUBLE_QUOTE,
  END,
  HASH,
  isBlank,
  isBreak,
  isFlowIndicator,
  isMarker,
  LF,
  lineEnd,
  PIPE,
  QUESTION,
  SINGLE_QUOTE,
  SPACE,
  TAB,
} from './characters.js';
import { tabFault, unsupportedYaml, yamlFault } from './fault.js';

/** The end of the part of a plain scalar that stands on the line of `start`, without trailing blanks. */
export function plainLineEnd(text: string, start: number, inFlow: boolean): number {
  let end = start;
  for (let at = start; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code <= SPACE) {
      if (isBreak(code)) break;
      continue;
    }
    if (code === COLON) {
      const next = codeAt(text, at + 1);
      if (isBlank(next)) break;
      if (inFlow && (next === QUESTION || isFlowIndicator(next))) {
        throw yamlFault(
          say`found an unexpected ':' inside brackets: quote the text, or give the key a value`,
          at,
        );
      }
    } else if (code === HASH ? end < at || at === start : inFlow && isFlowIndicator(code)) break;
    end = at + 1;
  }
  return end;
}

/** Follows a plain scalar whose first line ends at `firstEnd` over the lines indented past `indent`. */
export function plainEnd(text: string, firstEnd: number, indent: number, inFlow: boolean): number {
  for (let end = firstEnd; ; ) {
    let at = end;
    let lineStart = -1;
    for (; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code > SPACE) break;
      if (code === LF) lineStart = at + 1;
      else if (code === TAB && lineStart >= 0 && at - lineStart <= indent) throw tabFault(at);
    }
    if (lineStart < 0 || (!inFlow && at - lineStart <= indent)) return end;
    if (at === lineStart && isMarker(text, at)) return end;
    const further = plainLineEnd(text, at, inFlow);
    if (further === at) return end;
    end = further;
  }
}

const ESCAPE = /[0abt\tnvfre "/\\N_LP\r\n]|x[\da-fA-F]{2}|u([\da-fA-F]{4})|U([\da-fA-F]{8})/y;

/** The offset of the quote that closes the one at `open`. Indentation plays no part. */
export function closingQuote(text: string, open: number): number {
  const quote = text.charCodeAt(open);
  for (let at = open + 1; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === quote) {
      if (quote === DOUBLE_QUOTE || codeAt(text, at + 1) !== SINGLE_QUOTE) return at;
      at++;
    } else if (code === LF) {
      if (isMarker(text, at + 1)) break;
    } else if (code === BACKSLASH && quote === DOUBLE_QUOTE && at + 1 < text.length) {
      checkEscape(text, at);
      if (codeAt(text, at + 1) !== LF) at++;
    }
  }
  throw yamlFault(say`a quote is never closed`, open);
}

function checkEscape(text: string, at: number): void {
  ESCAPE.lastIndex = at + 1;
  const match = ESCAPE.exec(text);
  if (!match)
    throw yamlFault(say`unknown escape in double quotes: double the backslash, or use single quotes`, at);
  const point = Number.parseInt(match[1] ?? match[2] ?? '0', 16);
  if (point > 0x10ffff) throw yamlFault(say`an escape in double quotes is past the end of Unicode`, at);
  if (point >= 0xd800 && point <= 0xdfff) {
    throw yamlFault(say`YAML cannot read the surrogate pairs that 'tojson' writes for emoji: use 'json'`, at);
  }
}

function decode(
  raw: string,
  style: ScalarStyle,
  indent = -1,
  chomping: ScalarEvent['chomping'] = CHOMPING_MODE.CLIP,
): string {
  return getScalarValue(raw, {
    type: EVENT_ID.SCALAR,
    valueStart: 0,
    valueEnd: raw.length,
    anchorStart: -1,
    anchorEnd: -1,
    tagStart: -1,
    tagEnd: -1,
    style,
    chomping,
    indent,
    fast: false,
  });
}

const SEPARATORS = /[\u2028\u2029]/;
const UNUSUAL_BREAK = /[\u2028\u2029]|\\[\r\n]/;
const BLANKS = /[ \t\r\n\u2028\u2029]+/g;
const ESCAPES_AND_BLANKS = /\\[^\r\n\u2028\u2029]|\\?[ \t\r\n\u2028\u2029]+/g;

/** The text of a plain or quoted scalar, from what stands between its quotes. */
export function flowText(raw: string, style: ScalarStyle): string {
  if (!UNUSUAL_BREAK.test(raw)) return decode(raw, style);
  // js-yaml knows no U+2028 or U+2029, and drops the empty lines after an escaped line break.
  let text = '';
  let from = 0;
  for (const run of raw.matchAll(style === SCALAR_STYLE.DOUBLE_QUOTED ? ESCAPES_AND_BLANKS : BLANKS)) {
    const breaks = run[0].replace(/[^\n\u2028\u2029]/g, '');
    if (breaks === '') continue;
    text += decode(raw.slice(from, run.index), style);
    if (run[0].startsWith('\\')) text += breaks.slice(1);
    else text += breaks.startsWith('\n') ? breaks.slice(1) || ' ' : breaks;
    from = run.index + run[0].length;
  }
  return text + decode(raw.slice(from), style);
}

export function quoteStyle(quote: number): ScalarStyle {
  return quote === DOUBLE_QUOTE ? SCALAR_STYLE.DOUBLE_QUOTED : SCALAR_STYLE.SINGLE_QUOTED;
}

/** A scalar's text, and where its content stands in the document. */
export interface Span {
  readonly text: string;
  readonly start: number;
  readonly end: number;
}

const BLOCK_HEADER = /[|>](?:([-+])([1-9])?|([1-9])([-+])?)?[ \t]*(?:#[^\n]*)?(?:\r?\n|$)/y;

/**
 * Reads the `|` or `>` scalar at `at`, in a collection indented by `outer`. It ends at the start of a line,
 * or at the end. `source` is the text with its U+2028 and U+2029 still in place.
 */
export function blockScalar(text: string, at: number, outer: number, source = text): Span {
  BLOCK_HEADER.lastIndex = at;
  const header = BLOCK_HEADER.exec(text);
  if (!header)
    throw yamlFault(say`text follows '|' or '>' on its line: start it on the next, or quote the value`, at);
  const start = BLOCK_HEADER.lastIndex;
  const step = header[2] ?? header[3];
  const indent = step ? Math.max(outer, 0) + Number(step) : Math.max(firstIndent(text, start), outer + 1, 1);
  const end = blockEnd(text, start, indent);
  const raw = source.slice(start, end);
  if (source !== text && SEPARATORS.test(raw))
    throw unsupportedYaml(say`U+2028 or U+2029 in a block of text`, at);
  const sign = header[1] ?? header[4];
  const chomping = sign === '-' ? CHOMPING_MODE.STRIP : sign ? CHOMPING_MODE.KEEP : CHOMPING_MODE.CLIP;
  const style = text.charCodeAt(at) === PIPE ? SCALAR_STYLE.LITERAL_BLOCK : SCALAR_STYLE.FOLDED_BLOCK;
  // Unlike js-yaml, libyaml adds no line break to a last line that lacks one.
  const unended = raw !== '' && !raw.endsWith('\n');
  return { text: decode(raw, style, indent, unended ? CHOMPING_MODE.STRIP : chomping), start, end };
}

/** The deepest indentation up to the first line with content. libyaml counts blank lines too. */
function firstIndent(text: string, start: number): number {
  let deepest = 0;
  for (let at = start, column = 0; ; at++) {
    const code = codeAt(text, at);
    if (code === SPACE) deepest = Math.max(deepest, ++column);
    else if (isBreak(code)) column = 0;
    else if (code === TAB) throw tabFault(at);
    else return deepest;
  }
}

function blockEnd(text: string, start: number, indent: number): number {
  for (let line = start; ; ) {
    let at = line;
    while (at - line < indent && codeAt(text, at) === SPACE) at++;
    const code = codeAt(text, at);
    if (code === END) return line;
    if (at - line < indent && code !== LF && code !== CR) {
      if (code === TAB) throw tabFault(at);
      return line;
    }
    line = Math.min(lineEnd(text, at) + 1, text.length);
  }
}
