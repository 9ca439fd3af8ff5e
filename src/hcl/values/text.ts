/** Text as Go and HCL see it. */
import { spend } from '../../base/limits.js';

/** Go's `unicode.IsSpace`. */
export const SPACES =
  '\t\n\v\f\r \x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000';

/** The segmenter copies its whole input for each segment, so it gets this much at a time. */
const WINDOW = 256;

let segmenter: Intl.Segmenter | undefined;

/** The characters that a reader sees, which is what HCL counts. */
export function graphemes(text: string): string[] {
  spend(text.length);
  // Of ASCII, only CR and LF join.
  if (!/[\r\P{ASCII}]/u.test(text)) return text.split('');
  segmenter ??= new Intl.Segmenter('en');
  const found: string[] = [];
  for (let from = 0, size = WINDOW; from < text.length; ) {
    const window = text.slice(from, from + size);
    spend(window.length * 4);
    const segments = Array.from(segmenter.segment(window), ({ segment }) => segment);
    // The cut may have split the last one, or half a surrogate pair off the one before.
    const sure = from + size < text.length ? segments.slice(0, -2) : segments;
    size = sure.length > 0 ? WINDOW : size * 2;
    from += sure.join('').length;
    for (const segment of sure) found.push(segment);
  }
  return found;
}
