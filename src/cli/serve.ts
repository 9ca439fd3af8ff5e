import type { Command } from 'commander';
import type { Flags } from '../config/load.js';
import { growYoungToLimit, keepHeapSmall, letYoungGrow, optimizeEarly } from '../service/v8-flags.js';
import { withRootOptions } from './options.js';

interface ServeOptions extends Flags {
  readonly host?: string;
  readonly port?: string;
  readonly minions?: string;
  readonly workers?: string;
  readonly logLevel?: string;
  readonly allowUnauthenticated?: boolean;
}

/** Milliseconds that the log's reader gets for the last lines. */
const LOG_PATIENCE = 1000;

export function addServe(program: Command): void {
  withRootOptions(program.command('serve'))
    .description('serve the roots over HTTP; with none, the bundled examples')
    .option('-m, --minions <file>', 'an inventory of minions, which is watched')
    .option('--host <host>', 'the address to listen on (default: 127.0.0.1)')
    .option('--port <port>', 'the port to listen on (default: 8080)')
    .option('--workers <count>', 'render processes (default: one for each core)')
    .option('--log-level <level>', 'debug, info, warn, error or silent (default: info)')
    .option('--allow-unauthenticated', 'serve other machines though there are no tokens')
    .action(serve);
}

async function serve({
  host,
  port,
  minions,
  workers,
  logLevel,
  allowUnauthenticated,
  ...flags
}: ServeOptions): Promise<void> {
  const stop = new AbortController();
  // The listeners stay: under npm one Ctrl-C arrives twice, and must not cut the draining short.
  const signalled = new Promise((resolve) => process.on('SIGTERM', resolve).on('SIGINT', resolve));
  signalled.then(() => stop.abort());
  letYoungGrow(false);
  // Loaded here, so that the other commands do not wait for them.
  const [{ loadConfig }, { createLog }, { startServer }] = await Promise.all([
    import('../config/load.js'),
    import('../service/log.js'),
    import('../http/server.js'),
  ]);
  const config = loadConfig({
    ...flags,
    settings: {
      host,
      port,
      minions,
      workers,
      log_level: logLevel,
      allow_unauthenticated: allowUnauthenticated?.toString(),
    },
  });
  keepHeapSmall();
  const log = createLog(config.settings.log_level);
  for (const note of config.notes) log.warn(note);
  if (config.examples) log.info('no roots are set, so the bundled examples are served');
  try {
    const server = await startServer(config, log, stop.signal);
    optimizeEarly();
    growYoungToLimit();
    log.info({ signal: await signalled }, 'draining');
    await server.drain();
  } catch (error) {
    if (!stop.signal.aborted) throw error;
  }
  log.info('stopped');
  await log.output.settle(LOG_PATIENCE);
  // With the host `localhost` Fastify has a second server, whose idle connections would keep the process alive.
  process.exit();
}
