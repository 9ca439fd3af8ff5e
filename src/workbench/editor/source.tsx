import type { VNode } from 'preact';
import { Select } from '../frame/fields.js';
import { Empty, Icon, Note, PathName } from '../frame/parts.js';
import { toYaml } from '../server/yaml.js';
import {
  CONTEXT,
  choose,
  editOf,
  GRAINS,
  isSetting,
  keyOf,
  mounted,
  opened,
  PILLAR,
  SCRATCHES,
  setEdit,
} from '../state/documents.js';
import { notices } from '../state/problems.js';
import { listedId, replacesPillar, slotOf } from '../state/request.js';
import { listedGrains } from '../state/results.js';
import { isKnown, lacksPillarScope } from '../state/site.js';
import { Editor } from './editor.js';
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

/** The editor has one kind of line end. */
const withLf = (text: string): string => text.replace(/\r\n?/g, '\n');

export function Source(): VNode {
  const document = opened.value;
  const slot = slotOf(document);
  const [edit, original] = [editOf(slot), originalOf(document)];
  const text = isKnown.value ? (edit?.text ?? original) : undefined;
  const { problem } = mounted.value;

  const onEdit = (typed: string): void => {
    const base = edit ? edit.base : (original ?? null);
    const isUndone = original !== undefined && typed === withLf(original);
    setEdit(
      slot,
      isUndone ? undefined : { text: base?.includes('\r\n') ? typed.replaceAll('\n', '\r\n') : typed, base },
    );
  };

  return (
    <section class="pane source" aria-label="Editor">
      <div class="bar">
        <PathName document={document} />
        {edit && <span class="chip edited">{edit.base === null ? 'new' : 'edited'}</span>}
        <span class="spring" />
        <Options document={document} />
        {edit && (
          <button type="button" class="quiet" onClick={() => setEdit(slot, undefined)}>
            <Icon name="undo" /> {edit.base === null ? 'Discard' : 'Revert'}
          </button>
        )}
      </div>
      {edit && original !== undefined && edit.base !== original && (
        <Note>This has changed on the server since you began to edit it. Revert to see the new text.</Note>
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
      <Problems />
    </section>
  );
}

function Options({ document }: { document: string }): VNode | null {
  if (document === PILLAR) {
    return (
      <Select
        aria-label="How this pillar is used"
        disabled={lacksPillarScope.value}
        value={replacesPillar.value || lacksPillarScope.value ? 'whole' : 'merged'}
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
