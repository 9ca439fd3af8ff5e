import { Fault } from '../../base/fault.js';
import { REVISION } from '../../salt/operations/reply-fields.js';
import { choice, listOf, mappingOf, named, number, record, text } from '../../salt/operations/schema.js';
import type { Backend, HttpRoute } from './route.js';

const MOUNT = record({
  name: text(),
  kind: choice(
    [
      'file_roots',
      'pillar_roots',
      'gitfs',
      'git_pillar',
      'stack',
      'file_tree',
      'extension_modules',
      'minions',
    ],
    'The setting that it comes from.',
  ),
  'url?': text('Without its credentials.'),
  saltenvs: listOf(text()),
  'revision?': text("Of this root's content."),
  'commits?': mappingOf(text(), 'For git: the commit of each environment.'),
  'age?': number('Seconds since it was last read with success.'),
  'error?': text('What is wrong, if anything.'),
  'warning?': text('The symlinks that lead out of the roots and may hide states.'),
});

const ROOTS_REPLY = named('RootsReply', record({ data: listOf(MOUNT, 'The mounts.'), revision: REVISION }));

const tag = 'Operations';
const ROOTS = { tag, scope: 'admin', replies: { 'application/json': ROOTS_REPLY } } as const;
const PROBE = {
  tag,
  method: 'GET',
  replies: { 'application/json': record({ status: choice(['ok']) }) },
} as const;

export const OPERATIONS_ROUTES: readonly HttpRoute[] = [
  {
    ...ROOTS,
    name: 'roots',
    method: 'GET',
    summary: 'List the mounts, with their revisions and problems',
    handle: mounts,
  },
  {
    ...ROOTS,
    name: 'refresh',
    method: 'POST',
    path: '/roots/refresh',
    webhook: true,
    summary: 'Read every root again',
    description:
      'Answers once the new revision serves. A remote that is down shows as its `error`. With `webhook_secret`, `X-Hub-Signature-256` or `X-Gitlab-Token` stands for the token.',
    async handle(backend) {
      await backend.service.roots.refresh();
      return mounts(backend);
    },
  },
  { ...PROBE, name: 'healthz', summary: 'Say that the server runs', handle: () => ({ status: 'ok' }) },
  {
    ...PROBE,
    name: 'readyz',
    summary: 'Say whether it can render',
    handle({ service }) {
      const { ready, problem = 'a root has not been read yet; see /roots' } = service.roots.status();
      if (!ready) throw new Fault('overloaded', problem);
      return { status: 'ok' };
    },
  },
  {
    name: 'metrics',
    method: 'GET',
    tag,
    summary: 'Give metrics for Prometheus',
    scope: 'admin',
    replies: { 'text/plain': text("Prometheus's text format.") },
    handle({ metrics: { registry } }, _request, reply) {
      reply.type(registry.contentType);
      return registry.metrics();
    },
  },
];

function mounts({ service }: Backend): object {
  const status = service.roots.status();
  return { data: status.mounts, revision: status.revision };
}
