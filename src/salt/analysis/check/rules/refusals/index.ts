/** What the commonest states refuse as they start. Each entry follows the opening checks of Salt's function. */
import type { Rule } from '../run.js';
import { FILE_REFUSALS } from './files.js';
import type { Opening } from './opening.js';
import { PACKAGE_REFUSALS } from './packages.js';
import { PATTERN_REFUSALS } from './patterns.js';
import { SYSTEM_REFUSALS } from './system.js';
import { WORD_REFUSALS } from './words.js';

const TABLES = [FILE_REFUSALS, PACKAGE_REFUSALS, SYSTEM_REFUSALS, PATTERN_REFUSALS, WORD_REFUSALS];

const OPENINGS = new Map<string, readonly Opening[]>();
for (const [call, openings] of TABLES.flatMap(Object.entries<readonly Opening[]>))
  OPENINGS.set(call, [...(OPENINGS.get(call) ?? []), ...openings]);

export const refusals: Rule = (state, { context, known }) => {
  const openings = OPENINGS.get(state.call);
  if (!openings || known.isReplaced(state.call)) return [];
  return openings
    .map((opening) => opening(state, context))
    .filter((refusal) => refusal !== undefined)
    .map(({ key, detail, isGuess, guard }) =>
      isGuess
        ? state.warning('bad_argument', key, detail)
        : state.errorIfRun('bad_argument', key, detail, guard),
    );
};
