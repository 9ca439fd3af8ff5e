/** The language server's help in the workbench's editor. */
import { expect, test } from 'vitest';
import { capture } from './browsing.js';
import { hold, MARKUP, PHONE, SITE, serveExamples, serveSite, shows, visit } from './workbench.js';

const [examples, site] = await Promise.all([serveExamples(), serveSite()]);

async function helped(server, view, options = {}) {
  const parts = await visit(server, view, options);
  const { page, source, problems, settled } = parts;
  await source.waitFor();
  await shows(problems, /No problems|\d (error|warning)/);
  await settled();
  /** The middle of the first character of `piece`, where the editor first shows it. */
  const pointOf = (piece) =>
    source.evaluate((editor, piece) => {
      const line = [...editor.children].find(({ textContent }) => textContent.includes(piece));
      let left = line.textContent.indexOf(piece);
      const walker = document.createTreeWalker(line, NodeFilter.SHOW_TEXT);
      while (left >= walker.nextNode().length) left -= walker.currentNode.length;
      const range = new Range();
      range.setStart(walker.currentNode, left);
      range.setEnd(walker.currentNode, left + 1);
      const { x, y, width, height } = range.getBoundingClientRect();
      return [x + width / 2, y + height / 2];
    }, piece);
  return {
    ...parts,
    hover: page.getByRole('tooltip'),
    list: page.getByRole('listbox', { name: 'Completions' }),
    offer: page.getByRole('region', { name: 'Help' }),
    point: async (piece) => page.mouse.move(...(await pointOf(piece))),
    click: async (piece) => page.mouse.click(...(await pointOf(piece))),
    press: (key) => page.keyboard.press(key),
  };
}

test('a hover has the value, and leads to the line that set it', async () => {
  const { page, point, hover, title, marked } = await helped(examples, 'file=states:chrony/config.sls');
  await point('root_group');
  await shows(hover, /'root'set at chrony\/defaults.yaml:\d+for web1 on debian-12/);
  await capture(page, 'help hover');
  await hover.getByRole('button').click();
  await shows(title, 'defaults.yaml');
  await shows(marked, 'root_group: root');
});

test('a hover by keyboard agrees with the result, and a value stays text', async () => {
  const { page, click, press, hover, open, write, result, title, source, settled } = await helped(
    site,
    'file=states:app/files/conf.j2&minion=web1',
  );
  await open('Context');
  await write(`port: '${MARKUP}'\n`);
  await shows(result, `listen ${MARKUP}`);
  await page.goBack();
  await shows(title, 'conf.j2');
  await shows(source, 'listen');
  await settled();
  await click('port');
  await page.mouse.move(0, 0);
  await press('F1');
  await shows(hover, `'${MARKUP}'for web1`);
  expect(await page.locator('img').count()).toBe(1);
  await press('Escape');
  await hover.waitFor({ state: 'detached' });
});

test('completion offers the keys that the minion has', async () => {
  const { page, write, list, press, result, source } = await helped(examples, 'file=local:_scratch.sls');
  await write("{% from 'chrony/map.jinja' import chrony %}\na:\n  test.nop:\n    - name: {{ chrony");
  await page.keyboard.type('.');
  await shows(list, /root_group.*root/);
  await capture(page, 'help completion');
  await page.keyboard.type('root_g');
  const fresh = page.locator('.cm-tooltip-autocomplete:not(.cm-tooltip-autocomplete-disabled)');
  await shows(fresh, /^root_group'?root'?$/);
  await press('Tab');
  await shows(source, 'chrony.root_group');
  await page.keyboard.type(' }}');
  await shows(result, 'name: root');

  await write('a:\n  pkg.instal');
  await press('Control+Space');
  await fresh.getByRole('option', { name: /^pkg.installed/ }).click();
  await shows(source, 'pkg.installed');
});

test('go to definition, by a click and by a key', async () => {
  const { page, click, press, title, marked, source, result, offer } = await helped(
    site,
    'file=states:app/init.sls',
  );
  await page.keyboard.down('ControlOrMeta');
  await click('owner()');
  await page.keyboard.up('ControlOrMeta');
  await shows(title, 'lib.jinja');
  await shows(marked, 'macro owner');
  await shows(result, 'file.managed');
  await page.goBack();
  await shows(source, 'file.managed');
  await click('context');
  await press('F12');
  await shows(offer, 'No definition was found.');
  await click("ort', 1");
  await press('F12');
  await shows(title, 'pillar/port.sls');
  await shows(marked, 'port: 8443');
  expect(await source.evaluate((editor) => editor === document.activeElement)).toBe(true);
});

test('references are listed, and the list stays while one goes through it', async () => {
  const { page, click, press, offer, title, marked } = await helped(
    examples,
    'file=states:chrony/config.sls',
  );
  await click('hrony-package');
  await press('Shift+F12');
  await shows(offer, /chrony\/install.sls:\d+ chrony-package: declares it/);
  await capture(page, 'help references');
  await press('ArrowDown');
  await press('Enter');
  await shows(title, 'install.sls');
  await shows(marked, 'chrony-package:');
  await offer.getByRole('button', { name: /config.sls/ }).click();
  await shows(marked, '- pkg: chrony-package');
  await press('Escape');
  await offer.waitFor({ state: 'hidden' });
});

test('a finding is mended by a key, and silenced by a click', async () => {
  const { page, write, click, press, offer, problems, source, settled } = await helped(
    site,
    'file=local:_scratch.sls',
  );
  const text = 'first: test.nop\nb:\n  test.nop:\n    - require: [frist]\n';
  await write(text);
  await shows(problems, 'missing_requisite');
  await click('require');
  await press('Control+.');
  await shows(offer, 'Change to first');
  await capture(page, 'help fixes');
  await press('Enter');
  await shows(source, '[first]');
  await shows(problems, 'No problems');

  await write(text);
  await shows(problems, 'missing_requisite');
  await settled();
  await page.locator('.cm-lint-marker-error').hover();
  await page.getByRole('button', { name: 'Ignore missing_requisite on this line' }).click();
  await shows(source, '[frist]  # saltern: ignore missing_requisite');
  await shows(problems, 'No problems');
});

test('an answer for an older text is neither shown nor applied', async () => {
  const { page, write, click, press, offer, hover, problems, source, settled, title } = await helped(
    site,
    'file=local:_scratch.sls',
  );
  await write('a:\n  test.nop:\n    - name: {{ pillar.port }}{{ grains.rolle }}\n');
  await shows(problems, 'undefined');
  await settled();
  const [listed, buttons] = [page.locator('.cm-panel-lint'), page.locator('.cm-diagnosticAction')];
  await source.press('ControlOrMeta+Shift+KeyM');
  await shows(buttons, 'Change to role');
  await hold(page, 'project/*');
  for (const key of ['F1', 'F12', 'Shift+F12', 'Control+.']) {
    await click('ort }}');
    await page.mouse.move(0, 0);
    await press(key);
    await shows(offer, 'Asking the server');
    const dropped = page.waitForEvent('requestfailed', (request) => request.url().includes('/project/'));
    await press('ControlOrMeta+Home');
    await press('Enter');
    await dropped;
    await offer.waitFor({ state: 'hidden' });
  }
  expect(await hover.count()).toBe(0);
  await shows(title, 'Scratch');
  await shows(listed, 'rolle');
  expect(await buttons.count()).toBe(0);
});

test('the buttons work on a phone, with a token that lacks the pillar', async () => {
  const token = 'a-token-that-only-renders';
  const guarded = await serveSite(SITE, { tokens: [{ token, scopes: ['render'] }] });
  const { page } = await visit(guarded, '', { ...PHONE, colorScheme: 'dark' });
  await page.evaluate((token) => sessionStorage.setItem('saltern / token', token), token);
  await page.goto(`${guarded.url}/?again#file=states:app/init.sls`);
  await shows(page.getByRole('region', { name: 'Problems' }), 'in 1 state');
  await page.getByText("'port'").click();
  await page.getByRole('button', { name: /^References/ }).click();
  const offer = page.getByRole('region', { name: 'Help' });
  await shows(offer, /^1 reference.*app\/init.sls:6 - context/);
  await capture(page, 'help phone');
});
