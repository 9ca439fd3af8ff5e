/** The findings of the whole project. */
import { test } from 'vitest';
import { capture } from './browsing.js';
import { SITE, serveSite, shows, visit } from './workbench.js';

const site = await serveSite({
  ...SITE,
  'states/top.sls': "base:\n  '*':\n    - app\n  web1:\n    - web\n",
  'states/app/init.sls': 'fine: test.nop\n',
  'states/web.sls': 'nginx:\n  service.running:\n    - require: [nothing]\n',
});

test("another minion's finding leads to its line, and goes when that is mended", async () => {
  const { page, result, button, marked, write, problems } = await visit(
    site,
    'file=states:app/init.sls&minion=db1&tab=project',
  );
  await shows(result, /1 error.*on 2 minions.*web.sls:3.*missing_requisite.*on web1/);
  await capture(page, 'workbench project');
  await result.getByRole('button', { name: 'web.sls:3' }).click();
  await shows(marked, 'nothing');
  await write('{% if false %}{{ nowhere }}{% endif %}\nnginx: service.running\n');
  await shows(result, /web.sls:1.*nowhere.*found with no minion/);
  await shows(problems, 'nowhere');
  await write('nginx: service.running\n');
  await shows(result, 'No problems');
  await button('Revert').click();
  await shows(result, '1 error');
});
