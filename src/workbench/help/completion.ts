import {
  autocompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
  pickedCompletion,
} from '@codemirror/autocomplete';
import type { Extension } from '@codemirror/state';
import { rangeOf } from '../editor/positions.js';
import { hasHelp } from '../state/help.js';
import { ask } from './asking.js';

/** What the list opens after by itself. */
const OPENS = /[\w./|[@'"]$|\S:$/;

async function source(context: CompletionContext): Promise<CompletionResult | null> {
  const { view: editor, state, pos, explicit } = context;
  if (!editor || !hasHelp.value || !(explicit || context.matchBefore(OPENS))) return null;
  // The next key then asks at once, and does not wait for this answer.
  context.addEventListener('abort', () => {}, { onDocChange: true });
  const { reply } = await ask(editor, pos, (client, request, options) =>
    client.projectCompletions(request, options),
  );
  if (!reply?.data) return null;
  const { from, to } = rangeOf(state.doc, reply.data);
  const typed = state.sliceDoc(from, to);
  // Enter must still end a line whose last word is whole.
  if (!explicit && reply.data.items.some(({ label }) => label === typed)) return null;
  const options = reply.data.items.map(
    ({ label, kind, detail, insert = label, deprecated, also }): Completion => ({
      label,
      type: kind,
      detail: deprecated ? `deprecated ${detail ?? ''}` : detail,
      apply(_editor, picked) {
        if (editor.state.doc !== state.doc) return;
        const further = also ? { ...rangeOf(state.doc, also), insert: also.replacement } : [];
        const changes = state.changes([further, { from, to, insert }]);
        editor.dispatch({
          changes,
          selection: { anchor: changes.mapPos(to, 1) },
          scrollIntoView: true,
          userEvent: 'input.complete',
          annotations: pickedCompletion.of(picked),
        });
      },
    }),
  );
  // The server has narrowed and ranked them.
  return { from, to, options, filter: false };
}

export const completion: Extension = autocompletion({
  override: [source],
  icons: false,
});
