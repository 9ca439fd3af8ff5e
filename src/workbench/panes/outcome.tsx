import type { ComponentChildren, VNode } from 'preact';
import type { Failure } from '../../client/index.js';
import { Empty, Icon, Link, nameOf } from '../frame/parts.js';
import type { Result } from '../server/query.js';
import { byKey } from '../state/problems.js';
import { mistyped } from '../state/request.js';

export function Failed({ failure }: { failure: Failure }): VNode {
  const { excerpt, file, line, root } = failure;
  return (
    <div class="failure">
      <p>
        <Icon name="error" /> <span class="detail">{byKey(failure)}</span>{' '}
        {file && <Link place={{ file, line, root }} />}
      </p>
      {excerpt && <pre>{excerpt}</pre>}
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
  const typo = mistyped.value.reply;
  if (typo) return <Empty title={`${nameOf(typo.document)} cannot be read`}>{typo.detail}</Empty>;
  return (
    <>
      {problem && problem.code !== 'unauthorized' && <Failed failure={problem} />}
      {problem && reply && <p class="caption">The last good result</p>}
      {reply && <div class={`outcome ${problem ? 'stale' : ''}`}>{children(reply)}</div>}
    </>
  );
}
