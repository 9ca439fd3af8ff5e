import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { folderOf, serve } from '../service/serving.js';

export const PACKAGE = fileURLToPath(new URL('../..', import.meta.url));
export const TOKEN = 'a-token-for-the-tests';

/** A server that wants TOKEN. With no roots in `master`, it serves the bundled examples. */
export function serveWithToken(master = {}, settings = {}) {
  const saltern = { tokens: [{ token: TOKEN, scopes: ['render', 'pillar', 'admin'] }], ...settings };
  const folder = folderOf({ config: JSON.stringify({ ...master, saltern }) });
  return serve({ SALTERN_CONFIG: join(folder, 'config') });
}
