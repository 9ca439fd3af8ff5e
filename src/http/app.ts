/** The HTTP layer. routes/index.ts lists the routes, each with its documentation and one call of the service. */
import type { ServerOptions } from 'node:https';
import { type FastifyInstance, type FastifyServerOptions, fastify, LogController } from 'fastify';
import type { ServerLog } from '../service/log.js';
import type { Pool } from '../service/pool/pool.js';
import type { Service } from '../service/service.js';
import { guard } from './access.js';
import { boundBodies } from './in-flight.js';
import { acceptBodies } from './media.js';
import { createMetrics } from './metrics.js';
import { observe, requestId } from './observe.js';
import { serveDocs } from './openapi.js';
import { answerProblems, sendClientProblem, sendProblem } from './problems.js';
import { addRoutes } from './routes/index.js';
import { serveWorkbench } from './workbench.js';

/** Milliseconds for a request to arrive whole. */
const ARRIVAL_TIME = 120_000;

export async function buildApp(
  service: Service<Pool>,
  log: ServerLog,
  https?: ServerOptions,
): Promise<FastifyInstance> {
  const { settings } = service.config;
  const app = fastify({
    https,
    loggerInstance: log,
    // observe.ts writes one line for a request, with its id, which is cheaper than a logger for each.
    childLoggerFactory: (logger) => logger,
    logController: new LogController({ disableRequestLogging: true }),
    genReqId: requestId,
    bodyLimit: settings['limits.body'],
    requestTimeout: ARRIVAL_TIME,
    return503OnClosing: false,
    frameworkErrors: sendProblem,
    clientErrorHandler: sendClientProblem,
  } as FastifyServerOptions);
  // The schemas only document here. Bodies are checked against them where they are parsed (service/request.ts).
  app.setValidatorCompiler(() => () => true);
  app.setSerializerCompiler(() => (data) => JSON.stringify(data));

  const metrics = createMetrics(service, log.output, boundBodies(app, settings['limits.in_flight']));
  observe(app, metrics);
  guard(app, settings);
  answerProblems(app);
  acceptBodies(app);
  await serveDocs(app);
  serveWorkbench(app);
  addRoutes(app, { service, metrics });
  return app;
}
