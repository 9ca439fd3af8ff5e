import { UPGRADE_REQUEST } from '../../project/preview/upgrade/tasks.js';
import { upgradeRequest } from '../../project/preview/upgrade/upgrade.js';
import { PLACE_FIELDS, REVISION, WARNING } from '../../salt/operations/reply-fields.js';
import { choice, integer, listOf, named, record, text } from '../../salt/operations/schema.js';
import { KINDS } from '../../salt/operations/upgrade/effects.js';
import { bodyOf, send } from '../media.js';
import { ACCOUNTS, CHANGE, DID_NOT_RETURN, FLEET, reportReplies, reportReply } from './diff.js';
import { type HttpRoute, projectOf } from './route.js';

const EFFECT = record({
  kind: choice(KINDS, 'The effects come in this order.'),
  'code?': text('As in an error or a finding.'),
  detail: text(),
  'detail_by_key?': text('As in an error.'),
  ...PLACE_FIELDS,
  'cause?': text('The difference between the releases that brings it about.'),
  'module?': text('With `gone`: the module. Its effects stand together.'),
  'extension?': text(
    "With `gone`: the extension that has the module now, where Salt's own notice names one.",
  ),
  'both_touch?': text('With `order`: the path, package or service of both states. These effects come first.'),
  'change?': CHANGE,
  minions: listOf(text()),
});

const REPLY = named(
  'UpgradeReply',
  record({
    data: listOf(named('Effect', EFFECT), 'Each effect once, with its minions.'),
    warnings: listOf(WARNING, 'What could not be seen.'),
    files: ACCOUNTS,
    summary: record(
      Object.fromEntries(['minions', 'unaffected', ...KINDS].map((name) => [name, integer()])),
      'Counts of minions. One may count under several kinds.',
    ),
    coverage: record({
      states: integer('How many states were compared.'),
      in_part: listOf(text(), 'The minions with files that fail under both releases.'),
      not_compared: listOf(text(), 'The minions of which no state was compared.'),
      'did_not_return?': DID_NOT_RETURN,
    }),
    revision: REVISION,
  }),
);

export const UPGRADE: HttpRoute = {
  name: 'upgrade',
  method: 'POST',
  tag: 'Fleets',
  summary: 'Show what another release of Salt does to which minions',
  description:
    'What fails, which modules are gone, what renders differently, and which states change their order.',
  scope: 'render',
  body: UPGRADE_REQUEST,
  bodyLimit: 'limits.fleet_body',
  examples: {
    'A state that leaves the core': {
      from: '3006',
      to: '3008',
      request: { sls: ['db'], files: { 'db.sls': 'app:\n  mysql_user.present:\n    - host: localhost\n' } },
      minions: FLEET,
    },
  },
  replies: reportReplies(REPLY),
  async handle(backend, request, reply) {
    const project = projectOf(backend, reply);
    const json = await upgradeRequest(project, bodyOf(request));
    return send(reply, await reportReply(project, request, 'convertUpgrade', json));
  },
};
