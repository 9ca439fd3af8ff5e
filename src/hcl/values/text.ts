/** Text as Go and HCL see it. */
import { spend } from '../../base/limits.js';

/** Go's `unicode.IsSpace`. */
export const SPACES =
  '\t\n\v\f\r \x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000';

/** Two ASCII characters never join, except for CR LF. Cutting there spares the slow segmenter most of the text. */
const SURE_BOUNDARY = /(?<=\p{ASCII})(?=\p{ASCII})(?<!\r(?=\n))/u;

let segmenter: Intl.Segmenter | undefined;

/** The characters that a reader sees, which is what HCL counts. */
export function graphemes(text: string): string[] {
  spend(text.length);
  return text.split(SURE_BOUNDARY).flatMap((piece) => {
    if (piece.length === 1) return piece;
    segmenter ??= new Intl.Segmenter('en');
    return Array.from(segmenter.segment(piece), ({ segment }) => {
      // The segmenter copies its whole input for each segment.
      spend(piece.length >> 8);
      return segment;
    });
  });
}
