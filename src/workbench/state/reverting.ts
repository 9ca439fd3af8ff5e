/** Drops an edit so that it can be had back, since the browser may hold its only copy. */
import { batch } from '@preact/signals';
import { type Edit, editOf, keyOf, PILLAR, setEdit } from './edits.js';
import { replacesPillar } from './request.js';
import { shelf } from './stored.js';

/** The latest of each document, until the tab is closed. */
const dropped = shelf<{ edit: Edit; wasWhole?: boolean }>(sessionStorage, 'dropped');

export function revert(document: string): void {
  const edit = editOf(document);
  if (!edit) return;
  batch(() => {
    if (edit.text)
      dropped.set(keyOf(document), { edit, wasWhole: document === PILLAR && replacesPillar.value });
    setEdit(document, undefined);
    if (document === PILLAR) replacesPillar.value = false;
  });
}

export function droppedOf(document: string): Edit | undefined {
  return dropped.all.value[keyOf(document)]?.edit;
}

export function restore(document: string): void {
  const { edit, wasWhole } = dropped.all.value[keyOf(document)];
  batch(() => {
    setEdit(document, edit);
    dropped.set(keyOf(document), undefined);
    if (wasWhole) replacesPillar.value = true;
  });
}
