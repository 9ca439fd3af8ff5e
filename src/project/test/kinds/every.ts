import { placeOf } from '../../../salt/files/faults.js';
import { mayHide } from './hiding.js';
import { kind } from './kind.js';
import { flawOfSelector, noState, SELECTOR, select, spelled } from './selectors.js';
import { flawOfChecks, hasChecks, judgeState, STATE_CHECKS } from './state-checks.js';

export const every = kind(
  { every: SELECTOR, ...STATE_CHECKS },
  {
    name: 'every',
    description: 'At least one state matches, and each that does has all that is asked.',
    flaw(input) {
      if (!hasChecks(input)) return { detail: '"every" expects nothing of its states' };
      return flawOfSelector('every', input.every) ?? flawOfChecks(input);
    },
    judge(subject, input) {
      const selection = select(subject, input.every);
      if (selection.chunks.length === 0) return [noState(subject, input.every, selection, 'every')];
      // Whether the selector means a state is of no account if that keeps the rule anyway.
      const doubted = selection.unsure.filter((chunk) => judgeState(subject, chunk, input).length > 0);
      return [
        ...selection.chunks.flatMap((chunk) => judgeState(subject, chunk, input)),
        ...doubted.map((chunk) => ({
          detail: `'${subject.shown.label(chunk)}' may match ${spelled(input.every)}: ${subject.advice}`,
          place: placeOf(chunk, 'state'),
        })),
        ...mayHide(subject, input.every, 'every'),
      ];
    },
  },
);
