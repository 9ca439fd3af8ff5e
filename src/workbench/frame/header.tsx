import { effect } from '@preact/signals';
import type { VNode } from 'preact';
import { sourceLine } from '../editor/editor.js';
import { BASE, token, wantsToken } from '../server/connection.js';
import { opened } from '../state/documents.js';
import { id, listedId, mistyped, NO_PLATFORM, PROFILES, platform } from '../state/request.js';
import { main, shown } from '../state/results.js';
import { inventory, pillarFiles, platforms, saltenv, stateFiles } from '../state/site.js';
import { stored } from '../state/stored.js';
import { addressOf, go, tab, view } from '../state/view.js';
import { copied } from './dialogs.js';
import { Input, Select } from './fields.js';
import { Icon, isSeen, nameOf } from './parts.js';

/** Empty: as the system has it. */
const theme = stored(localStorage, 'theme', '');

effect(() => {
  document.documentElement.style.colorScheme = theme.value;
});

function switchTheme(): void {
  const [system, other] = matchMedia('(prefers-color-scheme: dark)').matches
    ? ['dark', 'light']
    : ['light', 'dark'];
  theme.value = (theme.value || system) === system ? other : '';
}

function showLink(): void {
  const minion = listedId.value ? { minion: listedId.value } : { platform: platform.value };
  const line = sourceLine.value > 1 ? String(sourceLine.value) : undefined;
  // On a narrow screen, a link that names a tab opens the result in place of the source.
  const namesTab = isSeen('.result') && (tab.value !== 'text' || !isSeen('.source'));
  const address = addressOf({ file: opened.value, line, tab: namesTab ? tab.value : undefined, ...minion });
  copied.value = {
    title: 'A link to this view',
    note: 'It names the file, the line, the minion and the tab. It holds no edit, pillar or token.',
    text: new URL(address, BASE).href,
  };
}

function showCurl(): void {
  const text = shown.value.curl() ?? main.value.curl();
  const typo = mistyped.value;
  const lack = typo
    ? `${nameOf(typo.document)} cannot be read: ${typo.detail}`
    : 'This view asks the server nothing.';
  const note = `It holds your edits, and any pillar that you typed.${token.value && ' Set SALTERN_TOKEN before you run it.'}`;
  copied.value = text
    ? { title: 'This request as curl', note, text }
    : { title: 'There is no request to copy', note: lack };
}

export function Header(): VNode {
  const saltenvs = stateFiles.value.reply?.saltenvs ?? [];
  // As in Salt, a highstate that names no saltenv reads them all. The files are then those of `base`.
  const hasAll = saltenvs.length > 1 && saltenvs.includes('base');
  const pillarenvs = pillarFiles.value.reply?.saltenvs ?? [];
  return (
    <header>
      <h1>
        <img src="workbench/icon.svg" alt="" /> saltern
      </h1>
      <div class="choices">
        <Choice
          label="Saltenv"
          none={hasAll ? 'all' : undefined}
          value={view.saltenv.value ?? (hasAll ? '' : saltenv.value)}
          among={saltenvs}
          onChange={(name) => go({ saltenv: name })}
        />
        {(pillarenvs.length > 1 || view.pillarenv.value) && (
          <Choice
            label="Pillarenv"
            none="all"
            value={view.pillarenv.value ?? ''}
            among={pillarenvs}
            onChange={(name) => go({ pillarenv: name })}
          />
        )}
        <Minion />
        <Choice
          label="Release"
          none="default"
          value={view.profile.value ?? ''}
          among={PROFILES}
          onChange={(name) => go({ profile: name })}
        />
      </div>
      <div class="actions">
        <button type="button" class="quiet" aria-label="Copy a link" onClick={showLink}>
          <Icon name="link" /> <span class="roomy">Link</span>
        </button>
        <button type="button" class="quiet" aria-label="Copy as curl" onClick={showCurl}>
          <Icon name="terminal" /> <span class="roomy">curl</span>
        </button>
        {(token.value || stateFiles.value.problem?.code === 'unauthorized') && (
          <button
            type="button"
            class="quiet"
            aria-label="Change the token"
            onClick={() => {
              wantsToken.value = true;
            }}
          >
            <Icon name="key" /> <span class="roomy">Token</span>
          </button>
        )}
        <a class="quiet" href="docs/">
          API
        </a>
        <button
          type="button"
          class="quiet"
          aria-label="Switch between light and dark"
          title="Light or dark"
          onClick={switchTheme}
        >
          <Icon name="theme" />
        </button>
      </div>
    </header>
  );
}

interface ChoiceProps {
  readonly label: string;
  /** What the empty value is called, if it may be chosen. */
  readonly none?: string;
  readonly value: string;
  readonly among: readonly string[];
  onChange(value: string): void;
}

function Choice({ label, none, value, among, onChange }: ChoiceProps): VNode {
  return (
    <label class="field">
      {label}
      <Select value={value} onChange={({ currentTarget }) => onChange(currentTarget.value)}>
        {[...new Set([...(none ? [''] : []), ...among, value])].map((name) => (
          <option key={name} value={name}>
            {name || none}
          </option>
        ))}
      </Select>
    </label>
  );
}

function Minion(): VNode {
  const listed = new Set([
    ...(inventory.value.reply ?? []).map((minion) => minion.id),
    ...(listedId.value ? [listedId.value] : []),
  ]);
  const onChange = (choice: string): void => {
    const name = choice.slice(choice.indexOf(' ') + 1);
    go(
      choice.startsWith('minion')
        ? { minion: name, platform: undefined }
        : { minion: undefined, platform: name },
    );
  };
  return (
    <div class="joined">
      <label class="field">
        Minion
        <Select
          value={listedId.value ? `minion ${listedId.value}` : `platform ${platform.value}`}
          onChange={({ currentTarget }) => onChange(currentTarget.value)}
        >
          {listed.size > 0 && (
            <optgroup label="Inventory">
              {[...listed].map((name) => (
                <option key={name} value={`minion ${name}`}>
                  {name}
                </option>
              ))}
            </optgroup>
          )}
          <optgroup label="Platforms">
            {[...new Set([...(platforms.value.reply ?? []), platform.value, NO_PLATFORM])].map((name) => (
              <option key={name} value={`platform ${name}`}>
                {name === NO_PLATFORM ? 'only my grains' : name}
              </option>
            ))}
          </optgroup>
        </Select>
      </label>
      {!listedId.value && (
        <label class="field">
          id
          <Input
            value={view.id.value ?? ''}
            placeholder={id.value}
            size={12}
            // With the platform named, an inventory that arrives later does not take this field away.
            onInput={({ currentTarget }) => go({ platform: platform.value, id: currentTarget.value.trim() })}
          />
        </label>
      )}
    </div>
  );
}
