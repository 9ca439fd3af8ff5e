import type { ComponentChildren, VNode } from 'preact';
import type { Failure, Warning } from '../../client/index.js';
import { Action, Empty, Icon, Link, nameOf } from '../frame/parts.js';
import type { Result } from '../server/query.js';
import { kind, peek } from '../state/documents.js';
import { CONTEXT } from '../state/edits.js';
import { byKey, lacksVariable } from '../state/problems.js';
import { mistyped } from '../state/request.js';

export function Failed({ failure }: { failure: Failure }): VNode {
  const { excerpt, file, line, root } = failure;
  const isLack = lacksVariable(failure);
  return (
    <div class={isLack ? 'failure lack' : 'failure'}>
      <p>
        <Icon name={isLack ? 'info' : 'error'} /> <span class="detail">{byKey(failure)}</span>{' '}
        {file && <Link place={{ file, line, root }} />}
      </p>
      {excerpt && <pre>{excerpt}</pre>}
      {isLack && (
        <p>
          <span>
            This file is rendered on its own, and whatever uses it may give it that variable.{' '}
            <Action onClick={() => peek(CONTEXT)}>Give it under Context</Action>
            {kind.value === 'map' && ', which the Text tab uses'}.
          </span>
        </p>
      )}
    </div>
  );
}

/** A reply. While the request fails, the last good one stays below the failure, dimmed. */
export function Outcome<R>({
  of: { reply, problem },
  children,
}: {
  of: Result<R>;
  children(reply: R): ComponentChildren;
}): VNode {
  const typo = mistyped.value;
  if (typo && !reply && !problem)
    return <Empty title={`${nameOf(typo.document)} cannot be read`}>{typo.detail}</Empty>;
  return (
    <>
      {problem && problem.code !== 'unauthorized' && <Failed failure={problem} />}
      {problem && reply && <p class="caption">The last good result</p>}
      {reply && <div class={`outcome ${problem ? 'stale' : ''}`}>{children(reply)}</div>}
    </>
  );
}

const MOST_REMARKS = 100;

/** What limits a result, folded away. */
export function Remarks({
  title,
  remarks,
}: {
  title: string;
  remarks: readonly Omit<Warning, 'code'>[];
}): VNode | null {
  if (remarks.length === 0) return null;
  return (
    <details class="card">
      <summary>
        <Icon name="chevron" /> <strong>{title}</strong> <span class="muted">{remarks.length}</span>
      </summary>
      <ul class="notices">
        {remarks.slice(0, MOST_REMARKS).map((remark, index) => (
          <li key={index}>
            <span class="detail">{byKey(remark)}</span> {remark.file && <Link place={remark} />}
          </li>
        ))}
        {remarks.length > MOST_REMARKS && <li class="muted">and {remarks.length - MOST_REMARKS} more</li>}
      </ul>
    </details>
  );
}
