/** What the source editor and the view of the rendered text share. The colours are in styles/editor.css. */
import { yaml } from '@codemirror/lang-yaml';
import { LanguageSupport, StreamLanguage, syntaxHighlighting } from '@codemirror/language';
import { search, searchKeymap } from '@codemirror/search';
import { type ChangeSpec, type Extension, StateEffect, StateField } from '@codemirror/state';
import {
  Decoration,
  type DecorationSet,
  EditorView,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from '@codemirror/view';
import { tagHighlighter, tags } from '@lezer/highlight';

import { saltJinja } from './salt-jinja.js';

const HIGHLIGHTER = tagHighlighter([
  { tag: tags.definition(tags.propertyName), class: 'tok-key' },
  { tag: [tags.keyword, tags.logicOperator], class: 'tok-keyword' },
  { tag: [tags.variableName, tags.propertyName], class: 'tok-variable' },
  { tag: tags.special(tags.variableName), class: 'tok-filter' },
  { tag: tags.string, class: 'tok-string' },
  { tag: [tags.number, tags.bool, tags.labelName, tags.typeName], class: 'tok-number' },
  { tag: tags.brace, class: 'tok-brace' },
  { tag: [tags.punctuation, tags.operator], class: 'tok-mark' },
  { tag: [tags.comment, tags.meta], class: 'tok-comment' },
]);

export type Language = 'jinja|yaml' | 'jinja' | 'yaml' | 'text';

/** The Jinja mode would take the text around its tags for HTML. */
const PLAIN_TEXT = StreamLanguage.define({ token: (stream) => stream.skipToEnd() ?? null });

const LANGUAGES: Record<Language, Extension> = {
  'jinja|yaml': saltJinja(yaml()),
  jinja: saltJinja(new LanguageSupport(PLAIN_TEXT)),
  yaml: yaml(),
  text: [],
};

/** Marks these lines as those that the other pane's cursor is about. */
export const markLines = StateEffect.define<readonly number[]>();
const MARK = Decoration.line({ class: 'cm-linked' });

const marked = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, { effects, docChanged, newDoc }) {
    const lines = effects.find((effect) => effect.is(markLines))?.value as number[] | undefined;
    if (!lines) return docChanged ? Decoration.none : marks;
    const within = lines.filter((line) => line <= newDoc.lines);
    return Decoration.set(within.map((line) => MARK.range(newDoc.line(line).from)));
  },
  provide: (field) => EditorView.decorations.from(field),
});

export function basics(label: string, language: Language): Extension {
  return [
    EditorView.cspNonce.of(document.getElementById('nonce')?.nonce ?? ''),
    EditorView.contentAttributes.of({ 'aria-label': label }),
    EditorView.lineWrapping,
    lineNumbers(),
    highlightSpecialChars(),
    search({ top: true }),
    keymap.of(searchKeymap),
    syntaxHighlighting(HIGHLIGHTER),
    LANGUAGES[language],
    marked,
  ];
}

export function cursorLine({ state }: EditorView): number {
  return state.doc.lineAt(state.selection.main.head).number;
}

/** The least change that makes `old` into `text`, so that a view keeps its cursor and its place. */
export function changeBetween(old: string, text: string): ChangeSpec {
  let [from, kept] = [0, 0];
  while (from < old.length && old[from] === text[from]) from++;
  while (kept < Math.min(old.length, text.length) - from && old.at(-1 - kept) === text.at(-1 - kept)) kept++;
  return { from, to: old.length - kept, insert: text.slice(from, text.length - kept) };
}
