/** The targets of an orchestration's steps. */
import { targetFault } from '../targets.js';
import type { Rule } from './run.js';

const PUBLISHING = new Set(['salt.state', 'salt.function']);

export const targets: Rule = (state, { context }) => {
  if (!PUBLISHING.has(state.call)) return [];
  const type = state.chunk.has('tgt_type') ? state.text('tgt_type') : 'glob';
  if (type === undefined) return [];
  const tgt = state.get('tgt');
  const fault = targetFault(
    context,
    type,
    [tgt].flat().some((part) => state.isUnseen(part)) ? undefined : tgt,
  );
  if (!fault) return [];
  const spot = { value: fault.key };
  return [
    fault.severity === 'error'
      ? state.errorIfRun('bad_target', spot, fault.detail)
      : state.warning('bad_target', spot, fault.detail),
  ];
};
