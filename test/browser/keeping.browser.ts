/** What the workbench keeps, where, and for how long. */
import { expect, test } from 'vitest';
import { capture, newPage } from './browsing.js';
import { load, serveSite, shows, visit, visitBeside } from './workbench.js';

const site = await serveSite();

const lasting = (page) => page.evaluate(() => JSON.stringify(localStorage));

/** Counts the page's writes to storage in `window.writes`. */
function countWrites() {
  const { setItem } = Storage.prototype;
  window.writes = 0;
  Storage.prototype.setItem = function (...given) {
    window.writes++;
    setItem.apply(this, given);
  };
}

test('a second tab follows fast typing, and writes nothing back', async () => {
  const one = await visit(site, 'file=states:app/lib.jinja');
  const two = await visitBeside(one, site, 'file=states:app/lib.jinja');
  await two.source.waitFor();
  await two.page.evaluate(countWrites);
  const text = 'abcdefghij '.repeat(12).trim();
  await one.source.press('ControlOrMeta+End');
  await one.page.keyboard.type(text);
  await shows(two.source, text);
  await shows(one.source, text);
  expect(await two.page.evaluate(() => window.writes)).toBe(0);
});

test("two tabs that have not yet heard of each other's edits keep both", async () => {
  const one = await visit(site, 'file=states:app/lib.jinja');
  await one.page
    .context()
    .addInitScript(() => addEventListener('storage', (event) => event.stopImmediatePropagation()));
  const deaf = await visitBeside(one, site, 'file=states:top.sls');
  await deaf.source.waitFor();
  await one.append('first');
  await deaf.append('# second');
  await shows(one.page.locator('footer'), '2 edited files');
  await shows(one.source, 'first');
});

test('what release 0.1.0 stored opens whole', async () => {
  const page = await newPage(site.url);
  await page.goto(`${site.url}/healthz`);
  const edits = {
    'base states:app/lib.jinja': {
      text: '{% macro owner() -%}\r\n- user: zoë\r\n{%- endmacro %}',
      base: 'old\r\n',
    },
    'base states:new file.sls': { text: 'made: test.nop\n', base: null },
    'dev states:elsewhere.sls': { text: 'of another saltenv', base: null },
    'local:_scratch.gotmpl': { text: 'go text', base: 'Welcome to {{ .grains.id }}\n' },
  };
  const passing = {
    'base pillar:port.sls': { text: 'port: {{ salt.cmd.run("p") }}\n', base: 'port: 8443\n' },
    'local:grains of db1': { text: 'role: kept', base: '' },
  };
  const answers = [{ call: 'fun: cmd.run\nargs:\n  - p\nkwargs: {}', label: 'cmd.run("p")', result: '99' }];
  await page.evaluate(
    ([edits, passing, answers]) => {
      localStorage.setItem('saltern / edits', edits);
      sessionStorage.setItem('saltern / edits', passing);
      sessionStorage.setItem('saltern / answers', answers);
    },
    [edits, passing, answers].map((value) => JSON.stringify(value)),
  );
  const { result, source, open } = await load(page, site, 'file=states:app/init.sls');
  await shows(result, /port: 99.*user: zoë/);
  await page.reload();
  await shows(result, /port: 99.*user: zoë/);
  await open('Grains');
  await shows(source, 'role: kept');
  await open('new file.sls');
  await shows(source, 'made: test.nop');
  await open('Scratch');
  await page.getByLabel('Language').selectOption('Go');
  await shows(source, 'go text');
  const kept = await lasting(page);
  for (const edit of Object.values(edits))
    expect(Object.values(JSON.parse(kept))).toContain(JSON.stringify(edit));
  expect(kept).not.toContain('cmd.run');
});

test('a pillar file is created in the pillar, and the tab asks before it takes that with it', async () => {
  const { page, find, button, write, source, result, title } = await visit(
    site,
    'file=pillar:top.sls&tab=data',
  );
  await write("base:\n  '*': [new]\n");
  await find.fill('pillar/new.sls');
  await button('Create pillar/new.sls').click();
  await shows(title, 'new.sls');
  await write('password: hunter2\n');
  await shows(result, 'password: hunter2');
  await shows(page.locator('footer'), '2 edits with possible secrets will end with this tab');
  expect(await lasting(page)).not.toMatch(/hunter2|new/);
  await capture(page, 'workbench pillar edit');
  const asked = page.waitForEvent('dialog');
  await page.close({ runBeforeUnload: true });
  const dialog = await asked;
  expect(dialog.type()).toBe('beforeunload');
  await dialog.dismiss();
  await shows(source, 'hunter2');
});

test("a pillar file's edit outlives the tab on request, and only until that is taken back", async () => {
  const one = await visit(site, 'file=pillar:port.sls');
  await one.write('port: 1\n');
  await one.button('Keep it on this computer').click();
  await one.append('password: hunter2\n');
  const two = await visitBeside(one, site, 'file=pillar:port.sls');
  await shows(two.source, 'hunter2');
  await one.page.close();
  await two.button('Keep it only in this tab').click();
  await two.button('Keep it on this computer').waitFor();
  expect(await lasting(two.page)).not.toContain('hunter2');
  await shows(two.source, 'hunter2');
});
