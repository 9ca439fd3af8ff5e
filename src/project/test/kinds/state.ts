import { placeOf } from '../../../salt/files/faults.js';
import { flag } from '../../../salt/operations/schema.js';
import type { Subject } from '../subject.js';
import { mayHide, slipIn } from './hiding.js';
import { kind, type Mismatch } from './kind.js';
import { flawOfSelector, noState, SELECTOR, type Selector, select, spelled } from './selectors.js';
import { flawOfChecks, hasChecks, judgeState, STATE_CHECKS } from './state-checks.js';

export const state = kind(
  { state: SELECTOR, 'absent?': flag('`true`: no state matches.'), ...STATE_CHECKS },
  {
    name: 'state',
    description: 'At least one state matches, and has all that is asked.',
    flaw(input) {
      if (input.absent && hasChecks(input))
        return { key: 'absent', detail: 'nothing can be asked of a state that is absent' };
      return flawOfSelector('state', input.state) ?? flawOfChecks(input);
    },
    judge(subject, input) {
      if (input.absent) return judgeAbsence(subject, input.state);
      const selection = select(subject, input.state);
      let nearest: Mismatch[] | undefined;
      for (const chunk of selection.chunks) {
        const found = judgeState(subject, chunk, input);
        if (found.length < (nearest?.length ?? Infinity)) nearest = found;
        if (found.length === 0) break;
      }
      return nearest ?? [noState(subject, input.state, selection, 'state')];
    },
  },
);

function judgeAbsence(subject: Subject, selector: Selector): Mismatch[] {
  const { chunks, unsure } = select(subject, selector);
  const chunk = chunks.at(0) ?? unsure.at(0);
  if (!chunk) return [...slipIn(subject, selector), ...mayHide(subject, selector, 'absent')];
  const label = `'${subject.shown.label(chunk)}'`;
  const detail =
    chunks.length > 0 ? `${label} is there` : `${label} may match ${spelled(selector)}: ${subject.advice}`;
  return [{ key: 'absent', detail, place: placeOf(chunk, 'state') }];
}
