/** Links, curl and patches. */
import { execFile, execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { capture } from './browsing.js';
import { PHONE, SITE, serveSite, shows, visit } from './workbench.js';

const STORED = {
  'states/app/mixed.txt': 'one\r\ntwo\nthree\rfour\r\nfive\r\n',
  'states/app/größe und mehr.txt': '\ufeffà la\ncarte',
  'states/app/emptied.txt': 'gone\n',
};
const site = await serveSite({ ...SITE, ...STORED });

test("a link has the cursor's line, and on a phone opens its tab", async () => {
  const { page, source, marked, tab, copied } = await visit(site, 'file=states:app/init.sls&line=2');
  await shows(marked, 'conf:');
  await source.press('ArrowDown');
  await page.keyboard.press('ArrowDown');
  await tab('Data');
  const phone = await visit(site, (await copied('Copy a link')).split('#')[1], PHONE);
  await phone.result.getByText('file.managed').waitFor();
  await phone.button('Source').click();
  await shows(phone.marked, '- source:');
  expect(await phone.copied('Copy a link')).not.toContain('tab=');
});

test('curl gives what the page shows, and says when there is no request', async () => {
  const { page, write, open, result, button, copied, problems } = await visit(
    site,
    'file=local:_scratch.sls',
  );
  await write("v: {{ salt['cmd.run']('id') }}\n");
  await shows(result, 'v: <computed>');
  const { stdout } = await promisify(execFile)('sh', ['-c', await copied('Copy as curl')]);
  expect(JSON.parse(stdout).text).toContain('v: <computed>');

  await open('Pillar');
  await write('a: [');
  await shows(problems, 'Pillar:1');
  await button('Copy as curl').click();
  await shows(
    page.getByRole('dialog'),
    /^There is no request to copyPillar cannot be read: [^\n]*closedDone$/,
  );
});

test('git applies the patch, and the files are then as they were typed', async () => {
  const own = await serveSite({ ...SITE, ...STORED });
  const { page, open, append, write, find, button, title, source } = await visit(
    own,
    'file=states:app/init.sls',
  );
  await append('# café\n');
  await open('mixed.txt');
  await append('six');
  await open('größe und mehr.txt');
  await append(' ü\n');
  await open('emptied.txt');
  await write('');
  await open('port.sls');
  await write('port: 22');
  for (const [name, text] of [
    ['neu/é.sls', 'a: test.nop'],
    ['empty.sls', ''],
    ['pillar/new.sls', 'b: 1\n'],
  ]) {
    await find.fill(name);
    await button(`Create ${name}`).click();
    await shows(title, name);
    await source.waitFor();
    if (text) await write(text);
  }
  const git = (...words) => execFileSync('git', words, { cwd: own.folder, stdio: 'pipe' });
  const saveAndApply = async () => {
    const [download] = await Promise.all([page.waitForEvent('download'), button('Save').click()]);
    git('apply', await download.path());
  };
  const read = (path) => readFileSync(join(own.folder, path), 'utf8');
  git('init');
  await button('Save as a patch').click();
  await page.getByLabel('Folder of the state files').fill('./states/');
  await capture(page, 'workbench patch');
  await saveAndApply();
  const expected = {
    'states/app/init.sls': `${SITE['states/app/init.sls']}# café\r\n`,
    'states/app/mixed.txt': 'one\r\ntwo\nthree\rfour\r\nfive\r\nsix',
    'states/app/größe und mehr.txt': '\ufeffà la\ncarte ü\n',
    'states/app/emptied.txt': '',
    'states/neu/é.sls': 'a: test.nop',
    'states/empty.sls': '',
    'pillar/port.sls': 'port: 22',
    'pillar/new.sls': 'b: 1\n',
  };
  expect(Object.fromEntries(Object.keys(expected).map((path) => [path, read(path)]))).toEqual(expected);

  // The next patch starts from what the first one left.
  for (const path of Object.keys(expected)) {
    const [, root, file] = /^(\w+)\/(.*)/.exec(path);
    const served = async () =>
      (await own.get(`/file?${new URLSearchParams({ root, path: file })}`)).json.text;
    await expect.poll(served).toBe(expected[path]);
  }
  await page.reload();
  await shows(page.locator('.source .chip'), 'saved');
  await append('c: 2\n');
  await button('Save as a patch').click();
  await saveAndApply();
  expect(read('pillar/new.sls')).toBe('b: 1\nc: 2\n');
});
