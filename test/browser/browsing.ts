/**
 * A real browser: Chromium, or with SALTERN_BROWSER=firefox a stock Firefox, which Playwright drives by WebDriver BiDi.
 * CHROMIUM and FIREFOX name them if they are not on the PATH, and SCREENSHOTS a folder for pictures.
 */
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { delimiter, join } from 'node:path';
import { chromium, firefox } from 'playwright-core';
import { afterAll, expect, onTestFinished } from 'vitest';

const { SALTERN_BROWSER = 'chromium', SCREENSHOTS, PATH = '' } = process.env;

function programOf(variable, ...names) {
  const paths = PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  const found = process.env[variable] ?? paths.find((path) => existsSync(path));
  if (!found) throw new Error(`there is no ${names[0]} on the PATH: install it, or set ${variable}`);
  return found;
}

export const browser = await (SALTERN_BROWSER === 'firefox'
  ? firefox.launch({ channel: 'moz-firefox', executablePath: programOf('FIREFOX', 'firefox-esr', 'firefox') })
  : chromium.launch({
      executablePath: programOf('CHROMIUM', 'chromium'),
      args: ['--disable-gpu', '--disable-quic'],
    }));
afterAll(() => browser.close());

/** A page of its own. The test fails if a script on it does, breaks its policy, or asks for anything outside `url`. */
export async function newPage(url, options = {}) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 900 }, ...options });
  context.setDefaultTimeout(60_000);
  const faults = [];
  context.on('weberror', (event) => faults.push(event.error().message));
  context.on('console', (message) => {
    // Chromium itself tries an inline style when typing replaces a selection, and loses nothing by the refusal.
    if (/^(?!Applying inline style).*Content Security Policy/.test(message.text()))
      faults.push(message.text());
  });
  await context.route(
    (address) => !address.href.startsWith(`${url}/`),
    (route) => {
      faults.push(`asked for ${route.request().url()}`);
      return route.abort();
    },
  );
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  return context.newPage();
}

/** In Firefox, Playwright would add a style for the picture, which the page's policy refuses. */
export async function capture(target, name) {
  if (SCREENSHOTS && SALTERN_BROWSER === 'chromium')
    await target.screenshot({ path: join(SCREENSHOTS, `${name.replace(/\W+/g, '-')}.png`) });
}

/** A proxy that serves `server` under a path, and says nothing of that path to it. While `down`, it answers 502. */
export async function underPrefix(server) {
  const prefix = '/tools/saltern';
  const proxied = { url: '', down: false };
  const proxy = createServer((incoming, outgoing) => {
    const { method, headers, url } = incoming;
    if (proxied.down) return outgoing.writeHead(502).end();
    if (!url.startsWith(`${prefix}/`)) return outgoing.writeHead(404).end();
    const onward = request(server.url + url.slice(prefix.length), { method, headers }, (reply) =>
      reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers)),
    );
    incoming.pipe(onward.on('error', () => outgoing.destroy()));
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => proxy.close().closeAllConnections());
  proxied.url = `http://127.0.0.1:${proxy.address().port}${prefix}`;
  return proxied;
}
