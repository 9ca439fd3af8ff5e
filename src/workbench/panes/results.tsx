import type { VNode } from 'preact';
import { Input } from '../frame/fields.js';
import { Action, Empty, Icon, moveFocus, nameOf, PathName } from '../frame/parts.js';
import { GraphPane } from '../graph/pane.js';
import { isGone } from '../server/connection.js';
import { choose, isPinned, isSetting, kind, opened, role, target } from '../state/documents.js';
import { shown } from '../state/results.js';
import { slsNames } from '../state/roles.js';
import { go, isWide, TABS, type Tab, tab, view } from '../state/view.js';
import { Borrowed } from './borrowed.js';
import { ChangesPane } from './changes.js';
import { DataPane, MinionPane } from './data.js';
import { ProjectPane } from './project.js';
import { TextPane } from './text.js';
import { VariablesPane } from './variables.js';

const PANES: Record<Tab, [title: string, pane: () => VNode]> = {
  text: ['Text', TextPane],
  data: ['Data', DataPane],
  variables: ['Variables', VariablesPane],
  minion: ['Minion', MinionPane],
  changes: ['Changes', ChangesPane],
  graph: ['Graph', GraphPane],
  project: ['Project', ProjectPane],
};

const ABOUT_THE_FILE: readonly Tab[] = ['text', 'data', 'variables'];

export function Results(): VNode {
  const [title, Pane] = PANES[tab.value];
  const { isBusy } = shown.value.result.value;
  return (
    <section class={`pane result ${isGone.value ? 'gone' : ''}`} aria-label="Result">
      <div class="bar tabs">
        <div
          role="tablist"
          aria-label="Results"
          onKeyDown={(event) => moveFocus(event, '[role=tab]', ['ArrowLeft', 'ArrowRight'])?.click()}
        >
          {TABS.map((name) => (
            <button
              key={name}
              type="button"
              role="tab"
              aria-selected={name === tab.value}
              tabIndex={name === tab.value ? 0 : -1}
              onClick={() => go({ tab: name })}
            >
              {PANES[name][0]}
            </button>
          ))}
        </div>
        <span class="spring" />
        <Toggle state={isPinned} icon="pin" label="Keep this result while you open other files" />
        <Toggle state={isWide} icon="wide" label="Give the result the whole width" />
      </div>
      <Target />
      <Borrowed />
      <div class="panel" role="tabpanel" aria-label={title} aria-busy={isBusy}>
        {kind.value === 'plain' && ABOUT_THE_FILE.includes(tab.value) ? <Plain /> : <Pane />}
      </div>
    </section>
  );
}

/** Stands for the result of a file that Salt would not render. */
function Plain(): VNode {
  const isSls = role.value.role !== 'data';
  return (
    <Empty title={isSls ? 'No SLS name leads to this file' : 'This file is not rendered'}>
      {isSls
        ? 'Salt reads each dot in a name as a slash, so it cannot reach a path with a dot in it.'
        : 'No state is seen to render it with Jinja, and no file to import it.'}{' '}
      You can still see it <Action onClick={() => go({ as: 'template', tab: 'text' })}>as a template</Action>{' '}
      or <Action onClick={() => go({ as: 'map', tab: 'data' })}>as a map</Action>.
    </Empty>
  );
}

function Toggle({
  state,
  icon,
  label,
}: {
  state: typeof isWide;
  icon: 'pin' | 'wide';
  label: string;
}): VNode {
  return (
    <button
      type="button"
      class={`quiet toggle-${icon}`}
      title={label}
      aria-label={label}
      aria-pressed={state.value}
      onClick={() => {
        state.value = !state.value;
      }}
    >
      <Icon name={icon} />
    </button>
  );
}

/** Says whose result this is, where that is not plain, and asks for the SLS that uses a map or a template. */
function Target(): VNode | null {
  if (tab.value === 'project') return null;
  const isOther = target.value !== opened.value;
  const takesSls = (kind.value === 'map' || kind.value === 'template') && !target.value.startsWith('local:');
  if (!isOther && !takesSls && !isPinned.value && !(isWide.value && tab.value !== 'graph')) return null;
  const follow = (): void => {
    isPinned.value = false;
    choose(opened.value);
  };
  return (
    <div class="bar tools">
      <span class="muted">Result of</span> <PathName document={target.value} />
      {takesSls && (
        <label class="field">
          as used by
          <Input
            list="sls-names"
            size={16}
            placeholder="no SLS"
            value={view.from.value ?? ''}
            onChange={({ currentTarget }) => go({ from: currentTarget.value.trim() })}
          />
          <datalist id="sls-names">
            {slsNames.value.map((name, index) => (
              <option key={index} value={name} />
            ))}
          </datalist>
        </label>
      )}
      <span class="spring" />
      {isOther && !isSetting(opened.value) && (
        <button type="button" class="link" onClick={follow}>
          Show {nameOf(opened.value).replace(/.*\//, '')}
        </button>
      )}
    </div>
  );
}
