import type { Action, Diagnostic } from '@codemirror/lint';
import type { Line, Text } from '@codemirror/state';
import { distance } from 'fastest-levenshtein';
import type { Notice } from '../state/problems.js';

type Range = Pick<Diagnostic, 'from' | 'to'>;

/** Underlines each notice's span, or else its line, with a button for each thing that can be done about it. */
export function diagnosticsOf(notices: readonly Notice[], text: Text): Diagnostic[] {
  return notices.map((notice) => {
    const { severity, detail: message, code: source, suggestions = [] } = notice;
    const span = spanOf(notice, text);
    const written = span ? text.sliceString(span.from, span.to) : '';
    const actions =
      source === 'unanswered' || source === 'needs_answer'
        ? [ANSWER]
        : suggestions.filter((name) => isRespelling(name, written)).map(replacing);
    return { ...(span ?? wholeLine(lineAt(text, notice.line))), severity, message, source, actions };
  });
}

function spanOf({ line, column, end_line, end_column }: Notice, text: Text): Range | undefined {
  if (!column || !end_column) return undefined;
  const [from, to] = [offsetIn(lineAt(text, line), column), offsetIn(lineAt(text, end_line), end_column)];
  return from < to ? { from, to } : undefined;
}

/** The text may have become shorter since the notice was made. */
function lineAt(text: Text, number = 1): Line {
  return text.line(Math.min(Math.max(number, 1), text.lines));
}

/** Columns leave out a byte order mark. */
function offsetIn(line: Line, column: number): number {
  const mark = line.from === 0 && line.text.startsWith('\ufeff') ? 1 : 0;
  return Math.min(line.from + mark + column - 1, line.to);
}

function wholeLine({ from, to, text }: Line): Range {
  return { from: from + Math.max(text.search(/\S/), 0), to };
}

/** A span may be code that computed the name, or only a part of the name. A suggestion cannot replace those. */
function isRespelling(name: string, written: string): boolean {
  const signs = (spelling: string): string => spelling.replace(/[^\s{}()[\]'":]/g, '');
  return signs(name) === signs(written) && distance(name, written) <= Math.ceil(name.length / 2);
}

function replacing(insert: string): Action {
  return {
    name: `Use ${insert}`,
    apply: (editor, from, to) => editor.dispatch({ changes: { from, to, insert } }),
  };
}

const ANSWER: Action = {
  name: 'Answer',
  apply: () => document.querySelector<HTMLElement>('.ask textarea')?.focus(),
};
