/** Keeps the names that the top files give, for all minions that their targets cannot tell apart. */

import { type KeptSls, keptRenders, skipRenders } from '../context/kept-renders.js';
import type { RenderContext } from '../context/render-context.js';
import { reuse, storeForMany } from '../context/reuse.js';
import { detached } from '../files/reuse/detached.js';
import type { Matches } from './file.js';
import { loadTop, topMatches } from './matches.js';

/** Bytes, roughly. */
const NAME_SIZE = 128;

/** What the states' top files give this minion. The caller must not change it. */
export function highstateMatches(context: RenderContext): Matches {
  return keptMatches(context, 'top', () => topMatches(context, loadTop(context)));
}

/** What `match` gives. `name` tells it from other ways to read the top files. */
export function keptMatches(context: RenderContext, name: string, match: () => Matches): Matches {
  const store = storeForMany(context);
  if (!store) return match();
  const { renders } = context.journal;
  const first = renders.length;
  const { rest, wasKept } = reuse<{ matches: Matches; renders: readonly KeptSls[] }>(context, store, {
    key: `${context.situation}${name}`,
    roots: [],
    run() {
      const matches = match();
      return { values: [], rest: { matches, renders: keptRenders(renders.slice(first)) } };
    },
    keep: ({ matches, renders }) => ({
      renders,
      matches: new Map(
        [...matches].map(([saltenv, wanted]) => [
          detached(saltenv),
          wanted.map(({ sls, place }) => ({ sls: detached(sls), place })),
        ]),
      ),
    }),
    sizeOf: (_, { matches }) =>
      [...matches.values()].flat().reduce((sum, { sls }) => sum + NAME_SIZE + sls.length, 0),
  });
  if (wasKept) skipRenders(context, rest.renders);
  return rest.matches;
}
