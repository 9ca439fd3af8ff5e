/** Swagger UI in real Chromium: `npm run test:browser`. */
import { expect, test } from 'vitest';
import { serveWithToken, TOKEN } from '../integrations/service.js';
import { serve } from '../service/serving.js';
import { capture, newPage, underPrefix } from './browsing.js';

const open = await serve();

const { paths } = await (await fetch(`${open.url}/docs/json`)).json();
const OPERATIONS = Object.entries(paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, { requestBody }]) => ({ method, path, requestBody })),
);

async function visit({ url }) {
  const page = await newPage(url);
  await page.goto(`${url}/docs`);
  await page.locator('.opblock').first().waitFor();
  return page;
}

async function expand(page, method, path) {
  const block = page.locator(`.opblock-${method}`, { has: page.locator(`[data-path="${path}"]`) });
  await block.locator('.opblock-summary-control').click();
  await block.getByRole('button', { name: 'Execute' }).waitFor();
  // The button comes before the route's description is resolved, and before its example is filled in.
  await block.locator('.responses-table .response').first().waitFor();
  if (paths[path][method].requestBody)
    await expect.poll(() => block.locator('textarea').inputValue()).not.toBe('');
  return block;
}

/** Presses Execute, and gives the request that went out with what the page shows of the reply. */
async function execute(block, path) {
  const clear = block.getByRole('button', { name: 'Clear', exact: true });
  if (await clear.isVisible()) await clear.click();
  const shown = block.locator('.live-responses-table .response');
  await shown.waitFor({ state: 'detached' });
  const [request] = await Promise.all([
    block.page().waitForRequest((sent) => new URL(sent.url()).pathname.endsWith(path)),
    block.getByRole('button', { name: 'Execute' }).click(),
  ]);
  const status = await shown.locator('.response-col_status').innerText();
  return { request, status, body: await shown.locator('.response-col_description').innerText() };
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
  expect(await page.locator('svg.locked').count()).toBe(0);
  await capture(block, 'unauthorized');

  await authorize.click();
  await dialog.getByRole('textbox').fill(TOKEN);
  await capture(page, 'authorize');
  await dialog.getByText('Authorize', { exact: true }).click();
  await dialog.getByText('Close').click();
  await page.reload();
  await block.locator('svg.locked').waitFor();
  expect(await execute(block, '/top')).toMatchObject({
    status: '200',
    body: expect.stringContaining('chrony'),
  });

  await authorize.click();
  await dialog.getByText('Logout').click();
  await dialog.getByText('Close').click();
  expect(await execute(block, '/top')).toMatchObject(refused);
  await page.reload();
  expect(await execute(block, '/top')).toMatchObject(refused);
});

test('a template can be pasted as YAML, and its failure is shown as lines', async () => {
  const block = await expand(await visit(open), 'post', '/render');
  await block.locator('.body-param-content-type select').selectOption('application/yaml');
  await block
    .locator('.opblock-section-request-body .examples-select select')
    .selectOption('Inline text, with an answer');
  const body = block.locator('textarea');
  await expect.poll(() => body.inputValue()).toMatch(/^source: \|\n {2}kernel/);
  expect(await execute(block, '/render')).toMatchObject({
    status: '200',
    body: expect.stringContaining('6.1.0'),
  });

  await body.fill('source: |\n  a: 1\n  b: {{ nothing }}\n');
  for (const type of ['text/plain', 'application/yaml']) {
    await block.locator('.response-control-media-type--accept-controller select').selectOption(type);
    expect((await execute(block, '/render')).body).toMatch(/1 \| a: 1\n *> 2 \| b: \{\{ nothing/);
    await capture(block, `failure as ${type}`);
  }

  await body.fill('source: |\n{% set a = 1 %}\n');
  expect((await execute(block, '/render')).body).toContain('not indented');
});

test("the page works under a proxy's path, and links to the workbench there", async () => {
  const proxied = await underPrefix(open);
  const page = await visit(proxied);
  const link = page.getByRole('link', { name: 'workbench' });
  expect(await link.evaluate((anchor) => anchor.href)).toBe(`${proxied.url}/`);
  const { request, status } = await execute(await expand(page, 'post', '/top'), '/top');
  expect([request.url(), status]).toEqual([`${proxied.url}/top`, '200']);
});
