import { standardKeymap } from '@codemirror/commands';
import { EditorState } from '@codemirror/state';
import { EditorView, highlightTrailingWhitespace, keymap } from '@codemirror/view';
import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Place } from '../../client/index.js';
import { sourceLine } from '../editor/editor.js';
import { basics, changeBetween, cursorLine, markLines } from '../editor/setup.js';
import { Empty } from '../frame/parts.js';
import { kind, opened, reveal } from '../state/documents.js';
import { rendering } from '../state/results.js';
import { documentAt } from '../state/view.js';
import { Failed, Outcome } from './outcome.js';

export function TextPane(): VNode {
  if (kind.value === 'pillar')
    return (
      <Empty title="A pillar file has no text of its own">Data shows the pillar that it is part of.</Empty>
    );
  return (
    <Outcome of={rendering.result.value}>
      {({ text, lines = [], fault }) => (
        <>
          {fault && <Failed failure={{ ...fault, excerpt: undefined }} />}
          {text?.trim() ? (
            <>
              <Rendered text={text} lines={lines} isYaml={kind.value !== 'template'} />
              {lines.length > 0 && (
                <p class="caption foot">Click a line, or press Enter on it, to see what wrote it.</p>
              )}
            </>
          ) : text === undefined ? (
            <Empty title="No template engine runs on this file">
              Salt loads it as it is, and Data shows the result.
            </Empty>
          ) : (
            <Empty title="No text">This file writes nothing for this minion.</Empty>
          )}
        </>
      )}
    </Outcome>
  );
}

function Rendered({
  text,
  lines,
  isYaml,
}: {
  text: string;
  lines: readonly Place[];
  isYaml: boolean;
}): VNode {
  const holder = useRef<HTMLDivElement>(null);
  const made = useRef<EditorView>(null);
  const places = useRef(lines);
  places.current = lines;

  useLayoutEffect(() => {
    const follow = (viewer: EditorView): boolean => {
      // A drag selects text to copy.
      if (viewer.state.selection.main.empty) reveal(places.current[cursorLine(viewer) - 1] ?? {});
      return true;
    };
    const extensions = [
      basics('Rendered text', isYaml ? 'yaml' : 'text'),
      EditorState.readOnly.of(true),
      // The server counts lines by this alone, and a stray CR is worth seeing.
      EditorState.lineSeparator.of('\n'),
      highlightTrailingWhitespace(),
      keymap.of([{ key: 'Enter', run: follow }, ...standardKeymap]),
      EditorView.domEventHandlers({ click: (_event, viewer) => follow(viewer) }),
    ];
    made.current = new EditorView({ parent: holder.current as HTMLElement, extensions });
    return () => made.current?.destroy();
  }, [isYaml]);

  useLayoutEffect(() => {
    const viewer = made.current as EditorView;
    viewer.dispatch({ changes: changeBetween(viewer.state.doc.toString(), text) });
  }, [text, isYaml]);

  const [document, cursor] = [opened.value, sourceLine.value];
  useLayoutEffect(() => {
    const viewer = made.current as EditorView;
    const written = lines
      .flatMap((place, index) => (place.line === cursor && documentAt(place) === document ? index + 1 : []))
      .filter((line) => viewer.state.doc.line(line).length > 0);
    viewer.dispatch({ effects: markLines.of(written) });
    if (written.length > 0 && !viewer.hasFocus)
      viewer.dispatch({
        effects: EditorView.scrollIntoView(viewer.state.doc.line(written[0]).from, { yMargin: 60 }),
      });
  }, [lines, document, cursor, isYaml]);

  return <div class="code" ref={holder} />;
}
