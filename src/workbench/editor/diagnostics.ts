import type { Action, Diagnostic } from '@codemirror/lint';
import type { Line, Text } from '@codemirror/state';
import type { Notice } from '../state/problems.js';

/** Marks each notice on its line, with a button for each thing that can be done about it. */
export function diagnosticsOf(notices: readonly Notice[], text: Text): Diagnostic[] {
  return notices.map((notice) => {
    const line = text.line(Math.min(Math.max(notice.line ?? 1, 1), text.lines));
    const { severity, detail: message, code: source, suggestions = [] } = notice;
    const misspelt = misspeltIn(line, notice);
    if (misspelt) return { ...misspelt, severity, message, source, actions: suggestions.map(replacing) };
    const actions = source === 'unanswered' || source === 'needs_answer' ? [ANSWER] : [];
    return {
      from: line.from + Math.max(line.text.search(/\S/), 0),
      to: line.to,
      severity,
      message,
      source,
      actions,
    };
  });
}

/** Where the line spells the name that the suggestions are for. A detail quotes that name, perhaps among others. */
function misspeltIn(line: Line, { detail, suggestions }: Notice): { from: number; to: number } | undefined {
  if (!suggestions?.length) return undefined;
  const distance = (name: string): number => Math.abs(name.length - suggestions[0].length);
  const [name] = Array.from(detail.matchAll(/'([^']+)'/g), (match) => match[1])
    .filter((quoted) => !suggestions.includes(quoted) && line.text.split(quoted).length === 2)
    .sort((a, b) => distance(a) - distance(b));
  const from = line.from + line.text.indexOf(name);
  return name === undefined ? undefined : { from, to: from + name.length };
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
