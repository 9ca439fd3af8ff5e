/** What the workbench's tests share: a small site, and the page's parts as a user names them. */
import { join } from 'node:path';
import { expect } from 'vitest';
import { folderOf, serve } from '../service/serving.js';
import { newPage } from './browsing.js';

export const PHONE = { viewport: { width: 390, height: 780 } };
export const MARKUP = '<img src=x onerror=alert(1)>';

export const SITE = {
  'states/top.sls': "base:\n  '*':\n    - app\n",
  'states/app/init.sls':
    "{% from 'app/lib.jinja' import owner %}\r\nconf:\r\n  file.managed:\r\n    - source: salt://app/files/conf.j2\r\n" +
    "    - template: jinja\r\n    - context: {port: {{ pillar.get('port', 1) }} }\r\n    {{ owner() }}\r\n",
  'states/app/lib.jinja': '{% macro owner() -%}\n- user: root\n{%- endmacro %}\n',
  'states/app/files/conf.j2': 'listen {{ port }}\nrole {{ grains.get("role") }}\n',
  [`states/${MARKUP}.sls`]: `"${MARKUP}": test.nop\n`,
  'pillar/top.sls': "base:\n  '*':\n    - port\n",
  'pillar/port.sls': 'port: 8443\n',
  'minions.yaml': '- {id: db1, grains: {role: db}}\n- {id: web1, grains: {role: web}}\n',
};

/** Serves `files`. The saltenv `big` is there if they have that folder, and the inventory if they have its file. */
export async function serveSite(files = SITE, saltern = {}) {
  const hasBig = 'big/top.sls' in files;
  const roots = {
    file_roots: { base: ['states'], ...(hasBig && { big: ['big'] }) },
    pillar_roots: { base: ['pillar'] },
  };
  const minions = 'minions.yaml' in files ? 'minions.yaml' : undefined;
  const folder = folderOf({
    ...files,
    config: JSON.stringify({ ...roots, saltern: { minions, ...saltern } }),
  });
  return { ...(await serve({ SALTERN_CONFIG: join(folder, 'config'), SALTERN_WORKERS: '1' })), folder };
}

export function serveExamples() {
  return serve({ SALTERN_WORKERS: '1' });
}

export async function visit(server, view = '', options = {}) {
  return load(await newPage(server.url, options), server, view);
}

/** Another tab of the same browser. */
export async function visitBeside({ page }, server, view = '') {
  return load(await page.context().newPage(), server, view);
}

export async function load(page, { url }, view = '') {
  await page.goto(`${url}/#${view}`);
  const source = page.getByRole('textbox', { name: 'Source' });
  const button = (name) => page.getByRole('button', { name, exact: true });
  const files = page.getByRole('navigation', { name: 'Files' });
  const title = page.locator('.source h2');
  return {
    page,
    source,
    button,
    files,
    title,
    result: page.getByRole('tabpanel'),
    problems: page.getByRole('region', { name: 'Problems' }),
    marked: page.locator('.source .cm-linked'),
    find: page.getByLabel('Search the files'),
    tab: (name) => page.getByRole('tab', { name }).click(),
    /** Waits for the replies that are on their way. */
    settled: () => page.locator('.problems[aria-busy=false]').waitFor(),
    async open(name) {
      await files.getByRole('button', { name }).first().click();
      await shows(title, name);
    },
    async write(text) {
      await source.press('ControlOrMeta+a');
      await page.keyboard.press('Delete');
      await source.evaluate(paste, text);
    },
    async append(text) {
      await source.press('ControlOrMeta+End');
      await source.evaluate(paste, text);
    },
    async copied(name) {
      await button(name).click();
      const text = await page.getByLabel('Text to copy').inputValue();
      await button('Done').click();
      return text;
    },
  };
}

/** Firefox would type the text key by key, and the editor would indent it. */
function paste(editor, text) {
  const event = new Event('paste', { bubbles: true, cancelable: true });
  editor.dispatchEvent(Object.assign(event, { clipboardData: { getData: () => text } }));
}

export function shows(part, text) {
  const check = expect.poll(async () => (await part.allTextContents()).join('\n'));
  return typeof text === 'string' ? check.toContain(text) : check.toMatch(text);
}

/** Holds back the replies of a route. Gives the function that lets them through. */
export async function hold(page, route) {
  let release = () => {};
  const released = new Promise((resolve) => (release = resolve));
  await page.route(`**/${route}`, (held) => released.then(() => held.continue()).catch(() => {}));
  return release;
}
