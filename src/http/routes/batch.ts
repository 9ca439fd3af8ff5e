import { PROBLEM } from '../../salt/operations/reply-fields.js';
import { integer, record, type Schema, text } from '../../salt/operations/schema.js';
import { batch } from '../../service/batch.js';
import { BATCH_REQUEST } from '../../service/batch-tasks.js';
import { mayReadPillar } from '../access.js';
import { bodyOf, departure } from '../media.js';
import { sendChunks } from '../stream.js';
import { RENDERING_ROUTES } from './rendering.js';
import type { HttpRoute } from './route.js';

const NDJSON = 'application/x-ndjson';

const LINE: Schema = {
  description: "One line for each minion: its `id` and `status`, with the route's reply or a problem.",
  allOf: [
    record({ id: text("The minion's id."), status: integer('As if the route had been asked alone.') }),
    { anyOf: [...RENDERING_ROUTES.map(({ replies }) => replies['application/json']), PROBLEM] },
  ],
};

export const BATCH: HttpRoute = {
  name: 'batch',
  method: 'POST',
  tag: 'Fleets',
  summary: 'Ask one route for many minions',
  description:
    "Lines come in the order of `minions`, all from one revision. A minion's failure is its own line.",
  scope: 'render',
  body: BATCH_REQUEST,
  bodyLimit: 'limits.fleet_body',
  examples: {
    'Two highstates': {
      route: '/states',
      request: { format: 'high' },
      minions: [
        { id: 'web1', platform: 'debian-12' },
        { id: 'db1', platform: 'rocky-9' },
      ],
    },
  },
  replies: { [NDJSON]: LINE },
  async handle({ service }, request, reply) {
    const lines = await batch(service, bodyOf(request), mayReadPillar(request), departure(reply));
    // The second header keeps nginx from buffering the stream.
    reply.headers({ 'content-type': NDJSON, 'x-accel-buffering': 'no' });
    await sendChunks(reply, lines);
  },
};
