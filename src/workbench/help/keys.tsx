import { acceptCompletion, closeCompletion, startCompletion } from '@codemirror/autocomplete';
import type { Extension } from '@codemirror/state';
import { closeHoverTooltips, EditorView, hasHoverTooltips, keymap } from '@codemirror/view';
import type { VNode } from 'preact';
import { hasHelp } from '../state/help.js';
import { offsetOfCursor } from './asking.js';
import { completion } from './completion.js';
import { listFixes } from './fixes.js';
import { explain, hover } from './hover.js';
import { current, offer, withdraw } from './offer.js';
import { goToDefinition, listReferences } from './places.js';

interface Command {
  readonly title: string;
  /** As CodeMirror names it. */
  readonly key: string;
  act(editor: EditorView, offset: number): void;
}

const COMMANDS: readonly Command[] = [
  { title: 'Value', key: 'F1', act: explain },
  { title: 'Complete', key: 'Ctrl-Space', act: startCompletion },
  { title: 'Definition', key: 'F12', act: goToDefinition },
  { title: 'References', key: 'Shift-F12', act: listReferences },
  { title: 'Fix', key: 'Ctrl-.', act: listFixes },
];

function perform({ act }: Command, editor: EditorView): boolean {
  if (hasHelp.value) act(editor, offsetOfCursor(editor));
  return hasHelp.value;
}

/** Closes what floats over the text. */
export function closeTooltips(editor: EditorView): void {
  closeCompletion(editor);
  if (hasHoverTooltips(editor.state)) editor.dispatch({ effects: closeHoverTooltips });
}

function dismiss(editor: EditorView): boolean {
  const wasOpen = hasHoverTooltips(editor.state) || offer.value !== undefined;
  closeTooltips(editor);
  withdraw();
  return wasOpen;
}

export const help: Extension = [
  hover,
  completion,
  keymap.of([
    ...COMMANDS.map((command) => ({
      key: command.key,
      run: (editor: EditorView) => perform(command, editor),
    })),
    { key: 'Tab', run: acceptCompletion },
    { key: 'Escape', run: dismiss },
  ]),
  EditorView.domEventHandlers({
    click({ ctrlKey, metaKey, clientX: x, clientY: y }, editor) {
      const offset = editor.posAtCoords({ x, y });
      if ((ctrlKey || metaKey) && hasHelp.value && offset !== null) goToDefinition(editor, offset);
    },
  }),
];

export function HelpKeys(): VNode | null {
  if (!hasHelp.value) return null;
  const press = (command: Command): void => {
    if (!current.editor) return;
    current.editor.focus();
    perform(command, current.editor);
  };
  return (
    <p class="keys">
      {COMMANDS.map((command) => (
        <button key={command.key} type="button" class="quiet" onClick={() => press(command)}>
          {command.title} <kbd>{command.key.replace('-', '+')}</kbd>
        </button>
      ))}
    </p>
  );
}
