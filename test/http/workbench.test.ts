import { expect, test } from 'vitest';
import { serveWithToken } from '../integrations/service.js';

const server = await serveWithToken();

test('the page needs no token, and its policy admits only its own files and one fresh nonce', async () => {
  const [first, second] = [await server.get('/'), await server.get('/')];
  const policy = first.headers.get('content-security-policy');
  expect(policy).toMatch(/^default-src 'none'; script-src 'self';/);
  expect(policy).not.toMatch(/unsafe|http|\*/);
  const [, nonce] = /'nonce-(\w+)'/.exec(policy);
  expect(first.text).toContain(`nonce="${nonce}"`);
  expect(second.text).not.toContain(nonce);
});

test('each file that the page names is served, and is sent only once', async () => {
  const paths = (await server.get('/')).text.match(/workbench\/[\w.]+/g);
  expect(paths.length).toBe(3);
  for (const path of paths) {
    const { status, headers } = await server.get(`/${path}`);
    const again = await server.get(`/${path}`, { 'if-none-match': headers.get('etag') });
    expect([status, again.status]).toEqual([200, 304]);
  }
});
