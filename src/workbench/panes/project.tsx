/** The findings of the whole project, for all its minions. */
import type { VNode } from 'preact';
import type { FleetFinding, ProjectCheckReply } from '../../client/index.js';
import { counted, Empty, Icon, nameOf, Tally } from '../frame/parts.js';
import { choose } from '../state/documents.js';
import { editedFiles } from '../state/edits.js';
import { byKey } from '../state/problems.js';
import { project } from '../state/results.js';
import { enterEnvironmentOf } from '../state/site.js';
import { documentAt } from '../state/view.js';
import { Outcome, Remarks } from './outcome.js';

const MOST_SHOWN = 500;
const MOST_NAMED = 3;

export function ProjectPane(): VNode {
  const result = project.result.value;
  if (result.isBusy && !result.reply && !result.problem)
    return <Empty>Checking every file, for all minions…</Empty>;
  return <Outcome of={result}>{(reply) => <Report reply={reply} />}</Outcome>;
}

function Report({ reply }: { reply: ProjectCheckReply }): VNode {
  const { data, causes, warnings, summary, coverage, notes } = reply;
  const explained = new Set(causes.flatMap(({ findings }) => findings));
  const others = data.filter((_, index) => !explained.has(index));
  const isEdited = Boolean(editedFiles('states') ?? editedFiles('pillar'));
  const { ran, read, not_seen: notSeen } = coverage.lines;
  const unseen = [...coverage.skipped, ...coverage.in_part, ...coverage.read].filter(({ reason }) => reason);
  return (
    <>
      <div class="bar tools">
        <Tally errors={summary.errors} warnings={summary.warnings} />
        <span class="muted">
          in {counted(coverage.states, 'state')} on {counted(summary.minions, 'minion')}
          {isEdited && ', with your edited files'}
        </span>
      </div>
      <div class="scroll">
        {causes.map(({ kind, subject, detail, remedy, findings }) => (
          <details key={`${kind} ${subject}`} class="card">
            <summary>
              <Icon name="chevron" />
              <span class="detail">
                <strong class={data[findings[0]].severity}>{detail}</strong>
                <br />
                {remedy}
              </span>
            </summary>
            <Findings findings={findings.map((index) => data[index])} />
          </details>
        ))}
        <Findings findings={others} />
        <p class="caption">
          {counted(ran, 'line')} ran for a minion, {read} more checked with none, and {notSeen} not seen.
        </p>
        {notes.map((note) => (
          <p key={note} class="caption">
            {note}
          </p>
        ))}
        <Remarks
          title="Not seen in full"
          remarks={[
            ...unseen.map(({ file, root, reason = '' }) => ({ file, root, detail: reason })),
            ...warnings,
          ]}
        />
      </div>
    </>
  );
}

function open(finding: FleetFinding): void {
  enterEnvironmentOf(finding);
  choose(documentAt(finding), finding.line);
}

/** Errors first, so that a long list is never cut short before them. */
function Findings({ findings }: { findings: readonly FleetFinding[] }): VNode {
  const sorted = findings.toSorted((a, b) => a.severity.localeCompare(b.severity));
  return (
    <ul class="notices findings">
      {sorted.slice(0, MOST_SHOWN).map((finding, index) => (
        <li key={index} class={finding.severity}>
          <Icon name={finding.severity} />
          <div class="detail">
            {finding.file && (
              <button type="button" class="link" onClick={() => open(finding)}>
                {nameOf(documentAt(finding))}
                {finding.line && `:${finding.line}`}
                {finding.saltenv && ` (${finding.saltenv})`}
              </button>
            )}
            <p>
              {byKey(finding)} <span class="muted code-name">{finding.code}</span>
            </p>
            <p class="muted">{whoHas(finding)}</p>
          </div>
        </li>
      ))}
      {sorted.length > MOST_SHOWN && <li class="muted">and {sorted.length - MOST_SHOWN} more</li>}
    </ul>
  );
}

function whoHas({ minions }: FleetFinding): string {
  if (minions.length === 0) return 'found with no minion';
  const rest = minions.length > MOST_NAMED ? ` and ${minions.length - MOST_NAMED} more` : '';
  return `on ${minions.slice(0, MOST_NAMED).join(', ')}${rest}`;
}
