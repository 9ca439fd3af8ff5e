/** The tab Changes. It runs in Firefox too. */
import { test } from 'vitest';
import { capture } from './browsing.js';
import { SITE, serveSite, shows, visit } from './workbench.js';

const { 'minions.yaml': _, ...UNLISTED } = SITE;
const [site, unlisted] = await Promise.all([
  serveSite({ ...SITE, 'states/_grains/own.py': 'def f():\n    return {}\n' }),
  serveSite({
    ...UNLISTED,
    'pillar/top.sls': "base:\n  'web1 and G@role:edge':\n    - match: compound\n    - port\n",
  }),
]);

test("a template borrows its state's context, and its edit is a diff for the fleet", async () => {
  const { page, write, open, result, tab, button, source } = await visit(
    site,
    'file=states:app/files/conf.j2',
  );
  await button('conf').click();
  await shows(result, 'listen 8443role db');
  await write('listen {{ port }}\nrole {{ grains.role | replace("web", "www") }}\n');
  await tab('Changes');
  await shows(result, /Nothing changes.*Reaches no compared minion 1 file.*conf.j2: it gives the same/);
  await page.getByLabel('Minions to compare').selectOption('the fleet');
  await shows(result, /web1.*-role web\+role www.*1 other minion.*Shown as a change 1 file/);
  await capture(page, 'workbench changes');

  await open('Grains');
  await shows(source, 'role: db');
  await write('role: cache');
  await tab('Text');
  await shows(result, 'role cache');
});

test('on every platform, the minion keeps its id and its typed grains', async () => {
  const { page, write, open, result } = await visit(unlisted, 'file=pillar:port.sls&tab=changes&fleet=*');
  await write('port: 22\n');
  await shows(result, 'Nothing changes');
  await open('Grains');
  await write('role: edge');
  await page.getByLabel('Show pillar values').check();
  await shows(result, /web1 \(debian-\d+\).*-listen 8443\+listen 22/);
  await capture(page, 'workbench platforms');
});

test('a state that is added or removed shows its name', async () => {
  const { write, result } = await visit(site, 'file=states:app/init.sls&tab=changes');
  await write('tidy:\n  cmd.run:\n    - name: rm -r /tmp/old\n');
  await shows(result.locator('.diff .added'), '+name: "rm -r /tmp/old"');
});

test('an edit whose effect cannot be seen is not passed as no change', async () => {
  const { write, result } = await visit(site, 'file=states:_grains/own.py&tab=changes');
  await write('def f():\n    return {1: 2}\n');
  await shows(result, /Not compared 1 file_grains\/own.py.*Nothing changes in what was compared/);
});
