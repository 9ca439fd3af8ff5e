import { defaultKeymap, history, historyKeymap, indentWithTab } from '@codemirror/commands';
import { bracketMatching } from '@codemirror/language';
import { lintGutter, lintKeymap, setDiagnostics } from '@codemirror/lint';
import { Annotation, EditorState } from '@codemirror/state';
import {
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  keymap,
  placeholder,
} from '@codemirror/view';
import { signal } from '@preact/signals';
import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { grounds } from '../help/asking.js';
import { freshFixes, showFixes } from '../help/fixes.js';
import { closeTooltips, help } from '../help/keys.js';
import { current } from '../help/offer.js';
import type { Notice } from '../state/problems.js';
import { caret, jumps, view } from '../state/view.js';
import { diagnosticsOf } from './diagnostics.js';
import { offsetAt } from './positions.js';
import { basics, changeBetween, cursorLine, type Language, markLines } from './setup.js';

/** The line of the editor's cursor. */
export const sourceLine = signal(1);

interface Props {
  /** Names the text, whose cursor and undo history are kept while another is open. */
  readonly name: string;
  readonly text: string;
  readonly language: Language;
  readonly hint?: string;
  readonly notices: readonly Notice[];
  onEdit(text: string): void;
}

const fromOutside = Annotation.define<boolean>();
const parked = new Map<string, EditorState>();
/** A parked state outlives the component that made it, so its listener finds the current one here. */
let report: Props['onEdit'] = () => {};

function stateOf({ text, language, hint }: Props): EditorState {
  return EditorState.create({
    doc: text,
    extensions: [
      lintGutter(),
      basics('Source', language),
      history(),
      bracketMatching(),
      highlightActiveLine(),
      highlightActiveLineGutter(),
      hint ? placeholder(hint) : [],
      help,
      keymap.of([...defaultKeymap, ...historyKeymap, ...lintKeymap, indentWithTab]),
      EditorView.updateListener.of(({ view: editor, docChanged, transactions }) => {
        sourceLine.value = cursorLine(editor);
        if (docChanged && !transactions[0].annotation(fromOutside)) report(editor.state.doc.toString());
      }),
    ],
  });
}

export function Editor(props: Props): VNode {
  const { name, text, notices } = props;
  const holder = useRef<HTMLDivElement>(null);
  const made = useRef<EditorView>(null);
  const isTyped = useRef(false);
  report = (typed) => {
    isTyped.current = true;
    props.onEdit(typed);
  };

  useLayoutEffect(() => {
    const editor = new EditorView({
      parent: holder.current as HTMLElement,
      state: parked.get(name) ?? stateOf(props),
    });
    made.current = current.editor = editor;
    sourceLine.value = cursorLine(editor);
    editor.dispatch({
      effects: EditorView.scrollIntoView(editor.state.selection.main.head, { y: 'center' }),
    });
    return () => {
      closeTooltips(editor);
      parked.set(name, editor.state);
      editor.destroy();
    };
  }, [name]);

  useLayoutEffect(() => {
    const editor = made.current as EditorView;
    const old = editor.state.doc.toString();
    if (old !== text)
      editor.dispatch({ changes: changeBetween(old, text), annotations: fromOutside.of(true) });
  }, [name, text]);

  // Not on each keystroke: CodeMirror moves the marks along with the text until new notices come.
  useLayoutEffect(() => {
    const editor = made.current as EditorView;
    editor.dispatch(setDiagnostics(editor.state, diagnosticsOf(notices, editor.state.doc)));
  }, [name, JSON.stringify(notices)]);

  useLayoutEffect(
    () => showFixes(made.current as EditorView, freshFixes.value ?? []),
    [name, JSON.stringify(notices), freshFixes.value],
  );

  // Typing renews the tooltips by itself. A change from elsewhere, such as of the minion, does not.
  useLayoutEffect(() => {
    if (!isTyped.current) closeTooltips(made.current as EditorView);
    isTyped.current = false;
  }, [grounds.value]);

  const wanted = Math.floor(Number(view.line.value));
  useLayoutEffect(() => {
    const editor = made.current as EditorView;
    if (!(wanted >= 1)) return void editor.dispatch({ effects: markLines.of([]) });
    const { from, number, text } = editor.state.doc.line(Math.min(wanted, editor.state.doc.lines));
    const { column } = caret;
    caret.column = undefined;
    const anchor = column
      ? offsetAt(editor.state.doc, number, column)
      : from + Math.max(text.search(/\S/), 0);
    editor.dispatch({
      selection: { anchor },
      effects: [markLines.of([number]), EditorView.scrollIntoView(from, { y: 'center' })],
    });
    if (column) editor.focus();
  }, [name, wanted, jumps.value]);

  return <div class="code" ref={holder} />;
}
