import type { VNode } from 'preact';
import type { Coverage, Place } from '../../client/index.js';
import { Select } from '../frame/fields.js';
import { counted, Icon, Link, nameOf, Tally } from '../frame/parts.js';
import { fixes } from '../help/fixes.js';
import { kind, opened, peek, target } from '../state/documents.js';
import { type Notice, notices, unanswered } from '../state/problems.js';
import { ownSls, scope, tried, who } from '../state/request.js';
import { findings, main } from '../state/results.js';
import { areRolesKnown } from '../state/roles.js';
import { isKnown } from '../state/site.js';
import { documentAt, go } from '../state/view.js';
import { Answered, Ask } from './answers.js';

const MOST_SHOWN = 200;

export function Problems(): VNode {
  const isHere = ({ document }: Notice): number => Number(document === opened.value);
  const all = notices.value.toSorted((a, b) => isHere(b) - isHere(a));
  const count = (severity: string): number => all.filter((notice) => notice.severity === severity).length;
  const [errors, warnings] = [count('error'), count('warning')];
  const { reply, problem } = findings.result.value;
  const isBusy = findings.result.value.isBusy || (isKnown.value && !areRolesKnown.value);
  return (
    <section
      class="problems"
      aria-label="Problems"
      aria-busy={isBusy || [main.value.result, tried, fixes].some(({ value }) => value.isBusy)}
    >
      <div class="bar">
        <Tally errors={errors} warnings={warnings}>
          {(!reply || problem) && <span class="muted">{isBusy ? 'Checking…' : 'Not checked'}</span>}
        </Tally>
        {reply && !problem && <span class="muted seen">{seenIn(reply.coverage)}</span>}
        <span class="spring" />
        <Scope label="Check" />
      </div>
      <ul class="notices">
        {[...unanswered.value].map(([label, call]) => (
          <Ask key={`${who.value} ${label}`} label={label} call={call} />
        ))}
        {all.slice(0, MOST_SHOWN).map((notice, index) => (
          <NoticeRow key={index} notice={notice} />
        ))}
        {all.length > MOST_SHOWN && <li class="muted">and {all.length - MOST_SHOWN} more</li>}
        <Answered />
      </ul>
    </section>
  );
}

/** A clean check says nothing of a file that it did not reach. A map is not listed, since it is seen through its importers. */
function seenIn({ states, checked, in_part }: Coverage): string {
  const isTarget = (place: Place): boolean => documentAt(place) === target.value;
  if (kind.value === 'map' || kind.value === 'top' || checked.some(isTarget))
    return `in ${counted(states, 'state')}`;
  return in_part.some(isTarget) ? 'seen in part' : 'but this file was not checked';
}

/** Chooses between the target's own SLS and the highstate, for the check, the changes and the graph alike. */
export function Scope({ label }: { label: string }): VNode {
  return (
    <label class="field">
      {label}
      <Select
        value={scope.value ? '' : 'highstate'}
        onChange={({ currentTarget }) => go({ scope: currentTarget.value })}
      >
        {ownSls.value && <option value="">{ownSls.value}</option>}
        <option value="highstate">the highstate</option>
      </Select>
    </label>
  );
}

function NoticeRow({ notice }: { notice: Notice }): VNode {
  const { severity, code, detail, document, line, chain = [] } = notice;
  return (
    <li class={severity}>
      <Icon name={severity} />
      <span class="detail">
        {detail} <span class="muted code-name">{code}</span>
        {chain.map((step, index) => (
          <span key={index} class="chain">
            from <Link place={step} />
          </span>
        ))}
      </span>
      {document && (
        <button type="button" class="link" onClick={() => peek(document, line)}>
          {nameOf(document)}
          {line && `:${line}`}
        </button>
      )}
    </li>
  );
}
