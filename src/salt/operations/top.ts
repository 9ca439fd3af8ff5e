import { Dict } from '../../python/values/dict.js';
import type { Operation } from '../session/session.js';
import { loadTop, topMatches } from '../top/matches.js';

/** `POST /top`: the minion's SLS names by saltenv, as `state.show_top`. */
export const top: Operation = (session) => {
  const matches = [...topMatches(session, loadTop(session))];
  return Dict.of({
    data: Dict.from(matches.map(([saltenv, wanted]) => [saltenv, wanted.map(({ sls }) => sls)])),
  });
};
