/** What the commonest states refuse as they start. Each entry follows the opening checks of Salt's function. */
import { knownStates } from '../../../../functions/known.js';
import { splitName } from '../../../../releases/tables.js';
import type { Rule } from '../run.js';
import { FILE_REFUSALS } from './files.js';
import type { Opening } from './opening.js';
import { PACKAGE_REFUSALS } from './packages.js';
import { SYSTEM_REFUSALS } from './system.js';

const OPENINGS = new Map<string, readonly Opening[]>(
  Object.entries({ ...FILE_REFUSALS, ...PACKAGE_REFUSALS, ...SYSTEM_REFUSALS }),
);

export const refusals: Rule = ({ context, states }) =>
  states.flatMap((state) => {
    const openings = OPENINGS.get(state.call);
    if (!openings) return [];
    const known = knownStates(context);
    const [module, fun] = splitName(state.call);
    const isReplaced = known.custom(module).some(({ functions, open }) => open || functions.has(fun));
    if (isReplaced || known.isDeclared(state.call)) return [];
    return openings.flatMap((opening) => {
      const refusal = opening(state, context);
      if (!refusal) return [];
      const { key, detail, isGuess, guard } = refusal;
      return isGuess
        ? state.warning('bad_argument', key, detail)
        : state.errorIfRun('bad_argument', key, detail, guard);
    });
  });
