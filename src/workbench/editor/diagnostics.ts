import type { Action, Diagnostic } from '@codemirror/lint';
import type { Line, Text } from '@codemirror/state';
import type { Notice } from '../state/problems.js';
import { lineAt, rangeOf } from './positions.js';

type Range = Pick<Diagnostic, 'from' | 'to'>;

/** Underlines each notice's span, or else its line. help/fixes.ts adds the buttons that edit the text. */
export function diagnosticsOf(notices: readonly Notice[], text: Text): Diagnostic[] {
  return notices.map((notice) => {
    const { severity, detail: message, code: source } = notice;
    const range = spanOf(notice, text) ?? wholeLine(lineAt(text, notice.line));
    const actions = source === 'unanswered' || source === 'needs_answer' ? [ANSWER] : [];
    return { ...range, severity, message, source, actions };
  });
}

function spanOf(notice: Notice, text: Text): Range | undefined {
  if (!notice.column || !notice.end_column) return undefined;
  const { from, to } = rangeOf(text, notice);
  return from < to ? { from, to } : undefined;
}

function wholeLine({ from, to, text }: Line): Range {
  return { from: from + Math.max(text.search(/\S/), 0), to };
}

export const ANSWER: Action = {
  name: 'Answer',
  apply: () => document.querySelector<HTMLElement>('.ask textarea')?.focus(),
};
