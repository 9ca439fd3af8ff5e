import { Readable } from 'node:stream';
import type { FastifyInstance } from 'fastify';
import { Type } from 'typebox';
import { batch } from '../../service/batch.js';
import { SCHEMAS } from '../../service/schemas.js';
import type { Service } from '../../service/service.js';
import { mayReadPillar } from '../access.js';
import { bodyOf, departure } from '../media.js';
import { documented } from '../openapi.js';

const NDJSON = 'application/x-ndjson';

const DOC = documented({
  tag: 'Fleets',
  summary: 'Ask one route for many minions',
  description:
    "Lines come in the order of `minions`, all from one revision. A minion's failure is its own line.",
  scope: 'render',
  body: SCHEMAS.batch,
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
  replies: { [NDJSON]: Type.String({ description: 'A line for each minion: `{id, status, ...reply}`.' }) },
});

export function batchRoute(app: FastifyInstance, service: Service): void {
  app.post(
    '/batch',
    { ...DOC, bodyLimit: service.config.settings['limits.fleet_body'] },
    async (request, reply) => {
      const lines = await batch(service, bodyOf(request), mayReadPillar(request), departure(reply));
      // The second header keeps nginx from buffering the stream.
      reply.headers({ 'content-type': NDJSON, 'x-accel-buffering': 'no' });
      return reply.send(Readable.from(lines, { highWaterMark: 1 }));
    },
  );
}
