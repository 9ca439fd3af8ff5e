/** Python's changes and tests of letter case. `lower` and `upper` are JavaScript's own. */

const CASED = /\p{Cased}/u;
const CASED_RUN = /\p{Cased}+/gu;
const FINAL_SIGMA = /(?<=\p{Cased}\p{Case_Ignorable}*)Σ(?!\p{Case_Ignorable}*\p{Cased})/uy;

/** `text[start:stop].lower()`, where a sigma's form depends on the text around it. */
function lowerWithin(text: string, start: number, stop: number): string {
  return text
    .slice(start, stop)
    .replace(/Σ/g, (_, offset: number) => {
      FINAL_SIGMA.lastIndex = start + offset;
      return FINAL_SIGMA.test(text) ? 'ς' : 'σ';
    })
    .toLowerCase();
}

let titleLetters: Map<string, string> | undefined;

/** The letters that have a title form of their own, such as `ǅ`, by their lower case. All lie below U+2000. */
function findTitleLetters(): Map<string, string> {
  const early = String.fromCharCode(...Array(0x2000).keys());
  return new Map(early.match(/\p{Lt}/gu)?.map((letter) => [letter.toLowerCase(), letter]));
}

function titleCase(character: string): string {
  if (character < '\x80') return character.toUpperCase();
  if (!/\p{Changes_When_Titlecased}/u.test(character)) return character;
  titleLetters ??= findTitleLetters();
  const letter = titleLetters.get(character.toLowerCase());
  if (letter !== undefined) return letter;
  // A letter that expands keeps one capital, and a Greek iota written below stays there.
  const upper = character.toUpperCase().replace(/(?<=.)Ι$/u, '\u0345');
  return upper.replace(/(?<=\p{Lu}).+/u, (rest) => rest.toLowerCase());
}

function capitalizeWithin(text: string, start: number, stop: number): string {
  const first = String.fromCodePoint(text.codePointAt(start) as number);
  return titleCase(first) + lowerWithin(text, start + first.length, stop);
}

export function capitalize(text: string): string {
  return text && capitalizeWithin(text, 0, text.length);
}

/** Python's `str.title`, which differs from Jinja's filter of that name. */
export function title(text: string): string {
  return text.replace(CASED_RUN, (word, start: number) => capitalizeWithin(text, start, start + word.length));
}

export function swapCase(text: string): string {
  return text.replace(/(\p{Uppercase}+)|\p{Lowercase}+/gu, (run, upper: string | undefined, start: number) =>
    upper ? lowerWithin(text, start, start + run.length) : run.toUpperCase(),
  );
}

export function caseFold(text: string): string {
  return text.replace(/[A-Z]+|[^\0-\x7f]/gu, (found) => {
    // The dotless i folds to itself, and Cherokee to its capitals.
    if (found === 'ı') return found;
    const upper = found.toLowerCase().toUpperCase();
    return /\p{Script=Cherokee}/u.test(found) ? upper : upper.toLowerCase();
  });
}

export function isLower(text: string): boolean {
  return /\p{Lowercase}/u.test(text) && !/[\p{Uppercase}\p{Lt}]/u.test(text);
}

export function isUpper(text: string): boolean {
  return /\p{Uppercase}/u.test(text) && !/[\p{Lowercase}\p{Lt}]/u.test(text);
}

export function isTitle(text: string): boolean {
  return CASED.test(text) && !/\p{Cased}[\p{Uppercase}\p{Lt}]|(?<!\p{Cased})\p{Lowercase}/u.test(text);
}
