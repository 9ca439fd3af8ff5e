// Writes openapi/openapi.yaml and src/client/generated/ from the routes' descriptors. Run it with `npm run openapi`.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { loadConfig } from '../dist/config/load.js';
import { clientSource } from '../dist/http/client-source.js';
import { HTTP_ROUTES } from '../dist/http/routes/index.js';
import { startServer } from '../dist/http/server.js';
import { createLog } from '../dist/service/log.js';

for (const [name, source] of Object.entries(clientSource(HTTP_ROUTES))) {
  const path = `src/client/generated/${name}`;
  writeFileSync(
    path,
    execFileSync('npx', ['biome', 'format', `--stdin-file-path=${path}`], { input: source }),
  );
}

const server = await startServer(
  loadConfig({ settings: { port: '0', workers: '1' } }, {}),
  createLog('warn'),
);
writeFileSync(new URL('../openapi/openapi.yaml', import.meta.url), server.app.swagger({ yaml: true }));
await server.drain();
