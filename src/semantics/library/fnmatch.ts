import { spend } from '../../base/limits.js';
import { codePoints, compareText } from '../text/strings.js';

/** `*`, a character that stands for itself, or a test of one character. */
type Piece = string | ((character: string) => boolean);

/** A `]` that comes first is a member, and a `[` that is never closed is itself. */
const PIECE = /\[(?:!|(?!!)).[^\]]*\]|./gsu;

function pieceOf(written: string): Piece {
  if (written === '?') return () => true;
  if (written.length < 3) return written;
  const negated = written[1] === '!';
  const ranges = [...written.slice(negated ? 2 : 1, -1).matchAll(/(.)(?:-(.))?/gsu)];
  return (character) =>
    negated !==
    ranges.some(
      ([, low, high = low]) => compareText(low, character) <= 0 && compareText(character, high) <= 0,
    );
}

/** Python's `fnmatch.fnmatchcase`. A `*` matches slashes too, and a backslash is an ordinary character. */
export function fnmatch(name: string, pattern: string): boolean {
  if (pattern === '*') return true;
  const firstWildcard = pattern.search(/[*?[]/);
  if (firstWildcard < 0) return name === pattern;
  if (!name.startsWith(pattern.slice(0, firstWildcard))) return false;
  const ending = pattern.slice(pattern.lastIndexOf('*') + 1);
  if (!/[?[\]]/.test(ending) && !name.endsWith(ending)) return false;
  const pieces = (pattern.match(PIECE) as string[]).map(pieceOf);
  const characters = codePoints(name);
  // Only the latest star ever needs to take more, so there is no exponential backtracking.
  let star: { next: number; at: number } | undefined;
  let next = 0;
  for (let at = 0; at < characters.length; spend(1)) {
    const piece = pieces[next++];
    if (piece === '*') star = { next, at };
    else if (typeof piece === 'function' ? piece(characters[at]) : piece === characters[at]) at++;
    else if (star) [next, at] = [star.next, ++star.at];
    else return false;
  }
  return pieces.slice(next).every((piece) => piece === '*');
}
