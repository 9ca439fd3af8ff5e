import { effect } from '@preact/signals';
import type { VNode } from 'preact';
import { Source } from '../editor/source.js';
import { Results } from '../panes/results.js';
import { isGone, probe, wantsToken } from '../server/connection.js';
import { opened } from '../state/documents.js';
import { editsIn, passingCount } from '../state/edits.js';
import { replacesPillar } from '../state/request.js';
import { lacksPillarScope, stateFiles } from '../state/site.js';
import { stored, unsaved } from '../state/stored.js';
import { column, go, isWide, TABS } from '../state/view.js';
import { Dialogs } from './dialogs.js';
import { Header } from './header.js';
import { Action, counted, Icon, nameOf } from './parts.js';
import { PatchDialog, wantsPatch } from './patch.js';
import { Sidebar } from './sidebar.js';

const COLUMNS = { files: 'Files', source: 'Source', result: 'Result' } as const;

/** The editor's share of the room that it has with the result, in percent. */
const split = stored(localStorage, 'split', 50);

effect(() => {
  document.title = `${nameOf(opened.value)} · saltern`;
});

addEventListener('keydown', (event) => {
  const digit = /^Digit([1-7])$/.exec(event.code)?.[1];
  if ((event.ctrlKey || event.metaKey) && event.key === 'p') {
    column.value = 'files';
    isWide.value = false;
    requestAnimationFrame(() => document.querySelector<HTMLInputElement>('.find')?.select());
  } else if (event.altKey && event.shiftKey && digit) go({ tab: TABS[Number(digit) - 1] });
  else return;
  event.preventDefault();
});

export function App(): VNode {
  return (
    <>
      <Header />
      <Banners />
      <main data-column={column.value} class={isWide.value ? 'wide' : ''}>
        <Sidebar />
        <div class="panes" style={{ '--split': `${split.value}%` }}>
          <Source />
          <Splitter />
          <Results />
        </div>
      </main>
      <nav class="columns" aria-label="Columns">
        {(Object.keys(COLUMNS) as (keyof typeof COLUMNS)[]).map((name) => (
          <button
            key={name}
            type="button"
            aria-pressed={column.value === name}
            onClick={() => {
              column.value = name;
            }}
          >
            {COLUMNS[name]}
          </button>
        ))}
      </nav>
      <Footer />
      {wantsPatch.value && <PatchDialog />}
      <Dialogs />
    </>
  );
}

function Banners(): VNode {
  const { problem } = stateFiles.value;
  return (
    <div role="alert">
      {isGone.value && (
        <p class="banner bad">
          <strong>The server does not answer.</strong> The results are out of date. Your edits are kept, and
          the page goes on when it is back. <Action onClick={probe}>Try now</Action>
        </p>
      )}
      {problem?.code === 'unauthorized' && (
        <p class="banner bad">
          <strong>This server shows nothing without a token.</strong>{' '}
          <Action
            onClick={() => {
              wantsToken.value = true;
            }}
          >
            Give a token
          </Action>
        </p>
      )}
      {replacesPillar.value && !lacksPillarScope.value && (
        <p class="banner">
          What you type under Pillar is the whole pillar. The pillar files, and your edits of them, are not
          used.{' '}
          <Action
            onClick={() => {
              replacesPillar.value = false;
            }}
          >
            Use them again
          </Action>
        </p>
      )}
      {problem && problem.code !== 'unauthorized' && (
        <p class="banner bad">The files cannot be listed: {problem.detail}</p>
      )}
      {unsaved.value.length > 0 && (
        <p class="banner bad">The browser has no room for your edits. A reload would lose the latest.</p>
      )}
      {lacksPillarScope.value && (
        <p class="banner">
          This token lacks the scope “pillar”, so the mounted pillar and the inventory are not used. Write a
          pillar of your own under Pillar.
        </p>
      )}
    </div>
  );
}

function Splitter(): VNode {
  const move = (percent: number): void => {
    split.value = Math.round(Math.min(Math.max(percent, 25), 75));
  };
  return (
    <hr
      class="splitter"
      tabIndex={0}
      aria-label="Width of the editor"
      aria-orientation="vertical"
      aria-valuenow={split.value}
      onKeyDown={({ key }) => move(split.value + ({ ArrowLeft: -5, ArrowRight: 5 }[key] ?? 0))}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={({ currentTarget, pointerId, clientX }) => {
        const { left, width } = (currentTarget.parentElement as HTMLElement).getBoundingClientRect();
        if (currentTarget.hasPointerCapture(pointerId)) move(((clientX - left) / width) * 100);
      }}
    />
  );
}

function Footer(): VNode {
  const edited = editsIn('states').length + editsIn('pillar').length;
  const passing = passingCount();
  const revision = stateFiles.value.reply?.revision;
  return (
    <footer>
      {edited > 0 && <span class="chip edited">{counted(edited, 'edited file')}</span>}
      {edited > 0 && (
        <Action
          onClick={() => {
            wantsPatch.value = true;
          }}
        >
          <Icon name="save" /> Save as a patch
        </Action>
      )}
      {passing > 0 ? (
        <span class="warning">{counted(passing, 'edit')} with possible secrets will end with this tab.</span>
      ) : (
        <span>Edits stay in this browser and never change the roots.</span>
      )}
      <span class="spring" />
      {revision && (
        <span class="roomy" title={revision}>
          revision <code>{revision.slice(0, 8)}</code>
        </span>
      )}
    </footer>
  );
}
