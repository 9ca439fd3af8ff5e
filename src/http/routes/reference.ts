import { CATALOGS, type CatalogName } from '../../salt/operations/catalog.js';
import { REVISION } from '../../salt/operations/reply-fields.js';
import { MINION_FIELDS } from '../../salt/operations/request-fields.js';
import { type Input, listOf, name, only, record, text } from '../../salt/operations/schema.js';
import { formOf, send } from '../media.js';
import type { HttpRoute } from './route.js';

const REFERENCE = { method: 'GET', tag: 'Reference', scope: 'render' } as const;
const SLS_QUERY = { 'saltenv?': name('Default: `base`.'), 'revision?': MINION_FIELDS['revision?'] };

export const REFERENCE_ROUTES: readonly HttpRoute[] = [
  ...(Object.keys(CATALOGS) as CatalogName[]).map(catalogRoute),
  {
    ...REFERENCE,
    name: 'sls',
    summary: 'List the SLS names of a saltenv',
    query: only(SLS_QUERY),
    replies: { 'application/json': record({ data: listOf(text(), 'Sorted.'), revision: REVISION }) },
    async handle({ service: { roots, runner } }, request, reply) {
      const { saltenv = 'base', revision } = request.query as Input<typeof SLS_QUERY>;
      const ref = await roots.current({ revision, saltenvs: [saltenv] });
      return send(reply, await runner.run('listSls', { ref, saltenv, form: formOf(request) }));
    },
  },
];

function catalogRoute(name: CatalogName): HttpRoute {
  const { summary, data } = CATALOGS[name];
  return {
    ...REFERENCE,
    name,
    summary,
    replies: { 'application/json': record({ data }) },
    handle: async ({ service }, request, reply) =>
      send(reply, await service.runner.run('listCatalog', { name, form: formOf(request) })),
  };
}
