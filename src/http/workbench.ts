/** Serves the workbench, which scripts/workbench.mjs builds from src/workbench/. The page holds no data, so it is open. */
import { hash, randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import type { FastifyInstance } from 'fastify';

const FOLDER = new URL('../workbench/', import.meta.url);
const ASSETS = { 'main.js': 'text/javascript', 'main.css': 'text/css', 'icon.svg': 'image/svg+xml' };
const HIDDEN = { schema: { hide: true } };

/** CodeMirror writes its styles into one element, which the nonce admits. */
function policy(nonce: string): string {
  return [
    "default-src 'none'",
    "script-src 'self'",
    `style-src 'self' 'nonce-${nonce}'`,
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join('; ');
}

export function serveWorkbench(app: FastifyInstance): void {
  app.get('/', HIDDEN, async (_request, reply) => {
    const nonce = randomBytes(16).toString('hex');
    const page = await readFile(new URL('index.html', FOLDER), 'utf8');
    reply.type('text/html; charset=utf-8').headers({
      'content-security-policy': policy(nonce),
      'cache-control': 'no-store',
      'referrer-policy': 'no-referrer',
      'x-content-type-options': 'nosniff',
    });
    return page.replace('NONCE', nonce);
  });
  for (const [name, type] of Object.entries(ASSETS)) {
    let asset: { bytes: Buffer; etag: string } | undefined;
    app.get(`/workbench/${name}`, HIDDEN, async (request, reply) => {
      if (!asset) {
        const bytes = await readFile(new URL(name, FOLDER));
        asset = { bytes, etag: `"${hash('sha256', bytes, 'base64url')}"` };
      }
      reply.headers({ etag: asset.etag, 'cache-control': 'no-cache', 'x-content-type-options': 'nosniff' });
      if (request.headers['if-none-match']?.includes(asset.etag)) return reply.code(304).send();
      return reply.type(`${type}; charset=utf-8`).send(asset.bytes);
    });
  }
}
