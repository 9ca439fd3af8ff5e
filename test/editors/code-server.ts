/** VS Code in Chromium, with the packed extension. `code-server` must be on the PATH. It talks only on loopback. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFailed, onTestFinished } from 'vitest';
import { browser } from '../browser/browsing.js';
import { run } from '../cli/running.js';
import { tempFolder } from '../roots/fixtures.js';

const VSIX = fileURLToPath(new URL('../../build/saltern.vsix', import.meta.url));

const BIN = process.env.PATH.split(delimiter).find((folder) => existsSync(join(folder, 'code-server')));
if (!BIN) throw new Error('there is no code-server on the PATH');
/** It needs the Node that lies beside it. With an older one it starts, but runs no extension. */
const PATH = BIN + delimiter + process.env.PATH;

const QUIET = {
  'telemetry.telemetryLevel': 'off',
  'update.mode': 'none',
  'extensions.autoCheckUpdates': false,
  'extensions.autoUpdate': false,
  'extensions.ignoreRecommendations': true,
  'workbench.enableExperiments': false,
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'chat.disableAIFeatures': true,
  'remote.autoForwardPorts': false,
  'workbench.quickOpen.closeOnFocusLost': false,
  'git.enabled': false,
  'files.autoSave': 'off',
  'editor.minimap.enabled': false,
  // The test types both ends of a tag itself.
  'editor.autoClosingBrackets': 'never',
  'security.workspace.trust.startupPrompt': 'never',
};

/** A window on `folder` that shows `file`. The workspace is not trusted. It all ends with the test. */
export async function openWindow(folder, file) {
  const home = tempFolder({
    'config.yaml': 'auth: none\nbind-addr: 127.0.0.1:0\n',
    'data/User/settings.json': JSON.stringify(QUIET),
  });
  const env = { HOME: home, PATH, EXTENSIONS_GALLERY: '{}' };
  const args = [
    '--config=config.yaml',
    `--user-data-dir=${join(home, 'data')}`,
    `--extensions-dir=${join(home, 'extensions')}`,
    '--disable-telemetry',
    '--disable-update-check',
    '--disable-proxy',
  ];
  const installed = await run('code-server', [...args, '--install-extension', VSIX], home, { env });
  expect(installed.code, installed.err).toBe(0);

  // In a group of its own, since it starts many processes.
  const server = spawn('code-server', args, { cwd: home, env, detached: true });
  const ended = once(server, 'exit');
  onTestFinished(async () => {
    process.kill(-server.pid, 'SIGKILL');
    await ended;
  });
  let log = '';
  for (const stream of [server.stdout, server.stderr]) stream.on('data', (data) => (log += data));
  onTestFailed(() => console.error(log));
  await expect.poll(() => log).toMatch(/HTTP server listening on \S+\s/);
  const url = new URL(/HTTP server listening on (\S+)/.exec(log)[1]);

  const context = await browser.newContext({
    viewport: { width: 1400, height: 800 },
    serviceWorkers: 'block',
  });
  onTestFinished(() => context.close());
  context.setDefaultTimeout(180_000);
  await context.route(
    (address) => address.host !== url.host,
    (route) => route.abort(),
  );
  const page = await context.newPage();
  const payload = JSON.stringify([['openFile', `vscode-remote://${url.host}${join(folder, file)}`]]);
  await page.goto(`${url}?${new URLSearchParams({ folder, payload })}`);
  return new Window(page);
}

class Window {
  constructor(page) {
    this.page = page;
    this.minion = page.locator('[id="saltern.saltern.minion"]');
  }

  /** The editor in the first or the second column. */
  editor(column = 0) {
    return this.page.locator('.editor-group-container').nth(column).locator('.monaco-editor').first();
  }

  /** The lines that it shows, with their hints. */
  textOf(column = 0) {
    return this.editor(column)
      .locator('.view-line')
      .evaluateAll((lines) =>
        lines
          .sort((a, b) => a.offsetTop - b.offsetTop)
          .map((line) => `${line.textContent.replaceAll('\u00a0', ' ')}\n`)
          .join(''),
      );
  }

  /** Types `typed` into the list that is opening, and takes its first row once that has `label`. */
  async pick(label, typed = label) {
    const list = this.page.locator('.quick-input-widget');
    await list.locator('input').fill(typed);
    await list.locator('.monaco-list-row.focused', { hasText: label }).waitFor();
    await list.locator('input').press('Enter');
    await list.waitFor({ state: 'hidden' });
  }

  async command(title) {
    await this.page.keyboard.press('F1');
    await this.pick(title, `>${title}`);
  }

  /** Puts the cursor there in the focused editor. */
  async goTo(line, column) {
    await this.page.keyboard.press('Control+g');
    await this.pick(`line ${line}`, `:${line}:${column}`);
    await this.page
      .locator('[id="status.editor.selection"]', { hasText: `Ln ${line}, Col ${column}` })
      .waitFor();
  }

  /** The editor drops a request when anything else changes, so `ask` is repeated until `answer` can be used. */
  async until(ask, answer, use = 'waitFor') {
    const shows = async () => {
      await ask();
      return answer[use]({ timeout: 10_000 }).then(
        () => true,
        () => this.page.keyboard.press('Escape'),
      );
    };
    await expect.poll(shows).toBe(true);
  }
}
