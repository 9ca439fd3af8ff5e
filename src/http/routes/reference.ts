import type { FastifyInstance } from 'fastify';
import { Type } from 'typebox';
import { checkShape, type Shape } from '../../config/shape.js';
import { fromPlain } from '../../python/values/plain.js';
import type { CatalogName } from '../../service/list-tasks.js';
import { SCHEMAS } from '../../service/schemas.js';
import type { Service } from '../../service/service.js';
import { formOf, send } from '../media.js';
import { documented } from '../openapi.js';
import { listOf, REVISION, record } from '../reply-schemas.js';

const CATALOGS: Record<CatalogName, string> = {
  variables: 'List the variables that templates get',
  functions: 'List the built-in functions, filters and tests',
  platforms: 'List the built-in platforms',
};

const SLS_DOC = documented({
  tag: 'Reference',
  summary: 'List the SLS names of a saltenv',
  scope: 'render',
  query: SCHEMAS.sls,
  replies: { 'application/json': record({ data: listOf(Type.String(), 'Sorted.'), revision: REVISION }) },
});

export function referenceRoutes(app: FastifyInstance, { roots, runner }: Service): void {
  for (const name of Object.keys(CATALOGS) as CatalogName[]) {
    const replies = { 'application/json': record({ data: Type.Unknown({ description: `The ${name}.` }) }) };
    app.get(
      `/${name}`,
      documented({ tag: 'Reference', summary: CATALOGS[name], scope: 'render', replies }),
      async (request, reply) => send(reply, await runner.run('listCatalog', { name, form: formOf(request) })),
    );
  }

  app.get('/sls', SLS_DOC, async (request, reply) => {
    checkShape(SCHEMAS.sls as Shape, fromPlain(request.query));
    const { saltenv = 'base', revision } = request.query as { saltenv?: string; revision?: string };
    const ref = await roots.current({ revision, saltenvs: [saltenv] });
    return send(reply, await runner.run('listSls', { ref, saltenv, form: formOf(request) }));
  });
}
