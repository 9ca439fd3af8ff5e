// Writes openapi/openapi.yaml from the routes' schemas. Run it with `npm run openapi`.
import { writeFileSync } from 'node:fs';
import { loadConfig } from '../dist/config/load.js';
import { startServer } from '../dist/http/server.js';
import { createLog } from '../dist/service/log.js';

const server = await startServer(
  loadConfig({ settings: { port: '0', workers: '1' } }, {}),
  createLog('warn'),
);
writeFileSync(new URL('../openapi/openapi.yaml', import.meta.url), server.app.swagger({ yaml: true }));
await server.drain();
