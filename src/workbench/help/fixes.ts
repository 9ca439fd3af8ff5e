/** Quick fixes: as buttons on the marks of findings, and as a list for the cursor's line. */
import { type Diagnostic, forEachDiagnostic, setDiagnostics } from '@codemirror/lint';
import type { Text } from '@codemirror/state';
import type { EditorView } from '@codemirror/view';
import { computed } from '@preact/signals';
import type { Mendable } from '../../client/index.js';
import { ANSWER } from '../editor/diagnostics.js';
import { rangeOf } from '../editor/positions.js';
import { query } from '../server/query.js';
import { toYaml } from '../server/yaml.js';
import { opened } from '../state/documents.js';
import { aboutOpenFile } from '../state/help.js';
import { notices } from '../state/problems.js';
import { grounds } from './asking.js';
import { askAloud, withdraw } from './offer.js';

type Edit = Mendable['actions'][number];

const ownNotices = computed(() =>
  notices.value.filter(({ document, severity }) => document === opened.value && severity !== 'info'),
);

export const fixes = query({
  route: 'project/fixes',
  request: () => (ownNotices.value.length > 0 ? aboutOpenFile.value : undefined),
  send: async (client, request, options) => ({
    grounds: toYaml(request),
    all: (await client.projectFixes(request, options)).data,
  }),
  subject: () => opened.value,
  pause: 350,
}).result;

/** Nothing once the text or the minion has changed. */
export const freshFixes = computed(() => {
  const { reply } = fixes.value;
  return reply && reply.grounds === grounds.value ? reply.all : undefined;
});

/** A comment silences a check, but a render would still fail. */
function editsOf({ code, line, actions }: Mendable): Edit[] {
  const fails = ownNotices.value.some((one) => one.isFailure && one.line === line && one.code === code);
  return actions.filter(({ kind }) => kind === 'fix' || !fails);
}

/** `text` is the one that the edit was made for. */
function apply(editor: EditorView, text: Text, edit: Edit): void {
  if (!editor.dom.isConnected || !editor.state.doc.eq(text)) return;
  const { from, to } = rangeOf(text, edit);
  editor.dispatch({
    changes: { from, to, insert: edit.replacement },
    selection: { anchor: from + edit.replacement.length },
    userEvent: 'input.fix',
  });
  editor.focus();
}

/** Gives each mark the buttons for its finding among `all`, and takes away those of an older text. */
export function showFixes(editor: EditorView, all: readonly Mendable[]): void {
  const { doc } = editor.state;
  const marks: Diagnostic[] = [];
  let hasChanged = false;
  forEachDiagnostic(editor.state, (mark, from, to) => {
    const { number } = doc.lineAt(from);
    const alike = all.filter(({ code, line }) => code === mark.source && line === number);
    const own = alike.find((one) => rangeOf(doc, one).from === from);
    // Another finding's comment serves this one too, but not its fix.
    const edits = own
      ? editsOf(own)
      : alike
          .slice(0, 1)
          .flatMap(editsOf)
          .filter(({ kind }) => kind !== 'fix');
    const kept = mark.actions?.filter((action) => action === ANSWER) ?? [];
    const added = edits.map((edit) => ({ name: edit.title, apply: () => apply(editor, doc, edit) }));
    hasChanged ||= added.length > 0 || kept.length !== (mark.actions?.length ?? 0);
    marks.push({ ...mark, from, to, actions: [...kept, ...added] });
  });
  if (hasChanged) editor.dispatch(setDiagnostics(editor.state, marks));
}

export function listFixes(editor: EditorView, offset: number): void {
  const { doc } = editor.state;
  const { number } = doc.lineAt(offset);
  askAloud(
    editor,
    offset,
    (client, { line: _line, column: _column, ...request }, options) => client.projectFixes(request, options),
    ({ data }) => {
      const here = data.filter(({ line, end_line }) => line <= number && number <= end_line);
      const choices = here.flatMap((one) =>
        editsOf(one).map((edit) => ({
          label: edit.title,
          remark: one.detail,
          choose() {
            withdraw();
            apply(editor, doc, edit);
          },
        })),
      );
      return {
        title: choices.length > 0 ? `Fixes for line ${number}` : 'There is no fix for this line.',
        choices,
      };
    },
  );
}
