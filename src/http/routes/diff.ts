import type { FastifyRequest } from 'fastify';
import { diffRequest } from '../../project/preview/diff/diff.js';
import { OUTCOMES } from '../../project/preview/diff/report.js';
import { DIFF_REQUEST } from '../../project/preview/diff/tasks.js';
import { type Project, run } from '../../project/project.js';
import { EDIT_ROOTS } from '../../salt/operations/diff/edits.js';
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
import { MEDIA_TYPES, type Reply } from '../../service/reply.js';
import { bodyOf, formOf, preferredType, send } from '../media.js';
import { type HttpRoute, projectOf } from './route.js';

const MARKDOWN = 'text/markdown';

const CHANGE_FIELDS = {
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
};

export const CHANGE = named(
  'Change',
  record({
    ...CHANGE_FIELDS,
    'by_key?': record(
      CHANGE_FIELDS,
      'The same change, with `<pillar KEY>` in place of each `***` whose key is known.',
    ),
  }),
);

const ACCOUNT = named(
  'FileAccount',
  record({
    root: choice(EDIT_ROOTS, 'Only the command sees the files of a checkout that lie outside the roots.'),
    file: text('Its path in that root.'),
    'saltenv?': text('If it is not the one that is compared.'),
    'reason?': text('Why it reaches no minion, or was not compared.'),
  }),
);

export const ACCOUNTS = named(
  'FileAccounts',
  record(
    {
      shown: listOf(ACCOUNT, 'Read by a minion, with a part in what `data` shows.'),
      unreached: listOf(ACCOUNT, 'Proved to reach no compared minion.'),
      not_compared: listOf(ACCOUNT, 'They may do what `data` does not show.'),
    },
    'Each changed file stands under one of these. In an upgrade, so does each file that Salt renders or loads.',
  ),
);

export const DID_NOT_RETURN = listOf(
  text(),
  'The minions that the inventory lacks, and that were not compared.',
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
    files: ACCOUNTS,
    summary: record(
      Object.fromEntries(['minions', 'unchanged', ...OUTCOMES].map((name) => [name, integer()])),
      'Counts of minions.',
    ),
    coverage: record({
      states: integer('How many states were compared.'),
      not_compared: listOf(text(), 'The minions of which none was.'),
      'did_not_return?': DID_NOT_RETURN,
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

/** A report's `json` in the form that the caller wants. `convert` is the task that gives the others. */
export async function reportReply(
  project: Project,
  request: FastifyRequest,
  convert: 'convertDiff' | 'convertUpgrade',
  json: string,
): Promise<Reply> {
  if (preferredType(request, ['application/json', 'application/yaml', MARKDOWN]) === MARKDOWN)
    return run(project, convert, { json, form: 'markdown' });
  if (formOf(request) === 'yaml') return run(project, convert, { json, form: 'yaml' });
  return { status: 200, type: MEDIA_TYPES.json, bytes: Buffer.from(json) };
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
  async handle(backend, request, reply) {
    const project = projectOf(backend, reply);
    const json = await diffRequest(project, bodyOf(request));
    return send(reply, await reportReply(project, request, 'convertDiff', json));
  },
};
