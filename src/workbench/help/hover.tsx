import { activateHover, type EditorView, hoverTooltip, type Tooltip } from '@codemirror/view';
import { Fragment, render, type VNode } from 'preact';
import type { Hover, Setter } from '../../client/index.js';
import { rangeOf } from '../editor/positions.js';
import { Link } from '../frame/parts.js';
import { hasHelp } from '../state/help.js';
import { who } from '../state/request.js';
import { ask, type Send } from './asking.js';
import { askAloud } from './offer.js';

const send: Send<{ data?: Hover }> = (client, request, options) => client.projectHover(request, options);

/** The answer to a key, which is there before the tooltip is asked for. */
let fetched: Hover | undefined;

function tooltipOf({ state }: EditorView, hover: Hover): Tooltip {
  const { from, to } = rangeOf(state.doc, hover);
  return {
    pos: from,
    end: to,
    create() {
      const dom = document.createElement('div');
      render(<Explanation hover={hover} />, dom);
      return { dom, destroy: () => render(null, dom) };
    },
  };
}

export const hover = hoverTooltip(
  (editor, offset, side) => {
    if (fetched) return tooltipOf(editor, fetched);
    if (!hasHelp.value) return null;
    const answer = ask(editor, side < 0 ? offset - 1 : offset, send);
    return answer.then(({ reply }) => (reply?.data ? tooltipOf(editor, reply.data) : null));
  },
  { hideOnChange: true },
);

export function explain(editor: EditorView, offset: number): void {
  askAloud(editor, offset, send, ({ data }) => {
    if (!data) return { title: 'Nothing has a value here, or this minion does not get here.' };
    fetched = data;
    activateHover(editor, offset, 1, { tooltip: hover, until: () => false });
    fetched = undefined;
    return undefined;
  });
}

function Explanation({ hover }: { hover: Hover }): VNode {
  const { values, has_more, by_release, meaning, callable, notes } = hover;
  return (
    <div class="hover" role="tooltip">
      {values.map(({ text, set_by }, index) => (
        <div key={index}>
          <pre>{text}</pre>
          <Setters setters={set_by} />
        </div>
      ))}
      {values.length > 0 && (
        <p class="muted">
          for {who.value}
          {has_more ? ', among other values' : values.length > 1 && ', in turn'}
        </p>
      )}
      {notes.map((note) => (
        <p key={note} class="warning">
          {note}
        </p>
      ))}
      {by_release.map(({ releases, values }) => (
        <p key={releases[0]}>
          Salt {releases.join(', ')}: <code>{values.join(', ')}</code>
        </p>
      ))}
      {meaning && (
        <p>{meaning.split('`').map((part, at) => (at % 2 ? <code key={at}>{part}</code> : part))}</p>
      )}
      {callable?.signatures.map((parameters, index) => (
        <pre key={index}>
          <strong>{callable.name}</strong>({parameters.join(', ')})
        </pre>
      ))}
      {callable?.note && <p>{callable.note}</p>}
      {callable?.url && (
        <a href={callable.url} target="_blank" rel="noreferrer">
          In the manual of Salt {callable.release}
        </a>
      )}
    </div>
  );
}

function Setters({ setters }: { setters: readonly Setter[] }): VNode | null {
  if (setters.length === 0) return null;
  const first = setters[0].source === 'file' ? 'set at ' : 'from ';
  return (
    <p class="muted">
      {setters.map((setter, index) => (
        <Fragment key={index}>
          {[first, ', over '][index] ?? ', '}
          {setter.source === 'file' ? <Link place={setter} /> : `the ${setter.source}`}
        </Fragment>
      ))}
    </p>
  );
}
