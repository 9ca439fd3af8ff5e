/** The marks of what a parser reads out of a text that has marks. */
import type { Extent } from '../../../base/lines.js';
import { Dict } from '../../../semantics/values/dict.js';
import { loadQuickly } from '../../../yaml/quick.js';
import { leafText } from './leaves.js';
import { keysOf, type Mark, merged, type Piece, sliced } from './marks.js';
import { Sources } from './sources.js';

/** States, with the marks of each key and value that has a text, in the order in which they were written. */
export interface MarkedStates {
  readonly data: Dict;
  readonly scalars: readonly (readonly Mark[])[];
}

/** Nothing if that stretch of `source` does not account for `text`, as where it is an alias. */
export function marksOfScalar(
  source: Piece,
  { start, end }: Extent,
  text: string,
): readonly Mark[] | undefined {
  const margin = (end - start - text.length) / 2;
  if ((margin === 0 || margin === 1) && source.text.startsWith(text, start + margin))
    return sliced(source.marks, start + margin, end - margin);
  const written = source.text.slice(start, end);
  if (written.startsWith('*')) return undefined;
  const sources = new Sources([{ text: written, marks: sliced(source.marks, start, end) }]);
  const { marks, unexplained } = sources.accountFor(text, () => []);
  return unexplained.length === 0 ? merged(marks) : undefined;
}

/** Reads the common kind of YAML at a fraction of the cost of a traced load. Nothing for any other kind. */
export function markedStates(source: Piece): MarkedStates | undefined {
  const scalars: (readonly Mark[])[] = [];
  const data = loadQuickly(source.text, true, (value, start, end) => {
    const text = leafText(value);
    if (text === undefined) return;
    const own = sliced(source.marks, start, end);
    if (own.length === 0) scalars.push(own);
    else scalars.push(marksOfScalar(source, { start, end }, text) ?? [madeFrom(own, text)]);
  });
  return data instanceof Dict ? { data, scalars } : undefined;
}

function madeFrom(marks: readonly Mark[], text: string): Mark {
  return { start: 0, end: text.length, keys: keysOf(marks), whole: false };
}
