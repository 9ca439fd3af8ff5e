/** A state whose function is computed has no signature to be held to, but its requisites are those of any state. */
import { didYouMean, say, term } from '../../../../base/message.js';
import { isOneSlip } from '../../../../base/near.js';
import type { Rule } from './run.js';

/** Other keywords are too like some function's own argument, as `creates` is like `create`. */
const DISTINCT = /^(require|watch|onchanges|onfail|prereq|listen|onlyif|unless)/;

export const misspeltKeywords: Rule = (state, { context }) => {
  if (!state.isUnseen(state.call)) return [];
  const { keywords } = context.release.tables;
  return state.keys().flatMap((key) => {
    const meant = keywords.filter((keyword) => DISTINCT.test(keyword) && isOneSlip(key, keyword));
    if (meant.length === 0 || keywords.includes(key)) return [];
    const detail = say`Salt takes '${key}' for an argument of the function${didYouMean(meant.map(term))}`;
    return [state.warning('ignored_argument', key, detail)];
  });
};
