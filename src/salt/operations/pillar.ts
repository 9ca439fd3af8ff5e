import { operation } from './operation.js';
import { WEB } from './request-fields.js';
import { mapping } from './schema.js';

/** The pillar that the other routes give this request. */
export const pillar = operation({
  tag: 'Trees',
  summary: "Compile a minion's pillar",
  examples: { 'A web server': WEB },
  request: {},
  reply: { data: mapping('As `pillar.items` gives it.') },
  run: (session) => ({ data: session.pillar }),
});
