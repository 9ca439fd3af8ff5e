/**
 * The language server's help in the editor.
 *
 *   asking.ts      sends a question, and drops an answer that comes too late for its text
 *   hover.tsx, completion.ts, places.ts, fixes.ts   one kind of help each
 *   offer.tsx      the list under the editor, for answers that one chooses from
 *   keys.tsx       the keys, and a button for each
 */
import type { EditorView } from '@codemirror/view';
import { computed } from '@preact/signals';
import type { ProjectHoverRequest, SalternClient } from '../../client/index.js';
import { positionAt } from '../editor/positions.js';
import { client, problemOf } from '../server/connection.js';
import { toYaml } from '../server/yaml.js';
import { aboutOpenFile } from '../state/help.js';
import { mistyped } from '../state/request.js';

/** Changes with all that an answer rests on: the file, the texts, the minion and what was typed for it. */
export const grounds = computed(() => aboutOpenFile.value && toYaml(aboutOpenFile.value));

export type Send<R> = (
  client: SalternClient,
  request: ProjectHoverRequest,
  options: { signal: AbortSignal },
) => Promise<R>;

/** With neither member, it came too late. */
interface Answer<R> {
  readonly reply?: R;
  readonly refusal?: string;
}

/** Asks about an offset of the open file. */
export async function ask<R>(editor: EditorView, offset: number, send: Send<R>): Promise<Answer<R>> {
  const [about, asked, { doc }] = [aboutOpenFile.value, grounds.value, editor.state];
  if (!about) return { refusal: mistyped.value?.detail ?? 'The page is still loading.' };
  const controller = new AbortController();
  const unsubscribe = grounds.subscribe((now) => now === asked || controller.abort());
  const { signal } = controller;
  const answer = await send(client.value, { ...about, ...positionAt(doc, offset) }, { signal }).then(
    (reply) => ({ reply }),
    (error) => ({ refusal: problemOf(error)?.detail ?? 'The server does not answer.' }),
  );
  unsubscribe();
  return signal.aborted || editor.state.doc !== doc ? {} : answer;
}

/** A cursor just after a name means that name. */
export function offsetOfCursor({ state }: EditorView): number {
  const { head } = state.selection.main;
  return state.wordAt(head)?.to === head ? head - 1 : head;
}
