/** Ways into the workbench: the keyboard, a phone, tokens and a proxy. */
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { capture, underPrefix } from './browsing.js';
import { MARKUP, SITE, serveExamples, serveSite, shows, visit } from './workbench.js';

const [ALL, RENDER, ADMIN] = [
  'a-token-with-all-scopes',
  'a-token-that-only-renders',
  'a-token-for-admins-only',
];
const tokens = [
  { token: ALL, scopes: ['render', 'pillar'] },
  { token: RENDER, scopes: ['render'] },
  { token: ADMIN, scopes: ['admin'] },
];
const [examples, site, guarded] = await Promise.all([
  serveExamples(),
  serveSite(),
  serveSite(SITE, { tokens }),
]);

test('it works by keyboard, and markup in a file stays text', async () => {
  const { page, result, marked, source } = await visit(site);
  await source.waitFor();
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await press('ControlOrMeta+p');
  await page.locator('.find:focus').waitFor();
  await page.keyboard.type('onerror');
  await page.locator('.row.match').waitFor();
  await press('ArrowDown', 'Enter');
  await shows(result, MARKUP);
  await source.focus();
  await press('Escape', 'Tab');
  expect(await source.evaluate((editor) => editor === document.activeElement)).toBe(false);
  await page.getByRole('textbox', { name: 'Rendered text' }).press('Enter');
  await shows(marked, MARKUP);
  await press('Alt+Shift+Digit6');
  await page.getByRole('application').press('ArrowDown');
  await press('Enter');
  await shows(page.locator('.neighbours'), MARKUP);
  expect(await page.locator('img').count()).toBe(1);
});

test('a narrow, dark screen shows one column at a time', async () => {
  const { page, result, source, button } = await visit(examples, '', {
    viewport: { width: 390, height: 780 },
    colorScheme: 'dark',
  });
  await shows(source, 'chrony-config');
  await capture(page, 'workbench narrow');
  expect(await result.isVisible()).toBe(false);
  await button('Result').click();
  await result.getByText('chrony-package').click();
  await source.waitFor();
  const look = () =>
    page.evaluate(() => [
      document.documentElement.scrollWidth,
      getComputedStyle(document.body).backgroundColor,
    ]);
  expect(await look()).toEqual([390, 'rgb(15, 18, 22)']);
  await button('Switch between light and dark').click();
  expect(await look()).toEqual([390, 'rgb(246, 247, 248)']);
});

test("under a proxy's path it asks for a token, keeps it for the tab, and gives a curl that runs", async () => {
  const proxied = await underPrefix(guarded);
  const { page, result, source, button } = await visit(proxied, 'file=states:app/init.sls');
  const give = async (token) => {
    await page.getByLabel('Token', { exact: true }).fill(token);
    await page.keyboard.press('Enter');
  };
  await give('not-a-token-of-this-server');
  await shows(page.getByRole('dialog'), 'does not know this token');
  await capture(page, 'workbench token');
  await give(ADMIN);
  await shows(page.getByRole('dialog'), 'lacks the scope “render”');
  await give(RENDER);
  await shows(page.locator('.banner'), 'lacks the scope “pillar”');
  await shows(result, '{port: 1 }');
  await button('Change the token').click();
  await give(ALL);
  await shows(result, '{port: 8443 }');
  await page.reload();
  await source.press('ControlOrMeta+End');
  await page.keyboard.insertText("# it's $HOME\nEOF: test.nop\n");
  await shows(result, 'EOF: test.nop');
  expect(await page.evaluate(() => location.href + JSON.stringify(localStorage))).not.toContain(ALL);

  await button('Copy as curl').click();
  const command = await page.getByLabel('Text to copy').inputValue();
  expect(command).not.toContain(ALL);
  // The file keeps its own line ends.
  expect(command).toContain('$HOME\\r\\nEOF');
  const { stdout } = await promisify(execFile)('sh', ['-c', command], {
    env: { PATH: process.env.PATH, SALTERN_TOKEN: ALL },
  });
  expect(JSON.parse(stdout).text).toMatch(/port: 8443.*it's \$HOME/s);
});

test('it says when the server is gone, and goes on when it is back', async () => {
  const proxied = await underPrefix(examples);
  const { page, result, write } = await visit(proxied, 'file=local:_scratch.jinja');
  await shows(result, 'Welcome to web1');
  proxied.down = true;
  await write('{{ 6 * 7 }}');
  await shows(page.locator('.banner'), 'The server does not answer');
  proxied.down = false;
  // The next heartbeat takes the banner away, and asks everything again.
  await page.locator('.banner').waitFor({ state: 'detached' });
  await shows(result, '42');
});

test('Escape at the token dialog leaves a way back to it', async () => {
  const { page, button, source } = await visit(guarded);
  await page.getByLabel('Token', { exact: true }).press('Escape');
  await shows(page.locator('.banner'), 'shows nothing without a token');
  await capture(page, 'workbench no token');
  await button('Give a token').click();
  await page.getByLabel('Token', { exact: true }).fill(ALL);
  await page.keyboard.press('Enter');
  await source.waitFor();
});
