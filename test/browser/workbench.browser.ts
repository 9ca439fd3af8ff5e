/** The workbench in real Chromium: `npm run test:browser`. */
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { folderOf, serve } from '../service/serving.js';
import { capture, newPage, underPrefix } from './browsing.js';

const [ALL, RENDER, ADMIN] = [
  'a-token-with-all-scopes',
  'a-token-that-only-renders',
  'a-token-for-admins-only',
];
const MARKUP = '<img src=x onerror=alert(1)>';
const numbers = (count) => Array.from({ length: count }, (_, index) => index);

const SITE = {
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
  // 300 states in 30 files. Each file's first state waits for that of the one before, and the first three are a ring.
  'big/top.sls': "big:\n  '*':\n    - part*\n",
  ...Object.fromEntries(
    numbers(30).map((part) => [
      `big/part${part}.sls`,
      numbers(10)
        .map(
          (n) =>
            `s${part}-${n}:\n  test.nop:\n    - require: [${n ? `s${part}-0` : `s${part ? Math.min(part - 1, 5) : 2}-0`}]\n`,
        )
        .join(''),
    ]),
  ),
};

function serveSite(saltern = {}) {
  const roots = { file_roots: { base: ['states'], big: ['big'] }, pillar_roots: { base: ['pillar'] } };
  const folder = folderOf({
    ...SITE,
    config: JSON.stringify({ ...roots, saltern: { minions: 'minions.yaml', ...saltern } }),
  });
  return serve({ SALTERN_CONFIG: join(folder, 'config'), SALTERN_WORKERS: '1' });
}

const tokens = [
  { token: ALL, scopes: ['render', 'pillar'] },
  { token: RENDER, scopes: ['render'] },
  { token: ADMIN, scopes: ['admin'] },
];
const [examples, site, guarded] = await Promise.all([serve(), serveSite(), serveSite({ tokens })]);

/** The page, with its parts as a user names them. */
async function visit({ url }, view = '', options = {}) {
  const page = await newPage(url, options);
  await page.goto(`${url}/#${view}`);
  const source = page.getByRole('textbox', { name: 'Source' });
  const button = (name) => page.getByRole('button', { name, exact: true });
  return {
    page,
    source,
    button,
    result: page.getByRole('tabpanel'),
    problems: page.getByRole('region', { name: 'Problems' }),
    marked: page.locator('.source .cm-linked'),
    tab: (name) => page.getByRole('tab', { name }).click(),
    async open(name) {
      await page.getByRole('navigation', { name: 'Files' }).getByRole('button', { name }).first().click();
      await shows(page.locator('.source h2'), name);
    },
    async write(text) {
      await source.press('ControlOrMeta+a');
      await page.keyboard.insertText(text);
    },
  };
}

function shows(part, text) {
  const check = expect.poll(async () => (await part.allTextContents()).join('\n'));
  return typeof text === 'string' ? check.toContain(text) : check.toMatch(text);
}

test('an edit shows as one types, survives a reload, and never reaches the roots', async () => {
  const { page, source, result, problems, button } = await visit(examples);
  await shows(result, 'name: /etc/chrony/chrony.conf');
  await shows(problems, 'No problems');
  // The policy admits CodeMirror's own styles.
  expect(await source.evaluate((editor) => getComputedStyle(editor.parentElement).display)).toBe('flex');
  await source.press('ControlOrMeta+End');
  await page.keyboard.type('    - backup: {{ 6 * 7 }}');
  await shows(result, 'backup: 42');
  await page.reload();
  await shows(result, 'backup: 42');
  await shows(page.locator('footer'), /1 edited file.*never change the roots/);
  expect((await examples.get('/file?path=chrony/config.sls')).json.text).not.toContain('backup');
  await button('Revert').click();
  await shows(result, /pkg: chrony-packageClick/);
});

test('an error is marked at its line, and a suggestion mends it', async () => {
  const { page, write, result, problems } = await visit(examples, 'file=local:_scratch.sls');
  await write('a:\n  test.nop:\n    - name: {{ grains.os_famly }}\n');
  await shows(page.locator('.cm-lintRange-error'), /^os_famly$/);
  await shows(problems, 'Scratch:3');
  await page.locator('.problems[aria-busy=false]').waitFor();
  await page.locator('.cm-lint-marker-error').hover();
  await capture(page, 'workbench error');
  await page.getByRole('button', { name: 'Use os_family' }).click();
  await shows(result, 'name: Debian');

  await write('a:\n  test.nop:\n    - require: [nothing]\n');
  await shows(problems, 'missing_requisite');
  await shows(page.locator('.cm-lintRange-error'), /^nothing$/);
  await write('a: {{ 1 + 1 }}\n b: [\n');
  await shows(page.locator('.result .cm-content'), 'a: 2');
  await shows(problems, /yaml.*Scratch:2/);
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

test("a rendered line leads to what wrote it, and a pillar's key to what set it", async () => {
  const { page, result, marked, tab, button, write } = await visit(site, 'file=states:app/init.sls');
  await result.getByText('root').click();
  await shows(page.locator('.source h2'), 'app/lib.jinja');
  await shows(marked, /^- user: root$/);
  await shows(result, 'file.managed');
  await tab('Minion');
  await button('pillar/port.sls:1').click();
  await shows(marked, 'port: 8443');
  await write('port: 22\n');
  await tab('Text');
  await shows(result, '{port: 22 }');
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain('port');
});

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

/** Holds back the replies of a route. Gives the function that lets them through. */
async function hold(page, route) {
  let release = () => {};
  const released = new Promise((resolve) => (release = resolve));
  await page.route(`**/${route}`, (held) => released.then(() => held.continue()).catch(() => {}));
  return release;
}

test.each([
  ['as used by', 'file=states:app/lib.jinja&tab=data', 'map', 'app', 'from=app'],
  ['Target', 'file=local:_scratch.sls&tab=changes&fleet=*', 'diff', 'web1', 'fleet=web1'],
  ['id', 'file=states:app/init.sls', 'minions', 'mail1', 'id=mail1'],
])(
  'a reply that comes while one types in “%s” leaves the typing alone',
  async (label, view, route, text, kept) => {
    const page = await newPage(site.url);
    const release = await hold(page, route);
    await page.goto(`${site.url}/#${view}`);
    const field = page
      .getByRole('textbox', { name: label, exact: true })
      .or(page.getByRole('combobox', { name: label }));
    await field.fill(text);
    release();
    await page.getByRole('tabpanel').locator('.outcome').waitFor();
    expect(await field.inputValue()).toBe(text);
    await page.keyboard.press('Enter');
    await expect.poll(() => page.url()).toContain(kept);
  },
);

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

test("a template borrows its state's context, and its edit is a diff for the fleet", async () => {
  const { page, write, open, result, tab, button, source } = await visit(
    site,
    'saltenv=base&file=states:app/files/conf.j2',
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

test('a graph of 300 states opens folded with its cycle marked, and a click opens the line', async () => {
  const { page, result, marked, button } = await visit(site, 'saltenv=big&file=states:top.sls&tab=graph');
  await shows(result, '300 states in 30 files3 in a cycle');
  expect(await page.locator('.node.cycle').count()).toBe(3);
  await page.getByLabel('Find a state').fill('s17-4');
  await button('s17-4').click();
  await shows(marked, 's17-4:');
  await shows(page.locator('.neighbours'), 'require s17-0');
  await page.getByLabel('States', { exact: true }).check();
  await expect.poll(() => page.locator('.node .aside', { hasText: 'test.nop' }).count()).toBe(300);
  const boxes = await page
    .locator('.box .frame')
    .evaluateAll((all) => all.map((one) => one.getBoundingClientRect().toJSON()));
  const overlap = (a, b) =>
    a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  expect(boxes.filter((a) => boxes.some((b) => overlap(a, b)))).toEqual([]);
  await capture(page, 'workbench graph');
});

test('it works by keyboard, and markup in a file stays text', async () => {
  const { page, result, marked, source } = await visit(site, 'saltenv=base');
  await source.waitFor();
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await press('ControlOrMeta+p');
  await page.locator('.find:focus').waitFor();
  await page.keyboard.type('onerror');
  await page.locator('.row.match').waitFor();
  await press('ArrowDown', 'Enter');
  await shows(result, MARKUP);
  await source.focus();
  await press('Escape', 'Tab');
  expect(await source.evaluate((editor) => editor === document.activeElement)).toBe(false);
  await page.getByRole('textbox', { name: 'Rendered text' }).press('Enter');
  await shows(marked, MARKUP);
  await press('Alt+Shift+Digit6');
  await page.getByRole('application').press('ArrowDown');
  await press('Enter');
  await shows(page.locator('.neighbours'), MARKUP);
  expect(await page.locator('img').count()).toBe(1);
});

test('a narrow, dark screen shows one column at a time', async () => {
  const { page, result, source, button } = await visit(examples, '', {
    viewport: { width: 390, height: 780 },
    colorScheme: 'dark',
  });
  await shows(source, 'chrony-config');
  await capture(page, 'workbench narrow');
  expect(await result.isVisible()).toBe(false);
  await button('Result').click();
  await result.getByText('chrony-package').click();
  await source.waitFor();
  const look = () =>
    page.evaluate(() => [
      document.documentElement.scrollWidth,
      getComputedStyle(document.body).backgroundColor,
    ]);
  expect(await look()).toEqual([390, 'rgb(15, 18, 22)']);
  await button('Switch between light and dark').click();
  expect(await look()).toEqual([390, 'rgb(246, 247, 248)']);
});

test("under a proxy's path it asks for a token, keeps it for the tab, and gives a curl that runs", async () => {
  const proxied = await underPrefix(guarded);
  const { page, result, source, button } = await visit(proxied, 'file=states:app/init.sls');
  const give = async (token) => {
    await page.getByLabel('Token', { exact: true }).fill(token);
    await page.keyboard.press('Enter');
  };
  await give('not-a-token-of-this-server');
  await shows(page.getByRole('dialog'), 'does not know this token');
  await capture(page, 'workbench token');
  await give(ADMIN);
  await shows(page.getByRole('dialog'), 'lacks the scope “render”');
  await give(RENDER);
  await shows(page.locator('.banner'), 'lacks the scope “pillar”');
  await shows(result, '{port: 1 }');
  await button('Change the token').click();
  await give(ALL);
  await shows(result, '{port: 8443 }');
  await page.reload();
  await source.press('ControlOrMeta+End');
  await page.keyboard.insertText("# it's $HOME\nEOF: test.nop\n");
  await shows(result, 'EOF: test.nop');
  expect(await page.evaluate(() => location.href + JSON.stringify(localStorage))).not.toContain(ALL);

  await button('Copy as curl').click();
  const command = await page.getByLabel('Text to copy').inputValue();
  expect(command).not.toContain(ALL);
  // The file keeps its own line ends.
  expect(command).toContain('$HOME\\r\\nEOF');
  const { stdout } = await promisify(execFile)('sh', ['-c', command], {
    env: { PATH: process.env.PATH, SALTERN_TOKEN: ALL },
  });
  expect(JSON.parse(stdout).text).toMatch(/port: 8443.*it's \$HOME/s);
});

test('it says when the server is gone, and goes on when it is back', async () => {
  const proxied = await underPrefix(examples);
  const { page, result, write } = await visit(proxied, 'file=local:_scratch.jinja');
  await shows(result, 'Welcome to web1');
  proxied.down = true;
  await write('{{ 6 * 7 }}');
  await shows(page.locator('.banner'), 'The server does not answer');
  proxied.down = false;
  // The next heartbeat takes the banner away, and asks everything again.
  await page.locator('.banner').waitFor({ state: 'detached' });
  await shows(result, '42');
});
