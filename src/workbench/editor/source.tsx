import type { VNode } from 'preact';
import { Select } from '../frame/fields.js';
import { Action, Empty, Icon, Note, PathName } from '../frame/parts.js';
import { HelpKeys } from '../help/keys.js';
import { OfferList } from '../help/offer.js';
import { toYaml } from '../server/yaml.js';
import { choose, isSetting, mounted, opened } from '../state/documents.js';
import {
  CONTEXT,
  editOf,
  GRAINS,
  isLasting,
  keyOf,
  mayHoldSecrets,
  PILLAR,
  SCRATCHES,
  setEdit,
  setLasting,
} from '../state/edits.js';
import { notices } from '../state/problems.js';
import { ignoresMountedPillar, listedId, replacesPillar, slotOf } from '../state/request.js';
import { listedGrains } from '../state/results.js';
import { droppedOf, restore, revert } from '../state/reverting.js';
import { isKnown, lacksPillarScope } from '../state/site.js';
import { Editor } from './editor.js';
import { withEndsOf, withLf } from './line-ends.js';
import { Problems } from './problems.js';
import type { Language } from './setup.js';

const HINTS: Record<string, string> = {
  [GRAINS]: "YAML, merged over the platform's grains. For example:\n\nroles: [web]\nos_family: RedHat",
  [PILLAR]: "The minion's pillar, as YAML. For example:\n\nchrony:\n  servers: [ntp.example.com]",
  [CONTEXT]:
    'More variables for the template, as YAML, like the context of file.managed. For example:\n\nport: 8080',
};

function languageOf(document: string): Language {
  if (isSetting(document)) return 'yaml';
  if (/\.(sls|ya?ml(\.j\w+)?)$/.test(document)) return 'jinja|yaml';
  return /\.(tftpl|gotmpl)$/.test(document) ? 'text' : 'jinja';
}

/** The document before any edit. Nothing while it is on its way, or if there is none. */
function originalOf(document: string): string | undefined {
  if (document === GRAINS && listedId.value) {
    const { reply } = listedGrains.result.value;
    return reply && `${toYaml(reply)}\n`;
  }
  if (document.startsWith('local:')) return SCRATCHES[document]?.text ?? '';
  return mounted.value.reply?.document === document && !mounted.value.problem
    ? mounted.value.reply.text
    : undefined;
}

export function Source(): VNode {
  const document = opened.value;
  const slot = slotOf(document);
  const [edit, original] = [editOf(slot), originalOf(document)];
  const text = isKnown.value ? (edit?.text ?? original) : undefined;
  const { problem } = mounted.value;

  const onEdit = (typed: string): void => {
    // Once the server has an edit's text, as after its patch was applied, further edits start from there.
    const base = edit && edit.text !== original ? edit.base : (original ?? null);
    const isUndone = original !== undefined && typed === withLf(original);
    setEdit(slot, isUndone ? undefined : { text: withEndsOf(base ?? '', typed), base });
  };

  return (
    <section class="pane source" aria-label="Editor">
      <div class="bar">
        <PathName document={document} />
        {edit && (
          <span class="chip edited">
            {edit.text === original ? 'saved' : edit.base === null ? 'new' : 'edited'}
          </span>
        )}
        <span class="spring" />
        <Options document={document} />
        {edit && (
          <button type="button" class="quiet" onClick={() => revert(slot)}>
            <Icon name="undo" /> {edit.base === null ? 'Discard' : 'Revert'}
          </button>
        )}
      </div>
      {edit && original !== undefined && edit.base !== original && edit.text !== original && (
        <Note>This has changed on the server since you began to edit it. Revert to see the new text.</Note>
      )}
      {!edit?.text && droppedOf(slot) && (
        <Note>
          Your edit of this was dropped. <Action onClick={() => restore(slot)}>Bring it back</Action>
        </Note>
      )}
      {document === GRAINS && listedId.value && edit && (
        <Note>With edited grains, nothing else that the inventory says of this minion is used.</Note>
      )}
      {text === undefined ? (
        <Empty title={problem && 'This file cannot be shown'}>{problem?.detail}</Empty>
      ) : (
        <Editor
          name={keyOf(slot)}
          text={withLf(text)}
          language={languageOf(document)}
          hint={HINTS[document]}
          notices={notices.value.filter((notice) => notice.document === document)}
          onEdit={onEdit}
        />
      )}
      {text !== undefined && <HelpKeys />}
      <OfferList />
      {edit && mayHoldSecrets(slot) && <Keeping slot={slot} />}
      <Problems />
    </section>
  );
}

/** Says how long an edit that may hold secrets is kept, and lets the user choose. */
function Keeping({ slot }: { slot: string }): VNode {
  return isLasting(slot) ? (
    <Note>
      This edit is kept on this computer, unencrypted.{' '}
      <Action onClick={() => setLasting(slot, false)}>Keep it only in this tab</Action>
    </Note>
  ) : (
    <Note>
      This may hold secrets, so the edit ends with this tab.{' '}
      <Action onClick={() => setLasting(slot, true)}>Keep it on this computer</Action>
    </Note>
  );
}

function Options({ document }: { document: string }): VNode | null {
  if (document === PILLAR) {
    return (
      <Select
        aria-label="How this pillar is used"
        disabled={lacksPillarScope.value}
        value={ignoresMountedPillar.value ? 'whole' : 'merged'}
        onChange={({ currentTarget }) => {
          replacesPillar.value = currentTarget.value === 'whole';
        }}
      >
        <option value="merged">Merged over the mounted pillar</option>
        <option value="whole">The whole pillar</option>
      </Select>
    );
  }
  if (!(document in SCRATCHES)) return null;
  return (
    <Select
      aria-label="Language"
      value={document}
      onChange={({ currentTarget }) => choose(currentTarget.value)}
    >
      {Object.entries(SCRATCHES).map(([name, { title }]) => (
        <option key={name} value={name}>
          {title}
        </option>
      ))}
    </Select>
  );
}
