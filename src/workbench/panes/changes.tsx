import type { VNode } from 'preact';
import type { Change, DiffReply, FileAccount, Outcome as Kind } from '../../client/index.js';
import { Scope } from '../editor/problems.js';
import { Input, Select } from '../frame/fields.js';
import { counted, Empty, Note } from '../frame/parts.js';
import { inline } from '../server/exact.js';
import { edits, id, minion } from '../state/request.js';
import { changes, hasInventory, showsPillar } from '../state/results.js';
import { go, view } from '../state/view.js';
import { Failed, Outcome, Remarks } from './outcome.js';

const OUTCOMES: Record<Kind, string> = {
  newly_fails: 'Fails with the edits',
  changes: 'Changes',
  fixed: 'Fixed by the edits',
  still_fails: 'Fails with or without the edits',
};
const SIGNS = { added: '+', removed: '-', changed: ' ' };
const MOST_NAMED = 12;

export function ChangesPane(): VNode {
  const fleet = view.fleet.value;
  const isDescribed = Boolean(minion.value.grains ?? minion.value.answers);
  return (
    <>
      <div class="bar tools">
        <Scope label="Changes to" />
        <label class="field">
          on
          <Select
            aria-label="Minions to compare"
            value={fleet ? '*' : ''}
            onChange={({ currentTarget }) => go({ fleet: currentTarget.value })}
          >
            <option value="">{id.value}</option>
            <option value="*">{hasInventory.value ? 'the fleet' : 'every platform'}</option>
          </Select>
        </label>
        {fleet && hasInventory.value && (
          <Input
            aria-label="Target"
            title="A compound target"
            size={10}
            value={fleet}
            onChange={({ currentTarget }) => go({ fleet: currentTarget.value || '*' })}
          />
        )}
        <span class="spring" />
        <label class="field">
          <input
            type="checkbox"
            checked={showsPillar.value}
            onChange={({ currentTarget }) => {
              showsPillar.value = currentTarget.checked;
            }}
          />
          Show pillar values
        </label>
      </div>
      {fleet && hasInventory.value && isDescribed && (
        <Note>
          The fleet is as the inventory has it, without the grains and answers that you gave for {id.value}.
        </Note>
      )}
      {edits.value.files || edits.value.pillar_files ? (
        <Outcome of={changes.result.value}>{(reply) => <Report reply={reply} />}</Outcome>
      ) : (
        <Empty title="No file is edited">
          Edit a file to see which states and managed files would change. The grains and pillar that you type
          hold for both sides.
        </Empty>
      )}
    </>
  );
}

function Report({ reply: { data, files, summary, warnings, coverage } }: { reply: DiffReply }): VNode {
  const unseen = warnings.filter(({ code }) => code === 'unanswered' || code === 'unknown_branch').length;
  const silent = coverage.did_not_return ?? [];
  const isWhole = files.not_compared.length + coverage.not_compared.length + silent.length + unseen === 0;
  return (
    <div class="scroll">
      <Accounts title="Not compared" files={files.not_compared} isWarning />
      {silent.length > 0 && (
        <Note>
          Not compared, since the inventory says that they did not return:{' '}
          {silent.slice(0, MOST_NAMED).join(', ')}
        </Note>
      )}
      {unseen > 0 && (
        <Note>
          Calls without an answer hide part of the result in {counted(unseen, 'place')}, so more may change.
        </Note>
      )}
      {coverage.not_compared.length > 0 && (
        <Note>
          No state was compared on {counted(coverage.not_compared.length, 'minion')}:{' '}
          {coverage.not_compared.slice(0, MOST_NAMED).join(', ')}
        </Note>
      )}
      {data.length === 0 && (
        <Empty title={isWhole ? 'Nothing changes' : 'Nothing changes in what was compared'}>
          {counted(coverage.states, 'state')} compared on {counted(summary.minions, 'minion')}, with their
          files.
        </Empty>
      )}
      {data.map(({ minions, outcome, changes: list, error }) => (
        <section key={minions[0]}>
          <h3 class="section">
            <span class={outcome.endsWith('fails') ? 'error' : ''}>{OUTCOMES[outcome]}</span>
            {minions.slice(0, MOST_NAMED).map((name) => (
              <code key={name} class="chip">
                {name}
              </code>
            ))}
            {minions.length > MOST_NAMED && (
              <span class="muted" title={minions.join(' ')}>
                and {minions.length - MOST_NAMED} more
              </span>
            )}
          </h3>
          {error && <Failed failure={error} />}
          {list.map((change, index) => (
            <StateChange key={index} change={change.by_key ?? change} />
          ))}
        </section>
      ))}
      {data.length > 0 && summary.unchanged > 0 && (
        <p class="caption">Nothing changes on {counted(summary.unchanged, 'other minion')}.</p>
      )}
      <Accounts title="Shown as a change" files={files.shown} />
      <Accounts title="Reaches no compared minion" files={files.unreached} />
      <Remarks title="Warnings" remarks={warnings.filter(({ code }) => code !== 'unseen_change')} />
    </div>
  );
}

interface AccountsProps {
  readonly title: string;
  readonly files: readonly FileAccount[];
  readonly isWarning?: boolean;
}

function Accounts({ title, files, isWarning }: AccountsProps): VNode | null {
  if (files.length === 0) return null;
  return (
    <section aria-label={title}>
      <h3 class="section">
        <span class={isWarning ? 'error' : ''}>{title}</span>{' '}
        <span class="muted">{counted(files.length, 'file')}</span>
      </h3>
      {files.map(({ root, file, reason }) => (
        <p key={`${root} ${file}`} class="caption">
          <code>{file}</code>
          {root === 'states' ? '' : ` (${root})`}
          {reason && `: ${reason}`}
        </p>
      ))}
    </section>
  );
}

function StateChange({ change }: { change: Change }): VNode {
  // The arguments leave `name` out, unless that is what changed.
  const isNameTold = change.name === change.id || change.arguments?.some(({ name }) => name === 'name');
  const named = isNameTold ? [] : [`${SIGNS[change.kind]}name: ${inline(change.name)}`];
  const lines = (change.arguments ?? []).flatMap(({ name, from, to }) => [
    ...(from === undefined ? [] : [`-${name}: ${inline(from)}`]),
    ...(to === undefined ? [] : [`+${name}: ${inline(to)}`]),
  ]);
  return (
    <div class="card">
      <div class="head">
        <span class={`chip ${change.kind}`}>{change.kind}</span> <strong>{change.id}</strong>
        <span class="muted spring">{change.state}</span> <span class="muted">{change.sls}</span>
      </div>
      <Lines lines={[...named, ...lines]} />
      {change.files?.map(({ name, diff = '', error, note }) => (
        <div key={name}>
          <p class="caption file-name">{name}</p>
          {error && <Failed failure={error} />}
          {note && <p class="muted">{note}</p>}
          <Lines
            lines={diff
              .replace(/^--- .*\n\+\+\+ .*\n/, '')
              .split('\n')
              .filter(Boolean)}
          />
        </div>
      ))}
    </div>
  );
}

function Lines({ lines }: { lines: readonly string[] }): VNode {
  const styles: Record<string, string> = { '+': 'added', '-': 'removed', '@': 'hunk' };
  return (
    <div class="diff">
      {lines.map((line, index) => (
        <div key={index} class={styles[line[0]]}>
          {line[0] === '@' ? (
            line
          ) : (
            <>
              <span class="sign">{line[0]}</span>
              {line.slice(1)}
            </>
          )}
        </div>
      ))}
    </div>
  );
}
