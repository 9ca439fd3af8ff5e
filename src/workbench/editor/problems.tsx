import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Call, Coverage, Place } from '../../client/index.js';
import { Select } from '../frame/fields.js';
import { counted, Icon, Link, nameOf } from '../frame/parts.js';
import { client, problemOf } from '../server/connection.js';
import { kind, opened, peek, target } from '../state/documents.js';
import { type Notice, notices, unanswered } from '../state/problems.js';
import { answer, answers, loading, ownSls, scope } from '../state/request.js';
import { findings, main } from '../state/results.js';
import { documentAt, go } from '../state/view.js';

const MOST_SHOWN = 200;
const LONGEST_CALL = 90;

export function Problems(): VNode {
  const isHere = ({ document }: Notice): number => Number(document === opened.value);
  const all = notices.value.toSorted((a, b) => isHere(b) - isHere(a));
  const count = (severity: string): number => all.filter((notice) => notice.severity === severity).length;
  const [errors, warnings] = [count('error'), count('warning')];
  const { reply, problem, isBusy } = findings.result.value;
  return (
    <section class="problems" aria-label="Problems" aria-busy={isBusy || main.value.result.value.isBusy}>
      <div class="bar">
        <span role="status" class="tally">
          {errors > 0 && (
            <span class="error">
              <Icon name="error" /> {counted(errors, 'error')}
            </span>
          )}
          {warnings > 0 && (
            <span class="warning">
              <Icon name="warning" /> {counted(warnings, 'warning')}
            </span>
          )}
          {errors + warnings === 0 && reply && !problem && (
            <span class="good">
              <Icon name="check" /> No problems
            </span>
          )}
          {errors + warnings === 0 && !reply && (
            <span class="muted">{isBusy ? 'Checking…' : 'Not checked'}</span>
          )}
        </span>
        {reply && !problem && <span class="muted seen">{seenIn(reply.coverage)}</span>}
        <span class="spring" />
        <Scope label="Check" />
      </div>
      <ul class="notices">
        {[...unanswered.value].map(([label, call]) => (
          <Ask key={label} label={label} call={call} />
        ))}
        {all.slice(0, MOST_SHOWN).map((notice, index) => (
          <NoticeRow key={index} notice={notice} />
        ))}
        {all.length > MOST_SHOWN && <li class="muted">and {all.length - MOST_SHOWN} more</li>}
        {answers.value.map((given) => (
          <li key={given.call} class="answered">
            <Icon name="check" />
            <code>
              {shortened(given.label)} → {given.result}
            </code>
            <button
              type="button"
              class="link"
              aria-label={`Forget the answer to ${given.label}`}
              onClick={() => {
                answers.value = answers.value.filter((other) => other !== given);
              }}
            >
              Forget
            </button>
          </li>
        ))}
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

/** A call's arguments may be a whole pillar. */
function shortened(label: string): string {
  return label.length > LONGEST_CALL ? `${label.slice(0, LONGEST_CALL)}…)` : label;
}

function Ask({ label, call }: { label: string; call: Call }): VNode {
  const [fault, setFault] = useState('');
  const submit = async (form: HTMLFormElement): Promise<void> => {
    const source = String(new FormData(form).get('result')).trim() || "''";
    try {
      // An answer that is not YAML would spoil every request.
      await client.value.render(loading(source));
      answer(call, label, source);
    } catch (error) {
      setFault(problemOf(error)?.detail ?? 'the server does not answer');
    }
  };
  return (
    <li class="ask">
      <form
        onSubmit={(event) => {
          event.preventDefault();
          submit(event.currentTarget);
        }}
      >
        <label>
          <span>
            What does <code title={label}>{shortened(label)}</code> give on the minion?
          </span>
          <textarea
            name="result"
            rows={1}
            placeholder="Its result, as YAML"
            onKeyDown={(event) => {
              if (event.key !== 'Enter' || event.shiftKey) return;
              event.preventDefault();
              event.currentTarget.form?.requestSubmit();
            }}
          />
        </label>
        <button type="submit" class="primary">
          Answer
        </button>
        {fault && (
          <p role="alert" class="error">
            {fault}
          </p>
        )}
      </form>
    </li>
  );
}
