/**
 * Swagger UI in real Chromium: `npm run test:browser`. CHROMIUM names the browser if `chromium` is not
 * on the PATH, and SCREENSHOTS a folder for pictures of the page.
 */
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { serveWithToken, TOKEN } from '../integrations/service.js';
import { serve } from '../service/serving.js';

const { CHROMIUM, SCREENSHOTS, PATH = '' } = process.env;
const executablePath =
  CHROMIUM ??
  PATH.split(delimiter)
    .map((folder) => join(folder, 'chromium'))
    .find((path) => existsSync(path));
if (!executablePath) throw new Error('there is no chromium on the PATH: install it, or set CHROMIUM');

const browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
const open = await serve();
afterAll(() => browser.close());

const { paths } = await (await fetch(`${open.url}/docs/json`)).json();
const OPERATIONS = Object.entries(paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, { requestBody }]) => ({ method, path, requestBody })),
);

/** The page. The test fails if a script on it does, or if it asks another host for anything. */
async function visit({ url }) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  await page.route(
    (address) => address.origin !== url,
    (route) => {
      faults.push(`asked for ${route.request().url()}`);
      return route.abort();
    },
  );
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(`${url}/docs`);
  await page.locator('.opblock').first().waitFor();
  return page;
}

async function expand(page, method, path) {
  const block = page.locator(`.opblock-${method}`, { has: page.locator(`[data-path="${path}"]`) });
  await block.locator('.opblock-summary-control').click();
  await block.getByRole('button', { name: 'Execute' }).waitFor();
  return block;
}

/** Presses Execute, and gives the request that went out with what the page shows of the reply. */
async function execute(block, path) {
  const clear = block.getByRole('button', { name: 'Clear', exact: true });
  if (await clear.isVisible()) await clear.click();
  const shown = block.locator('.live-responses-table .response');
  await shown.waitFor({ state: 'detached' });
  const [request] = await Promise.all([
    block.page().waitForRequest((sent) => new URL(sent.url()).pathname === path),
    block.getByRole('button', { name: 'Execute' }).click(),
  ]);
  const status = await shown.locator('.response-col_status').innerText();
  return { request, status, body: await shown.locator('.response-col_description').innerText() };
}

async function capture(target, name) {
  if (SCREENSHOTS) await target.screenshot({ path: join(SCREENSHOTS, `${name.replace(/\W+/g, '-')}.png`) });
}

test('the page lists every route', async () => {
  const page = await visit(open);
  expect(await page.title()).toBe('saltern');
  expect(OPERATIONS.map(({ path }) => path)).toEqual(expect.arrayContaining(['/render', '/batch', '/diff']));
  expect(await page.locator('.opblock').count()).toBe(OPERATIONS.length);
  await capture(page.locator('body'), 'page');
});

test.each(OPERATIONS)('$path works as the page has it', async ({ method, path, requestBody }) => {
  const block = await expand(await visit(open), method, path);
  const examples = requestBody ? Object.entries(requestBody.content['application/json'].examples) : [[]];
  expect(examples).not.toEqual([]);
  for (const [title, example] of examples) {
    if (title)
      await block.locator('.opblock-section-request-body .examples-select select').selectOption(title);
    const { request, status, body } = await execute(block, path);
    await capture(block, `${method} ${path} ${title ?? ''}`);
    expect(request.postDataJSON()).toEqual(example?.value ?? null);
    expect(status, body).toBe('200');
    // What Swagger UI says when it cannot show a reply.
    expect(body).not.toMatch(/Unrecognized response type|can't parse JSON/);
  }
});

test.each([
  ['/render', 'application/yaml', 'chrony-config:'],
  ['/render', 'text/plain', 'name: /etc/chrony/chrony.conf'],
  ['/diff', 'text/markdown', '###'],
])('%s shows its reply as %s', async (path, type, part) => {
  const block = await expand(await visit(open), 'post', path);
  await block.locator('.response-control-media-type--accept-controller select').selectOption(type);
  const { status, body } = await execute(block, path);
  expect([status, body]).toEqual(['200', expect.stringContaining(`content-type: ${type}`)]);
  expect(body).toContain(part);
});

test('Authorize adds the token, and Logout takes it away', async () => {
  const page = await visit(await serveWithToken());
  const block = await expand(page, 'post', '/top');
  const dialog = page.locator('.modal-ux');
  const authorize = page.getByRole('button', { name: 'Authorize', exact: true });
  const refused = { status: expect.stringMatching(/^401/), body: expect.stringContaining('unauthorized') };
  expect(await execute(block, '/top')).toMatchObject(refused);
  await capture(block, 'unauthorized');

  await authorize.click();
  await dialog.getByRole('textbox').fill(TOKEN);
  await capture(page, 'authorize');
  await dialog.getByText('Authorize', { exact: true }).click();
  await dialog.getByText('Close').click();
  expect(await execute(block, '/top')).toMatchObject({
    status: '200',
    body: expect.stringContaining('chrony'),
  });

  await authorize.click();
  await dialog.getByText('Logout').click();
  await dialog.getByText('Close').click();
  expect(await execute(block, '/top')).toMatchObject(refused);
});
