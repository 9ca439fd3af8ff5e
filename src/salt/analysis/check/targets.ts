/** The `tgt` and `tgt_type` of a command that the master publishes, from an orchestration or a reactor. */
import { Fault } from '../../../base/fault.js';
import { didYouMean, type Message, say, term } from '../../../base/message.js';
import { nearMatches } from '../../../base/near.js';
import { str } from '../../../semantics/operations/print.js';
import { truthy } from '../../../semantics/operations/truth.js';
import { Dict } from '../../../semantics/values/dict.js';
import { isPyError } from '../../../semantics/values/exceptions.js';
import type { Value } from '../../../semantics/values/object.js';
import type { RenderContext } from '../../context/render-context.js';
import { findMatcher, MATCHERS } from '../../match/matchers.js';
import type { Subject } from '../../match/target.js';
import type { Severity } from './findings.js';

export interface TargetFault {
  /** The argument whose value is at fault. */
  readonly key: 'tgt' | 'tgt_type';
  readonly severity: Severity;
  readonly detail: Message;
}

/** The master knows these too, and only it can tell whom they mean. */
const OTHER_TYPES = ['range', 'compound_pillar_exact'];
const COMPOUND_WORD = /(^|\s)[GPIJLNSER]@\S|\s(and|or)\s|^not\s/;

/** Why the target reaches no minion, whatever the fleet. Leave `tgt` out if it is not known. */
export function targetFault(context: RenderContext, type: string, tgt?: Value): TargetFault | undefined {
  if (OTHER_TYPES.includes(type)) return undefined;
  if (!findMatcher(type, context.release)) {
    const near = nearMatches(type, Object.keys(MATCHERS)).map(term);
    return {
      key: 'tgt_type',
      severity: 'error',
      detail: say`there is no tgt_type '${type}'${didYouMean(near)}`,
    };
  }
  const reason = tgt === undefined || tgt === null ? undefined : whyNobody(context, type, tgt);
  const detail = reason && say`the target '${str(tgt ?? null)}' matches no minion: ${reason}`;
  return detail && { key: 'tgt', severity: 'warning', detail };
}

function whyNobody({ release, opts }: RenderContext, type: string, tgt: Value): Message | undefined {
  if (type === 'glob') {
    if (Array.isArray(tgt)) return release.splitsGlobs ? undefined : say`a list needs tgt_type: list`;
    return COMPOUND_WORD.test(str(tgt)) ? say`it is read as a glob, and needs tgt_type: compound` : undefined;
  }
  // A checkout seldom has the master's nodegroups or its range server.
  const needsGroups = type === 'nodegroup' || /N@/.test(str(tgt));
  if ((needsGroups && !truthy(opts.get('nodegroups') ?? null)) || /R@/.test(str(tgt))) return undefined;
  const [grains, pillar] = [new Dict(), new Dict()];
  const nothing = (): void => {};
  const minion = {
    id: '',
    testId: (test, pattern) => test('', pattern),
    release,
    grains,
    pillar,
    opts,
    read: nothing,
    warn: nothing,
  } satisfies Subject['minion'];
  const reasons: Message[] = [];
  try {
    findMatcher(type, release)?.({ minion, onMaster: true, complain: (why) => reasons.push(why) }, tgt);
  } catch (error) {
    if (isPyError(error)) return error.detail;
    if (!(error instanceof Fault) || error.code !== 'unsupported') throw error;
  }
  return reasons[0];
}
