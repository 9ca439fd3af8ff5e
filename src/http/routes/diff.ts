import type { FastifyInstance } from 'fastify';
import { Type } from 'typebox';
import { diff } from '../../service/diff/diff.js';
import { OUTCOMES } from '../../service/diff/report.js';
import { choice, SCHEMAS } from '../../service/schemas.js';
import type { Service } from '../../service/service.js';
import { mayReadPillar } from '../access.js';
import { bodyOf, departure, formOf, preferredType, send } from '../media.js';
import { documented } from '../openapi.js';
import { component, listOf, REVISION, record } from '../reply-schemas.js';

const MARKDOWN = 'text/markdown';

const CHANGE = record({
  id: Type.String(),
  sls: Type.String(),
  kind: choice(['added', 'removed', 'changed'], 'What happens to the state.'),
  state: Type.String({ description: 'Such as `file.managed`.' }),
  name: Type.String(),
  arguments: listOf(
    record({ name: Type.String(), from: Type.Unknown(), to: Type.Unknown() }),
    'Those that differ. A key inside one is named by its colon path. A side that lacks it has no value.',
  ),
  files: listOf(
    record({ name: Type.String(), diff: Type.String(), error: component('Problem'), note: Type.String() }),
    'The managed files that differ, each with a unified diff, an error or a note.',
  ),
});

const REPLY = record({
  data: listOf(
    record({
      minions: Type.Array(Type.String()),
      outcome: choice(OUTCOMES, 'The entries come in this order.'),
      changes: Type.Array(CHANGE),
      error: component('Problem'),
    }),
    'Minions with the same changes share an entry, and those with none are left out.',
  ),
  warnings: listOf(component('Warning'), 'Of all minions and both sides, each once.'),
  summary: record(
    Object.fromEntries(['minions', 'unchanged', ...OUTCOMES].map((name) => [name, Type.Integer()])),
    'Counts of minions.',
  ),
  from_revision: REVISION,
  revision: REVISION,
});

const FLEET = [
  { id: 'web1', platform: 'debian-12' },
  { id: 'web2', platform: 'debian-12' },
  { id: 'db1', platform: 'rocky-9' },
];

const DOC = documented({
  tag: 'Fleets',
  summary: 'Show what a change does to which minions',
  description: `Compares two saltenvs, revisions, pillars or profiles. \`Accept: ${MARKDOWN}\` gives a comment for a pull request.`,
  scope: 'render',
  body: SCHEMAS.diff,
  examples: {
    'An edited file': {
      from: {},
      to: {
        files: {
          'chrony/osfamilymap.yaml': 'Debian:\n  service: chrony\n  config: /etc/chrony/chrony.conf\n',
        },
      },
      minions: FLEET,
    },
    'Another pillar, unmasked': {
      request: { sls: ['chrony.config'] },
      from: {},
      to: { pillar_override: { chrony: { servers: ['ntp3.example.com'] } } },
      minions: FLEET,
      show_pillar: true,
    },
  },
  replies: {
    'application/json': REPLY,
    'application/yaml': REPLY,
    [MARKDOWN]: Type.String({ description: 'At most 60,000 bytes.' }),
  },
});

export function diffRoute(app: FastifyInstance, service: Service): void {
  const bodyLimit = service.config.settings['limits.fleet_body'];
  app.post('/diff', { ...DOC, bodyLimit }, async (request, reply) => {
    const markdown = preferredType(request, ['application/json', 'application/yaml', MARKDOWN]) === MARKDOWN;
    const form = markdown ? 'markdown' : formOf(request) === 'yaml' ? 'yaml' : 'json';
    return send(reply, await diff(service, bodyOf(request), form, mayReadPillar(request), departure(reply)));
  });
}
