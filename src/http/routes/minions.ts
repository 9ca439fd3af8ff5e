import { REVISION } from '../../salt/operations/reply-fields.js';
import { MINION_FIELDS } from '../../salt/operations/request-fields.js';
import { type Input, listOf, name, only, record, text } from '../../salt/operations/schema.js';
import { mayReadPillar } from '../access.js';
import { formOf, send } from '../media.js';
import type { HttpRoute } from './route.js';

const QUERY = {
  'target?': name('A compound target, such as `web* and G@os:Debian`. Absent: all minions.'),
  'revision?': MINION_FIELDS['revision?'],
};

const MINION = record({
  id: text(),
  'platform?': text('If the inventory gives it one.'),
  'osfinger?': text('If the inventory has that grain.'),
});

export const MINIONS: HttpRoute = {
  name: 'minions',
  method: 'GET',
  tag: 'Fleets',
  summary: 'List the minions of the inventory',
  scope: 'pillar',
  query: only(QUERY),
  replies: {
    'application/json': record({
      data: listOf(MINION, 'By id. Empty if no inventory is mounted.'),
      revision: REVISION,
    }),
  },
  async handle({ service: { roots, runner } }, request, reply) {
    const { target, revision } = request.query as Input<typeof QUERY>;
    const ref = await roots.current({ revision });
    const input = { ref, target, mayReadPillar: mayReadPillar(request), form: formOf(request) };
    return send(reply, await runner.run('listMinions', input));
  },
};
