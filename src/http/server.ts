import type { ServerOptions } from 'node:https';
import { createSecureContext } from 'node:tls';
import type { FastifyInstance } from 'fastify';
import type { Logger } from 'pino';
import { Fault } from '../base/fault.js';
import { readBytes } from '../config/document.js';
import type { Config } from '../config/load.js';
import type { Settings } from '../config/settings.js';
import { Pool } from '../service/pool/pool.js';
import { Service } from '../service/service.js';
import { checkExposure } from './access.js';

export interface Server {
  readonly app: FastifyInstance;
  readonly url: string;
  /** Stops listening, lets the requests under way finish for up to `drain_time`, and ends the render processes. */
  drain(): Promise<void>;
}

const IDLE_SWEEP = 50;

/** Resolves once it can render. Fails with a Fault that says what to change, and then leaves nothing running. */
export async function startServer(config: Config, log: Logger): Promise<Server> {
  const { settings } = config;
  checkExposure(settings);
  const https = readTls(settings);
  const pool = new Pool(config, log);
  // Fastify loads while the render processes start and the roots are read.
  const [service, { buildApp }] = await Promise.all([Service.open(config, pool, log), import('./app.js')]);
  try {
    const [app] = await Promise.all([buildApp(service, log, https), pool.ready()]);
    const url = await listen(app, settings);
    return { app, url, drain: () => drain(app, settings.drain_time).finally(() => service.close()) };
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
      listenTextResolver: (url) => `listening at ${url}, with Swagger UI at ${url}/docs`,
    });
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    const why = code === 'EADDRINUSE' ? 'it is in use; choose another with --port' : code;
    throw new Fault('bad_request', `cannot listen on ${host} port ${port}: ${why}`);
  }
}

async function drain(app: FastifyInstance, time: number): Promise<void> {
  // A kept-alive connection that was busy when the server closed would otherwise stay open.
  const sweep = setInterval(() => app.server.closeIdleConnections(), IDLE_SWEEP);
  const deadline = setTimeout(() => app.server.closeAllConnections(), time);
  await app.close();
  clearInterval(sweep);
  clearTimeout(deadline);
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
