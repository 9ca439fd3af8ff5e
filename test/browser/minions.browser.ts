/** What the workbench shows is about the chosen minion, and about what was typed for it. */
import { expect, test } from 'vitest';
import { capture } from './browsing.js';
import { serveExamples, serveSite, shows, visit } from './workbench.js';

const [examples, site] = await Promise.all([serveExamples(), serveSite()]);

test('grains and pillar are typed as YAML, and a link restores the view without them', async () => {
  const { page, write, open, result, problems, button } = await visit(
    examples,
    'file=states:chrony/files/chrony.conf.jinja',
  );
  await page.getByLabel('Minion').selectOption('rocky-9');
  await open('Pillar');
  await write('chrony: [');
  await shows(problems, 'Pillar:');
  await write('chrony: {servers: [secret.example.com]}');
  await shows(result, 'server secret.example.com');
  await open('Grains');
  await write('os_family: FreeBSD');
  await shows(result, 'driftfile /var/db/chrony/drift');
  await button('Copy a link').click();
  const link = await page.getByLabel('Text to copy').inputValue();
  expect(link).not.toMatch(/secret|FreeBSD/);
  const other = await visit(examples, link.split('#')[1]);
  await shows(other.result, /server ntp1.example.com.*driftfile \/var\/lib\/chrony\/drift/);
});

test('a call is answered in place, with its arguments and result exact', async () => {
  const { page, write, result, tab } = await visit(examples, 'file=local:_scratch.sls');
  await write("v: {{ salt['mod.fun'](1.0, n=12345678901234567890) }}\n9: a\n1: 98765432109876543210\n");
  await shows(result, 'v: <computed>');
  const field = page.getByLabel('What does mod.fun(1.0, n=12345678901234567890) give');
  await field.fill('[');
  await field.press('Enter');
  await page.locator('.ask [role=alert]').waitFor();
  await field.fill('2.0');
  await field.press('Enter');
  await tab('Data');
  await shows(page.locator('.tree .line'), 'v: 2.0\n9: a\n1: 98765432109876543210');
});

test('"the whole pillar" shows while it is on, and ends with Revert', async () => {
  const { page, write, open, button, result } = await visit(site, 'file=states:app/init.sls');
  await open('Pillar');
  await write('other: 1');
  await page.getByLabel('How this pillar is used').selectOption('whole');
  await shows(result, '{port: 1 }');
  await shows(page.locator('.banner'), 'is the whole pillar');
  await button('Revert').click();
  await shows(result, '{port: 8443 }');
  expect(await page.locator('.banner').count()).toBe(0);
});

test("a command's output stays text, and is an answer for one minion only", async () => {
  const { page, write, result, tab } = await visit(site, 'file=local:_scratch.sls&minion=web1');
  await write("v: {{ [salt['cmd.run']('a'), salt['cmd.run']('b')] | json }}\n");
  for (const [command, output] of [
    ['a', '1.10\n'],
    ['b', 'one\ntwo'],
  ]) {
    const field = page.getByLabel(`What does cmd.run("${command}") give on web1`);
    await field.fill(output);
    await field.press('Enter');
  }
  await shows(result, '["1.10", "one\\ntwo"]');
  await page.getByLabel('Minion').selectOption('db1');
  await page.getByLabel('What does cmd.run("a") give on db1').waitFor();
  await shows(result, '<computed>');
  await page.getByLabel('Minion').selectOption('web1');
  await tab('Data');
  await shows(result, '"1.10"');
});

test('a call with no answer does not hide the mistake after it', async () => {
  const { page, write, result, problems } = await visit(site, 'file=local:_scratch.sls');
  await write("a:\n  test.nop:\n    - name: {{ salt['cmd.run']('id') }}\n    - x: {{ nothing }}\n");
  await shows(result.locator('.failure'), /nothing.*Scratch:4/);
  await page.getByLabel('What does cmd.run("id") give').waitFor();
  expect(await problems.textContent()).not.toContain('`needs`');
  await capture(page, 'workbench unanswered');
});

test("one minion's pillar is not another's last good result", async () => {
  const { page, write, result } = await visit(site, 'file=pillar:port.sls&tab=data&minion=web1');
  await write("port: {{ {'web1': 4001}[grains.id] }}\n");
  await shows(result, 'port: 4001');
  await page.getByLabel('Minion').selectOption('db1');
  await result.locator('.failure').waitFor();
  expect(await result.locator('.outcome').count()).toBe(0);
});

test('a mistake in typed YAML has its own line, and never goes into a request', async () => {
  const { page, write, open, result, problems } = await visit(site, 'file=states:app/init.sls');
  const statuses = [];
  page.on('response', (response) => statuses.push(response.status()));
  await open('Pillar');
  await write('%YAML 1.1\n--- # mine\nport: 7\n... # end\n');
  await shows(result, '{port: 7 }');
  await write('#!jinja|yaml\na: 1\nport: {{ 1 }}\n');
  await shows(problems, 'Pillar:3');
  expect(statuses).not.toContain(400);
});
