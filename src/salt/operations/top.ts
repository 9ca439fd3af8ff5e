import { Dict } from '../../semantics/values/dict.js';
import { placeFields } from '../context/places.js';
import type { Matches } from '../top/file.js';
import { loadTop, topMatches } from '../top/matches.js';
import { explainMode, ORIGINS } from './explain.js';
import { operation } from './operation.js';
import { WEB } from './request-fields.js';
import { flag, listOf, mappingOf, text } from './schema.js';

export const TOP = mappingOf(listOf(text()), 'SLS names by saltenv, as `state.show_top` gives them.');

export function namesOf(matches: Matches): Dict {
  return Dict.from([...matches].map(([saltenv, wanted]) => [saltenv, wanted.map(({ sls }) => sls)]));
}

export const top = operation({
  tag: 'Trees',
  summary: 'Match a minion against the top files',
  examples: { 'A web server': WEB },
  request: { 'explain?': flag('Adds `origins`: the line of the top file that names each SLS.') },
  reply: {
    data: TOP,
    'origins?': ORIGINS,
  },
  mode: explainMode,
  run(session, { explain }) {
    const matches = topMatches(session, loadTop(session));
    const data = namesOf(matches);
    // An origin's path is `saltenv:sls`. Salt applies an SLS where it is first named.
    const origins = new Dict();
    for (const [saltenv, wanted] of explain ? matches : []) {
      for (const { sls, place } of wanted) {
        const path = `${saltenv}:${sls}`;
        if (!origins.has(path)) origins.set(path, Dict.of({ source: 'file', ...placeFields(place) }));
      }
    }
    return explain ? { data, origins } : { data };
  },
});
