/** The marks of what a parser reads out of a text that has marks. */
import { type Mark, merged, type Piece, sliced } from './marks.js';
import { Sources } from './sources.js';

/** Nothing if what is `written` does not account for `text`, as where it is an alias. */
export function marksOfScalar(written: Piece, text: string): readonly Mark[] | undefined {
  if (written.text === text) return written.marks;
  if (written.text.length === text.length + 2 && written.text.startsWith(text, 1))
    return sliced(written.marks, 1, text.length + 1);
  if (written.text.startsWith('*')) return undefined;
  const { marks, unexplained } = new Sources([written]).accountFor(text, () => []);
  return unexplained.length === 0 ? merged(marks) : undefined;
}
