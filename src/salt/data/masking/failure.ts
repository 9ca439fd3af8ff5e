import { DISTINCTIVE_LENGTH } from './forms.js';
import type { Mark } from './marks.js';
import type { Looks, Sources } from './sources.js';

/** A word of an interpreter's or a library's message, such as `expected`, `KeyError:` or the count `(2)`. */
const PROSE = /^\p{P}*(\d{1,3}|\p{Ll}+(['-]\p{Ll}+)*|(\p{Lu}\p{Ll}+)+)?\p{P}*$/u;

/** A failure's message may quote what the failing code computed. Of its words, only the prose is not the code's. */
export function marksInFailure(text: string, sources: Sources, looks: Looks): Mark[] {
  const { marks, unexplained } = sources.accountFor(text, looks);
  // The code may have changed a piece's case, and a sentence puts signs around it.
  const isCut = (word: string): boolean =>
    sources.hides(word) ||
    sources.cutFromHidden(word).some(({ start, end }) => end - start >= DISTINCTIVE_LENGTH);
  const words = unexplained.flatMap((mark) =>
    [...text.slice(mark.start, mark.end).matchAll(/\S+/g)]
      .filter(([word]) => !PROSE.test(word) || isCut(word))
      .map(({ 0: word, index }) => ({
        ...mark,
        start: mark.start + index,
        end: mark.start + index + word.length,
      })),
  );
  return [...marks, ...words];
}
