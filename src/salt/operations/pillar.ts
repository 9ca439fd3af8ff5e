import { Fault } from '../../base/fault.js';
import { EXPLAIN, explained, explainMode, ORIGINS } from './explain.js';
import { operation } from './operation.js';
import { WEB } from './request-fields.js';
import { flag, mapping } from './schema.js';

/** The pillar that the other routes give this request. */
export const pillar = operation({
  tag: 'Trees',
  summary: "Compile a minion's pillar",
  examples: { 'A web server': WEB, 'Where each key came from': { explain: true, ...WEB } },
  request: {
    'explain?': EXPLAIN,
    'require_roots?': flag('Fails if no pillar is mounted, which would give an empty one.'),
  },
  reply: { data: mapping('As `pillar.items` gives it.'), 'origins?': ORIGINS },
  mode: explainMode,
  run(session, { explain, require_roots }) {
    const { pillarRoots, extPillar } = session.site.snapshot;
    if (require_roots && pillarRoots.names().length + extPillar.length === 0)
      throw new Fault('not_found', 'the service has no pillar: set pillar_roots, or pass --pillar-root');
    return explained(session.pillar, explain);
  },
});
