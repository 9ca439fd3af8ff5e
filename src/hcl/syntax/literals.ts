/**
 * The plain text of a template. It is cut into pieces where HCL's scanner cuts it, at line ends and
 * around `$` and `%`, because a `~` strips only the one piece beside it.
 */
import { say } from '../../base/message.js';
import { lstrip } from '../../semantics/text/strings.js';
import { SPACES } from '../values/text.js';
import { type Scanner, syntaxFault } from './scanner.js';

export interface Text {
  readonly kind: 'text';
  readonly at: number;
  text: string;
}

const LINE_PIECE = /(?:\$\$|%%)\{~?(?:\r?\n)?|[$%](?:[^\n\P{ASCII}](?=\r?\n))?|[^$%\r\n]*\r?\n|[^$%\r\n]+/uy;
const QUOTED_PIECE = /(?:\$\$|%%)\{~?|[$%]|(?:[^$%"\\\r\n]+|\\[^\r\n])+/y;
const ESCAPE = /\\(?:u([\da-fA-F]{4})|U([\da-fA-F]{8})|(.))/gs;
const ESCAPED: Record<string, string> = { n: '\n', r: '\r', t: '\t', '"': '"', '\\': '\\' };

function withoutDoubling(text: string): string {
  return text.replace(/(?:\$\$|%%)\{?/g, (pair) => (pair.endsWith('{') ? pair.slice(1) : pair));
}

/** The next piece of a file or heredoc. Nothing at the end, or at a CR that ends no line. */
export function linePiece(scanner: Scanner): string | undefined {
  const piece = scanner.read(LINE_PIECE);
  return piece && withoutDoubling(piece);
}

/** HCL's scanner gives up at a CR that ends no line, and takes all that follows for plain text. */
export function restOfFile(scanner: Scanner): string | undefined {
  const rest = scanner.read(/.+/sy);
  return rest && withoutDoubling(rest);
}

/** The next piece of a quoted string, in which a backslash escapes. */
export function quotedPiece(scanner: Scanner): string | undefined {
  const { at } = scanner;
  const piece = scanner.read(QUOTED_PIECE);
  if (!piece) return undefined;
  return withoutDoubling(piece).replace(ESCAPE, (_, short, long, letter, offset) => {
    if (letter in ESCAPED) return ESCAPED[letter];
    const point = Number.parseInt(short ?? long, 16);
    if (point <= 0x10ffff && (point < 0xd800 || point > 0xdfff)) return String.fromCodePoint(point);
    throw syntaxFault(say`this is not a valid escape: write a backslash itself as \\\\`, at + offset);
  });
}

/** For `<<-`: takes the indentation that all lines share off each. Blank lines do not count. */
export function dedent(pieces: readonly (Text | { readonly kind: 'tag' })[]): void {
  const indented: Text[] = [];
  let least = Infinity;
  let startsLine = true;
  for (const piece of pieces) {
    const endsLine = piece.kind === 'text' && piece.text.endsWith('\n');
    if (startsLine) {
      if (piece.kind !== 'text') return;
      const rest = lstrip(piece.text, SPACES);
      if (rest || !endsLine) {
        least = Math.min(least, piece.text.length - rest.length);
        indented.push(piece);
      }
    }
    startsLine = endsLine;
  }
  for (const piece of indented) piece.text = piece.text.slice(least);
}
