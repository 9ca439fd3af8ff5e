import { checkProject } from '../../project/check/check.js';
import { PROJECT_CHECK_REQUEST } from '../../project/check/question.js';
import { run } from '../../project/project.js';
import { check } from '../../salt/operations/check.js';
import { FINDING, REVISION, WARNING } from '../../salt/operations/reply-fields.js';
import { integer, listOf, named, record, text } from '../../salt/operations/schema.js';
import type { Dict } from '../../semantics/values/dict.js';
import { fromPlain } from '../../semantics/values/plain.js';
import { replyOf } from '../../service/reply.js';
import { bodyOf, formOf, send } from '../media.js';
import { type HttpRoute, projectOf } from './route.js';

const FLEET_FINDING = named('FleetFinding', {
  type: 'object',
  properties: {
    ...FINDING.properties,
    excerpt: text("A state file's lines around the finding."),
    minions: listOf(text(), 'Those that have it.'),
  },
  required: [...(FINDING.required ?? []), 'minions'],
});

const REPLY = named(
  'ProjectCheckReply',
  record({
    data: listOf(FLEET_FINDING, 'Each finding once, by file and line.'),
    warnings: listOf(WARNING, 'What could not be seen.'),
    summary: record({
      minions: integer(),
      'entry_points?': integer('How many SLS were checked each on its own.'),
      errors: integer(),
      warnings: integer(),
    }),
    coverage: check.reply.coverage,
    notes: listOf(text(), 'What was assumed, such as the minions and their platform.'),
    revision: REVISION,
  }),
);

export const PROJECT_CHECK: HttpRoute = {
  name: 'projectCheck',
  path: '/project/check',
  method: 'POST',
  tag: 'Fleets',
  summary: 'Check the mounted roots for all their minions',
  description:
    'It gives what `saltern check --json` gives, but for the paths on the server. With no inventory, the minions are made up from the top files. Findings are a 200 reply, also when they are errors.',
  scope: 'render',
  body: PROJECT_CHECK_REQUEST,
  examples: {
    'The roots as they are': {},
    'An unsaved file with a mistake': {
      files: { 'chrony/service.sls': 'chrony:\n  service.running:\n    - watch: [{file: chrony-conf}]\n' },
    },
  },
  replies: { 'application/json': REPLY, 'application/yaml': REPLY },
  async handle(backend, request, reply) {
    const project = projectOf(backend, reply);
    const report = await checkProject(project, await run(project, 'readCheck', bodyOf(request)));
    return send(reply, replyOf(200, fromPlain(report) as Dict, formOf(request)));
  },
};
