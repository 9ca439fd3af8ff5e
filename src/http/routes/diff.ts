import type { FastifyRequest } from 'fastify';
import { PROBLEM, REVISION, WARNING } from '../../salt/operations/reply-fields.js';
import {
  anything,
  choice,
  integer,
  listOf,
  named,
  record,
  type Schema,
  text,
} from '../../salt/operations/schema.js';
import { type DiffForm, diff } from '../../service/diff/diff.js';
import { OUTCOMES } from '../../service/diff/report.js';
import { DIFF_REQUEST } from '../../service/diff/tasks.js';
import { mayReadPillar } from '../access.js';
import { bodyOf, departure, formOf, preferredType, send } from '../media.js';
import type { HttpRoute } from './route.js';

const MARKDOWN = 'text/markdown';

export const CHANGE = named(
  'Change',
  record({
    id: text(),
    sls: text(),
    kind: choice(['added', 'removed', 'changed'], 'What happens to the state.'),
    state: text('Such as `file.managed`.'),
    name: text(),
    'arguments?': listOf(
      record({ name: text(), 'from?': anything(), 'to?': anything() }),
      'Those that differ. A key inside one is named by its colon path. A side that lacks it has no value.',
    ),
    'files?': listOf(
      record({ name: text(), 'diff?': text(), 'error?': PROBLEM, 'note?': text() }),
      'The managed files that differ, each with a unified diff, an error or a note.',
    ),
  }),
);

const REPLY = named(
  'DiffReply',
  record({
    data: listOf(
      record({
        minions: listOf(text()),
        outcome: named('Outcome', choice(OUTCOMES, 'The entries of a diff come in this order.')),
        changes: listOf(CHANGE),
        'error?': PROBLEM,
      }),
      'Minions with the same changes share an entry, and those with none are left out.',
    ),
    warnings: listOf(WARNING, 'Of all minions and both sides, each once.'),
    summary: record(
      Object.fromEntries(['minions', 'unchanged', ...OUTCOMES].map((name) => [name, integer()])),
      'Counts of minions.',
    ),
    coverage: record({
      states: integer('How many states were compared.'),
      not_compared: listOf(text(), 'The minions of which none was.'),
    }),
    from_revision: REVISION,
    revision: REVISION,
  }),
);

export const FLEET = [
  { id: 'web1', platform: 'debian-12' },
  { id: 'web2', platform: 'debian-12' },
  { id: 'db1', platform: 'rocky-9' },
];

export function reportReplies(reply: Schema): HttpRoute['replies'] {
  return { 'application/json': reply, 'application/yaml': reply, [MARKDOWN]: text('At most 60,000 bytes.') };
}

export function reportForm(request: FastifyRequest): DiffForm {
  if (preferredType(request, ['application/json', 'application/yaml', MARKDOWN]) === MARKDOWN)
    return 'markdown';
  return formOf(request) === 'yaml' ? 'yaml' : 'json';
}

export const DIFF: HttpRoute = {
  name: 'diff',
  method: 'POST',
  tag: 'Fleets',
  summary: 'Show what a change does to which minions',
  description: `Compares two saltenvs, revisions, pillars or profiles. \`Accept: ${MARKDOWN}\` gives a comment for a pull request.`,
  scope: 'render',
  body: DIFF_REQUEST,
  bodyLimit: 'limits.fleet_body',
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
  replies: reportReplies(REPLY),
  async handle({ service }, request, reply) {
    const form = reportForm(request);
    return send(reply, await diff(service, bodyOf(request), form, mayReadPillar(request), departure(reply)));
  },
};
