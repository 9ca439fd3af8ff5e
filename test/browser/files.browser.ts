/** The workbench takes each file for what it is, and finds it. */
import { expect, test } from 'vitest';
import { capture, newPage } from './browsing.js';
import { hold, load, SITE, serveExamples, serveSite, shows, visit } from './workbench.js';

const FILES = {
  ...SITE,
  'states/top.sls': "base:\n  '*':\n    - motd\n",
  'states/motd/init.sls':
    '/etc/motd:\n  file.managed:\n    - source: salt://motd/text.jinja\n    - template: jinja\n' +
    'run:\n  cmd.script:\n    - source: salt://motd/run.sh\n',
  'states/motd/text.jinja': 'Hello {{ grains.id }}\n',
  'states/motd/run.sh': 'echo $' + '{#@}\n',
  'states/motd/site.gotmpl': '{{ .grains.id }}\n',
  'states/motd/site.liquid': '{{ grains.id | upcase }}\n',
  'states/part/init.sls': "{% set who = 'me' %}{% include 'part/piece.jinja' %}\n",
  'states/part/piece.jinja': '{{ who }}: test.nop\n',
  'states/part/stray.jinja': 'listen {{ port }}\n',
  'states/plain.sls': '#!yaml\nplain: test.nop\n',
  'states/a/b.sls': 'slash: test.nop\n',
  'states/a.b.sls': 'dot: test.nop\n',
  'states/react.sls': "go:\n  local.state.apply:\n    - tgt: {{ data['id'] }}\n",
};
const [examples, site] = await Promise.all([serveExamples(), serveSite(FILES)]);

test("a map's keys lead to their lines, and its variables differ by release", async () => {
  const { page, result, marked, tab, button, open } = await visit(examples);
  await open('map.jinja');
  await page.getByLabel('as used by').fill('chrony.config');
  await page.keyboard.press('Enter');
  await tab('Variables');
  await shows(result, '"chrony/config" on salt-3000');
  await tab('Data');
  await button('osfamilymap.yaml:2').click();
  await shows(marked, 'service: chrony');
});

test('valid files get no error', async () => {
  const { page, result, problems, settled, title } = await visit(site);
  for (const [file, tab, shown] of [
    ['motd/site.gotmpl', 'data', 'gives only text'],
    ['plain.sls', 'text', 'No template engine runs'],
    ['motd/site.liquid', 'data', 'gives only text'],
    ['motd/text.jinja', 'text', 'Hello db1'],
    ['motd/run.sh', 'text', 'This file is not rendered'],
    ['react.sls', 'text', 'tgt: <computed>'],
    ['part/piece.jinja', 'data', "'who' is undefined"],
    ['part/stray.jinja', 'text', 'This file is rendered on its own'],
    ['a.b.sls', 'text', 'No SLS name leads to this file'],
  ]) {
    await page.goto(`${site.url}/#file=states:${file}&tab=${tab}`);
    await shows(title, file);
    await shows(result, shown);
    await settled();
    expect([file, await problems.locator('.error').allTextContents()]).toEqual([file, []]);
  }
  await capture(page, 'workbench plain');
  await result.getByRole('button', { name: 'as a template' }).click();
  await shows(result, 'dot: test.nop');
});

test('a variable that a real run lacks too is an error', async () => {
  const { write, problems, result } = await visit(site, 'file=states:motd/text.jinja');
  await write('Hello {{ nobody }}\n');
  await shows(problems, '1 error');
  await shows(result.locator('.failure:not(.lack)'), 'nobody');
});

test("an SLS's result does not wait for the roles, but its failure does", async () => {
  const page = await newPage(site.url);
  const release = await hold(page, 'project/roles');
  const { result, problems } = await load(page, site, 'file=states:motd/init.sls');
  await shows(result, 'cmd.script');
  const failed = page.waitForResponse((reply) => reply.url().endsWith('/render') && !reply.ok());
  await load(page, site, 'file=states:react.sls');
  await (await failed).finished();
  await shows(problems, 'Checking');
  expect(await result.locator('.failure').count()).toBe(0);
  release();
  await shows(result, 'tgt: <computed>');
});

test('a template outside files/ opens as text, and a script becomes one with its state', async () => {
  const { open, result, append } = await visit(site, 'file=states:motd/init.sls');
  await shows(result, 'cmd.script');
  await open('text.jinja');
  await shows(result, 'Hello db1');
  await open('init.sls');
  await append('    - template: jinja\n');
  await open('run.sh');
  await shows(result.locator('.failure'), 'comment');
});

test('Variables marks the values that stock Salt lacks', async () => {
  const { page, result } = await visit(examples, 'file=states:chrony/config.sls&tab=variables');
  const marked = result.locator('details[open] tr', { hasText: 'not in stock Salt' }).locator('th');
  await shows(marked, /^slsfile\nslsdir\ntplroot$/);
  await capture(page, 'workbench variables');
});

test('search takes an SLS name or a salt:// URL', async () => {
  const { find, title, source } = await visit(examples);
  await source.waitFor();
  for (const [words, file] of [
    ['chrony.install', 'chrony/install.sls'],
    ['salt://chrony/map.jinja', 'chrony/map.jinja'],
    ['chrony', 'chrony/init.sls'],
  ]) {
    await find.fill(words);
    await find.press('Enter');
    await shows(title, file);
  }
});

test('a quick Enter waits for the hits of what was typed', async () => {
  const { page, find, title, files, marked } = await visit(site, 'file=states:top.sls');
  await find.fill('upcase');
  await shows(files, 'site.liquid:1');
  const release = await hold(page, 'files?*');
  await find.fill('cmd.script');
  await find.press('Enter');
  expect(await title.textContent()).toBe('top.sls');
  release();
  await shows(marked, 'cmd.script');
});

test('search sees the edits', async () => {
  const { find, files, marked, write } = await visit(site, 'file=states:motd/text.jinja');
  await write('one\ntwo\nHello, needle\n');
  await find.fill('hello');
  await shows(files.locator('.match'), /^motd\/text.jinja:3Hello, needle$/);
  await find.fill('needle');
  await find.press('Enter');
  await shows(marked, 'Hello, needle');
});
