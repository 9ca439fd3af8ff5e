import { EXPLAIN, explained, explainMode, ORIGINS } from './explain.js';
import { operation } from './operation.js';
import { WEB } from './request-fields.js';
import { mapping } from './schema.js';

/** The pillar that the other routes give this request. */
export const pillar = operation({
  tag: 'Trees',
  summary: "Compile a minion's pillar",
  examples: { 'A web server': WEB, 'Where each key came from': { explain: true, ...WEB } },
  request: { 'explain?': EXPLAIN },
  reply: { data: mapping('As `pillar.items` gives it.'), 'origins?': ORIGINS },
  mode: explainMode,
  run: (session, { explain }) => explained(session.pillar, explain),
});
