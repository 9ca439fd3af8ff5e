import type { FastifyRequest } from 'fastify';
import { REVISION } from '../../salt/operations/reply-fields.js';
import { MINION_FIELDS } from '../../salt/operations/request-fields.js';
import {
  choice,
  flag,
  type Input,
  integer,
  listOf,
  name,
  only,
  record,
  text,
} from '../../salt/operations/schema.js';
import type { Mounted } from '../../service/file-tasks.js';
import { mayReadPillar } from '../access.js';
import { formOf, send } from '../media.js';
import type { Backend, HttpRoute } from './route.js';

const WHERE = {
  'root?': choice(['states', 'pillar'], 'Default: `states`.'),
  'saltenv?': name('An environment of that root. Default: `base`, or else its first.'),
  'revision?': MINION_FIELDS['revision?'],
};
const LIST = { ...WHERE, 'search?': name('Adds `matches`: the lines that hold this text, in any case.') };
const READ = { path: { ...name('Relative to the roots.'), examples: ['chrony/map.jinja'] }, ...WHERE };

const FILES = {
  method: 'GET',
  tag: 'Reference',
  scope: 'render',
  description: "The pillar's files also need the scope `pillar`.",
} as const;

export const FILE_ROUTES: readonly HttpRoute[] = [
  {
    ...FILES,
    name: 'files',
    summary: 'List or search the mounted files',
    query: only(LIST),
    replies: {
      'application/json': record({
        data: listOf(text(), 'Every path, sorted.'),
        saltenv: text('The environment that was listed.'),
        saltenvs: listOf(text(), 'All environments of that root.'),
        'matches?': listOf(record({ file: text(), line: integer(), text: text() }), 'With `search`.'),
        'complete?': flag('With `search`: false if it stopped early, at its limit of matches or of text.'),
        revision: REVISION,
      }),
    },
    async handle(backend, request, reply) {
      const { search } = request.query as Input<typeof LIST>;
      const input = { ...(await mounted(backend, request)), search };
      return send(reply, await backend.service.runner.run('listFiles', input));
    },
  },
  {
    ...FILES,
    name: 'file',
    summary: 'Read a mounted file',
    query: only(READ),
    replies: { 'application/json': record({ text: text('As it is stored.'), revision: REVISION }) },
    async handle(backend, request, reply) {
      const { path } = request.query as Input<typeof READ>;
      const input = { ...(await mounted(backend, request)), path };
      reply.header('x-content-type-options', 'nosniff').header('cache-control', 'no-store');
      return send(reply, await backend.service.runner.run('readFile', input));
    },
  },
];

async function mounted({ service }: Backend, request: FastifyRequest): Promise<Mounted> {
  const { root = 'states', saltenv, revision } = request.query as Input<typeof WHERE>;
  const ref = await service.roots.current({
    revision,
    saltenvs: root === 'states' && saltenv ? [saltenv] : [],
  });
  return { ref, root, saltenv, mayReadPillar: mayReadPillar(request), form: formOf(request) };
}
