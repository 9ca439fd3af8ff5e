import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { capture } from '../browser/browsing.js';
import { MAIN } from '../cli/running.js';
import { tempFolder, write } from '../roots/fixtures.js';
import { openWindow } from './code-server.js';
import { APP, TREE } from './tree.js';

/** One sitting, since the editor takes long to start. */
test('a sitting in VS Code', async () => {
  const folder = tempFolder({
    ...TREE,
    'states/app/init.sls': `${APP}# rack {{ salt['site.rack']() }}, {{ pillar.get('password') }}\n`,
    'states/_modules/site.py': "def rack():\n    return 'r' + str(7)\n",
    'pillar/web.sls': `${TREE['pillar/web.sls']}password: swordfish\n`,
  });
  const [program, mark] = [join(folder, 'own-saltern'), join(folder, 'started')];
  write(folder, {
    'own-saltern': `#!/bin/sh\ntouch '${mark}'\nexec '${process.execPath}' '${MAIN}' "$@"\n`,
    '.vscode/settings.json': JSON.stringify({
      'saltern.path': program,
      'saltern.python': true,
      'saltern.mask': 'none',
    }),
  });
  chmodSync(program, 0o755);
  const window = await openWindow(folder, 'states/app/init.sls');
  const { page } = window;
  const { keyboard } = page;
  onTestFinished(() => capture(page, 'vscode'));
  const shown = (selector, hasText) => page.locator(selector, { hasText }).filter({ visible: true }).first();
  const isDimmed = () =>
    window
      .editor()
      .getByText('nobody')
      .evaluate((word) => getComputedStyle(word).opacity < 1);

  // The minion, the preview and the arms. Without trust, the workspace's settings and its Python have no effect.
  await expect.poll(() => window.minion.textContent()).toContain('web1');
  await window.command('saltern: Preview the Rendered File');
  await expect.poll(() => window.textOf(1)).toContain('port 8080\n');
  expect(await window.textOf(1)).toContain('rack <computed>');
  expect(await window.textOf(1)).not.toContain('swordfish');
  expect(existsSync(mark)).toBe(false);

  for (const [name, port] of [
    ['db1', 80],
    ['web1', 8080],
  ]) {
    await window.minion.click();
    await window.pick(name);
    await expect.poll(() => window.minion.textContent()).toContain(name);
    await expect.poll(() => window.textOf(1)).toContain(`port ${port}\n`);
    await expect.poll(isDimmed).toBe(port !== 80);
  }

  await window.goTo(5, 30);
  await window.until(() => window.command('Show or Focus Hover'), shown('.monaco-hover', '8080'));
  await keyboard.press('Escape');

  await window.goTo(3, 12);
  await keyboard.press('Backspace');
  await shown('.squiggly-error').waitFor();
  await expect.poll(() => window.textOf(1)).toContain('file.manged:');
  await window.until(
    () => keyboard.press('Control+.'),
    shown('.action-widget .monaco-list-row.focused', 'file.managed'),
  );
  await keyboard.press('Enter');
  await expect.poll(() => window.textOf(0)).toContain('file.managed:');
  await expect.poll(() => page.locator('.squiggly-error').count()).toBe(0);

  await window.goTo(4, 26);
  await keyboard.insertText('-{{ app.wor');
  await window.until(
    () => keyboard.press('Control+Space'),
    shown('.suggest-widget .monaco-list-row', 'workers'),
    'click',
  );
  await expect.poll(() => window.textOf(0)).toContain('app.workers');
  await keyboard.insertText(' }}');
  await expect.poll(() => window.textOf(1)).toContain('/etc/app.conf-4\n');

  await window.goTo(5, 30);
  await window.until(() => keyboard.press('F12'), shown('.tab.active', 'web.sls'));

  // With trust, all three settings count.
  await window.command('Workspaces: Manage Workspace Trust');
  await page
    .getByRole('button', { name: /^Trust\b/ })
    .first()
    .click();
  await expect.poll(() => window.textOf(1)).toContain('rack r7, swordfish');
  expect(existsSync(mark)).toBe(true);
});
