import type { FastifyInstance } from 'fastify';
import { type TProperties, Type } from 'typebox';
import type { Route } from '../../salt/operations/perform.js';
import type { CacheUse } from '../../service/result-cache.js';
import { mapping, SCHEMAS } from '../../service/schemas.js';
import type { Service } from '../../service/service.js';
import { mayReadPillar } from '../access.js';
import { bodyOf, formOf, prepare } from '../media.js';
import { documented, type RouteDoc } from '../openapi.js';
import { component, listOf, rendering } from '../reply-schemas.js';

const WEB = { id: 'web1', platform: 'debian-12' };

const ROUTES: Record<
  Route,
  Pick<RouteDoc, 'tag' | 'summary' | 'description' | 'examples'> & { own: TProperties }
> = {
  render: {
    tag: 'Templates',
    summary: 'Render an SLS, a file template or inline text',
    description: 'Give exactly one of `sls`, `path` and `source`. `Accept: text/plain` gives `text` alone.',
    examples: {
      'An SLS': { sls: 'chrony.config', ...WEB },
      'A file template': {
        path: 'chrony/files/chrony.conf.jinja',
        ...WEB,
      },
      'Inline text, with an answer': {
        source: "kernel: {{ salt['cmd.run']('uname -r') }}\nfamily: {{ grains.os_family }}\n",
        answers: [{ fun: 'cmd.run', args: ['uname -r'], result: '6.1.0-18-amd64' }],
        ...WEB,
      },
    },
    own: {
      data: Type.Unknown({ description: 'What the last renderer gave. A file template has none.' }),
      text: Type.String({ description: "The template engine's output." }),
    },
  },
  map: {
    tag: 'Templates',
    summary: 'Give the values of a map file',
    examples: {
      'One value': { path: 'chrony/map.jinja', value: 'chrony', ...WEB },
      'Where each key came from': { path: 'chrony/map.jinja', value: 'chrony', explain: true, ...WEB },
    },
    own: {
      data: Type.Unknown({ description: 'The value, or all exported values by name.' }),
      origins: mapping('With `explain`: `{source, file, line, key, overrode}` by colon path.'),
    },
  },
  context: {
    tag: 'Templates',
    summary: 'Show the variables of a file and of its imports',
    description: 'Give exactly one of `sls` and `path`.',
    examples: { 'Across releases': { sls: 'chrony.config', compare: ['salt-3000', 'salt-3007'], ...WEB } },
    own: {
      data: mapping("The file's variables."),
      imports: listOf(
        mapping('`{file, via, with_context, from, variables}`'),
        'Every import and include, in order.',
      ),
      reads: mapping('The `grains`, `pillar` and `opts` keys and the `functions` that were used.'),
      differences: listOf(
        mapping('`{file, variable, values}`'),
        'With `compare`: what the profiles disagree on.',
      ),
    },
  },
  states: {
    tag: 'Trees',
    summary: "Compile a minion's states",
    examples: {
      'The highstate': WEB,
      'Low chunks of one formula': { sls: ['chrony'], format: 'low', ...WEB },
    },
    own: { data: Type.Unknown({ description: 'High data by ID, or the list of low chunks.' }) },
  },
  top: {
    tag: 'Trees',
    summary: 'Match a minion against the top files',
    examples: { 'A web server': WEB },
    own: { data: mapping('SLS names by saltenv, as `state.show_top` gives them.') },
  },
  pillar: {
    tag: 'Trees',
    summary: "Compile a minion's pillar",
    examples: { 'A web server': WEB },
    own: { data: mapping('As `pillar.items` gives it.') },
  },
  check: {
    tag: 'Trees',
    summary: 'Find what would fail in a deploy',
    description: 'Findings are a 200 reply, also when they are errors.',
    examples: {
      'The highstate': WEB,
      'A change with a mistake': {
        sls: ['motd'],
        files: { 'motd.sls': '/etc/motd:\n  file.managed:\n    - source: salt://motd.txt\n' },
        ...WEB,
      },
    },
    own: { data: listOf(component('Warning'), 'The findings.') },
  },
};

const CACHE_STATUS: Record<CacheUse, string> = {
  hit: 'saltern; hit',
  collapsed: 'saltern; fwd=miss; collapsed',
  stored: 'saltern; fwd=miss; stored',
  miss: 'saltern; fwd=miss',
  bypass: 'saltern; fwd=bypass',
};

export function renderingRoutes(app: FastifyInstance, service: Service): void {
  for (const route of Object.keys(ROUTES) as Route[]) {
    const { own, ...doc } = ROUTES[route];
    const replies = {
      'application/json': rendering(own),
      'application/yaml': rendering(own),
      ...(own.text && { 'text/plain': own.text }),
    };
    app.post(
      `/${route}`,
      documented({ ...doc, scope: 'render', body: SCHEMAS[route], replies }),
      async (request, reply) => {
        const { bytes, syntax } = bodyOf(request);
        const served = await service.render({
          bytes,
          syntax,
          route,
          form: formOf(request),
          mayReadPillar: mayReadPillar(request),
        });
        reply.cacheUse = served.use;
        return prepare(reply.header('cache-status', CACHE_STATUS[served.use]), served.reply);
      },
    );
  }
}
