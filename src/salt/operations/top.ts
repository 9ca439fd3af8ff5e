import { Dict } from '../../python/values/dict.js';
import { loadTop, topMatches } from '../top/matches.js';
import { operation } from './operation.js';
import { WEB } from './request-fields.js';
import { listOf, mappingOf, text } from './schema.js';

export const top = operation({
  tag: 'Trees',
  summary: 'Match a minion against the top files',
  examples: { 'A web server': WEB },
  request: {},
  reply: { data: mappingOf(listOf(text()), 'SLS names by saltenv, as `state.show_top` gives them.') },
  run(session) {
    const matches = [...topMatches(session, loadTop(session))];
    return {
      data: Dict.from(matches.map(([saltenv, wanted]) => [saltenv, wanted.map(({ sls }) => sls)])),
    };
  },
});
