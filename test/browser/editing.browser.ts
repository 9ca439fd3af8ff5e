/** Editing in the workbench. It runs in Firefox too. */
import { expect, test } from 'vitest';
import { capture, newPage } from './browsing.js';
import { hold, serveExamples, serveSite, shows, visit } from './workbench.js';

const [examples, site] = await Promise.all([serveExamples(), serveSite()]);

test('an edit shows as one types, survives a reload, and never reaches the roots', async () => {
  const { page, source, result, problems, button } = await visit(examples);
  await shows(result, 'name: /etc/chrony/chrony.conf');
  await shows(problems, 'No problems');
  // The policy admits CodeMirror's own styles.
  expect(await source.evaluate((editor) => getComputedStyle(editor.parentElement).display)).toBe('flex');
  await source.press('ControlOrMeta+End');
  await page.keyboard.type('    - backup: {{ 6 * 7 }}');
  await shows(result, 'backup: 42');
  await page.reload();
  await shows(result, 'backup: 42');
  await shows(page.locator('footer'), /1 edited file.*never change the roots/);
  expect((await examples.get('/file?path=chrony/config.sls')).json.text).not.toContain('backup');
  await button('Revert').click();
  await shows(result, /pkg: chrony-packageClick/);
});

test('an error is marked at its line, and a suggestion mends it', async () => {
  const { page, settled, write, result, problems } = await visit(examples, 'file=local:_scratch.sls');
  await write('a:\n  test.nop:\n    - name: {{ grains.os_famly }}\n');
  await shows(page.locator('.cm-lintRange-error'), /^os_famly$/);
  await shows(problems, 'Scratch:3');
  await settled();
  await page.locator('.cm-lint-marker-error').hover();
  await capture(page, 'workbench error');
  await page.getByRole('button', { name: 'Change to os_family' }).click();
  await shows(result, 'name: Debian');

  await write('a:\n  test.nop:\n    - require: [nothing]\n');
  await shows(problems, 'missing_requisite');
  await shows(page.locator('.cm-lintRange-error'), /^nothing$/);
  await write('a: {{ 1 + 1 }}\n b: [\n');
  await shows(page.locator('.result .cm-content'), 'a: 2');
  await shows(problems, /yaml.*Scratch:2/);
});

test("a rendered line leads to what wrote it, and a pillar's key to what set it", async () => {
  const { page, result, marked, tab, button, write } = await visit(site, 'file=states:app/init.sls');
  await result.getByText('root').click();
  await shows(page.locator('.source h2'), 'app/lib.jinja');
  await shows(marked, /^- user: root$/);
  await shows(result, 'file.managed');
  await tab('Minion');
  await button('pillar/port.sls:1').click();
  await shows(marked, 'port: 8443');
  await write('port: 22\n');
  await tab('Text');
  await shows(result, '{port: 22 }');
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain('port');
});

test.each([
  ['as used by', 'file=states:app/lib.jinja&tab=data', 'map', 'app', 'from=app'],
  ['Target', 'file=local:_scratch.sls&tab=changes&fleet=*', 'diff', 'web1', 'fleet=web1'],
  ['id', 'file=states:app/init.sls', 'minions', 'mail1', 'id=mail1'],
])(
  'a reply that comes while one types in “%s” leaves the typing alone',
  async (label, view, route, text, kept) => {
    const page = await newPage(site.url);
    const release = await hold(page, route);
    await page.goto(`${site.url}/#${view}`);
    const field = page
      .getByRole('textbox', { name: label, exact: true })
      .or(page.getByRole('combobox', { name: label }));
    await field.press('ControlOrMeta+a');
    await page.keyboard.type(text);
    release();
    await page.getByRole('tabpanel').locator('.outcome').waitFor();
    expect(await field.inputValue()).toBe(text);
    await page.keyboard.press('Enter');
    await expect.poll(() => page.url()).toContain(kept);
  },
);

test('Scratch opens in the language that was used last', async () => {
  const { page, write, open, source, result } = await visit(site, 'file=local:_scratch.sls');
  await page.getByLabel('Language').selectOption('Go');
  await shows(source, '.grains.id');
  await write('mine {{ .grains.id }}');
  await open('Context');
  await open('Scratch');
  await shows(source, 'mine');
  await shows(result, 'mine db1');
});

test('a discarded file can be brought back, also after a reload', async () => {
  const { page, find, button, title, write, source, result } = await visit(site, 'file=states:top.sls');
  await source.waitFor();
  await find.fill('neu/größe.sls');
  await button('Create neu/größe.sls').click();
  await shows(title, 'größe.sls');
  await write('only: test.nop\n');
  await button('Discard').click();
  await button('Bring it back').waitFor();
  await page.reload();
  await button('Bring it back').click();
  await shows(result, 'only: test.nop');
});
