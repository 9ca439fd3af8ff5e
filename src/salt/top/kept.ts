/** Keeps the names that the top files give, for all minions that their targets cannot tell apart. */
import type { RenderContext } from '../context/render-context.js';
import { reuse, storeForMany } from '../context/reuse.js';
import { detached } from '../files/reuse/detached.js';
import type { Matches } from './file.js';
import { loadTop, topMatches } from './matches.js';

/** Bytes, roughly. */
const NAME_SIZE = 128;

/** What the states' top files give this minion. The caller must not change it. */
export function highstateMatches(context: RenderContext): Matches {
  const match = (): Matches => topMatches(context, loadTop(context));
  const store = storeForMany(context);
  if (!store) return match();
  return reuse<Matches>(context, store, {
    key: `${context.situation}top`,
    roots: [],
    run: () => ({ values: [], rest: match() }),
    keep: (matches) =>
      new Map(
        [...matches].map(([saltenv, wanted]) => [
          detached(saltenv),
          wanted.map(({ sls }) => ({ sls: detached(sls) })),
        ]),
      ),
    sizeOf: (_, matches) =>
      [...matches.values()].flat().reduce((sum, { sls }) => sum + NAME_SIZE + sls.length, 0),
  }).rest;
}
