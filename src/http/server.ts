import type { ServerOptions } from 'node:https';
import { createSecureContext } from 'node:tls';
import type { FastifyInstance } from 'fastify';
import { Fault } from '../base/fault.js';
import { readBytes } from '../config/document.js';
import type { Config } from '../config/load.js';
import type { Settings } from '../config/settings.js';
import { RENDER_PROGRAM } from '../project/open.js';
import type { ServerLog } from '../service/log.js';
import { Pool } from '../service/pool/pool.js';
import { Service } from '../service/service.js';
import { checkExposure } from './access.js';
import { drainer } from './drain.js';

export interface Server {
  readonly app: FastifyInstance;
  readonly url: string;
  /** Stops listening, lets the requests under way finish for up to `drain_time`, and ends the render processes. */
  drain(): Promise<void>;
}

/**
 * Resolves once it can render. Fails with a Fault that says what to change, or because `signal` aborted, and then
 * leaves nothing running.
 */
export async function startServer(config: Config, log: ServerLog, signal?: AbortSignal): Promise<Server> {
  const { settings } = config;
  checkExposure(settings);
  const https = readTls(settings);
  if (settings.tokens.length === 0) log.warn('there are no tokens, so every caller has every scope');
  const pool = new Pool(config, { program: RENDER_PROGRAM, log });
  // Fastify loads while the render processes start and the roots are read.
  const [service, { buildApp }] = await Promise.all([
    Service.open(config, pool, log, signal),
    import('./app.js'),
  ]);
  try {
    const [app] = await Promise.all([buildApp(service, log, https), pool.ready()]);
    const drain = drainer(app, settings.drain_time);
    signal?.throwIfAborted();
    const url = await listen(app, settings);
    return { app, url, drain: () => drain().finally(() => service.close()) };
  } catch (error) {
    await service.close();
    throw error;
  }
}

async function listen(app: FastifyInstance, { host, port }: Settings): Promise<string> {
  await app.ready();
  try {
    return await app.listen({
      host,
      port,
      listenTextResolver: (url) =>
        `listening at ${url}, with the workbench there and Swagger UI at ${url}/docs`,
    });
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    const why = code === 'EADDRINUSE' ? 'it is in use; choose another with --port' : code;
    throw new Fault('bad_request', `cannot listen on ${host} port ${port}: ${why}`);
  }
}

function readTls({ 'tls.cert': cert, 'tls.key': key }: Settings): ServerOptions | undefined {
  if (cert === undefined && key === undefined) return undefined;
  if (cert === undefined || key === undefined)
    throw new Fault('bad_request', 'TLS needs both tls.cert and tls.key');
  const pair = { cert: readBytes(cert, 'tls.cert'), key: readBytes(key, 'tls.key') };
  try {
    createSecureContext(pair);
  } catch {
    throw new Fault('bad_request', 'tls.cert and tls.key must be a PEM certificate and its unencrypted key');
  }
  return pair;
}
