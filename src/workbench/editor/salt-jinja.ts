/** CodeMirror's Jinja mode, taught the tags that nearly every SLS starts with. It loses its way in them otherwise. */
import { jinja } from '@codemirror/lang-jinja';
import { Language, type LanguageSupport } from '@codemirror/language';
import type { Extension } from '@codemirror/state';
import { Decoration, MatchDecorator, ViewPlugin } from '@codemirror/view';
import { type Input, Parser, type PartialParse, type TreeFragment } from '@lezer/common';

const UNKNOWN_WORDS = /\bwith(?:out)? context(?=\s*[-+]?%\})|(?<=\{%[-+]?\s*import)_(?:yaml|json|text)\b/g;

/** Parses the text with those words blanked out, which moves nothing. */
class Blanking extends Parser {
  constructor(private readonly inner: Parser) {
    super();
  }

  createParse(
    input: Input,
    _fragments: readonly TreeFragment[],
    ranges: readonly { from: number; to: number }[],
  ): PartialParse {
    const text = input.read(0, input.length).replace(UNKNOWN_WORDS, (words) => ' '.repeat(words.length));
    return this.inner.startParse(text, [], ranges);
  }
}

const words = new MatchDecorator({
  regexp: UNKNOWN_WORDS,
  decoration: Decoration.mark({ class: 'tok-keyword' }),
});
const coloured = ViewPlugin.define(
  (view) => ({
    marks: words.createDeco(view),
    update(update) {
      this.marks = words.createDeco(update.view);
    },
  }),
  { decorations: ({ marks }) => marks },
);

export function saltJinja(base: LanguageSupport): Extension {
  const { language, support } = jinja({ base });
  return [new Language(language.data, new Blanking(language.parser)), support, coloured];
}
