/** The tab Graph. It runs in Firefox too. */
import { expect, test } from 'vitest';
import { capture } from './browsing.js';
import { PHONE, SITE, serveSite, shows, visit } from './workbench.js';

const numbers = (count) => Array.from({ length: count }, (_, index) => index);

const site = await serveSite({
  ...SITE,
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
  'states/ring.sls': 'include: [broken, unparsed]\nconf:\n  test.nop:\n    - name: /etc/needle.conf\n',
  'states/broken.sls': "{% import 'bad.jinja' as bad %}\n",
  'states/bad.jinja': '\n{{ nothing }}\n',
  'states/unparsed.sls': "{% import 'worse.jinja' as worse %}\n",
  'states/worse.jinja': '{% fi %}\n',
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

test('a drag by a card moves the picture and chooses nothing', async () => {
  const { page, button, title } = await visit(site, 'saltenv=big&file=states:top.sls&tab=graph');
  const canvas = page.getByRole('application');
  const state = button('s1-0');
  await state.hover();
  const { x, y } = await state.boundingBox();
  const scrolled = () => canvas.evaluate(({ scrollLeft, scrollTop }) => scrollLeft + scrollTop);
  const before = await scrolled();
  await page.mouse.move(x + 60, y + 14);
  await page.mouse.down();
  await page.mouse.move(x + 50, y + 6, { steps: 4 });
  await page.mouse.up();
  await expect.poll(scrolled).toBeGreaterThan(before);
  expect([await page.locator('.neighbours').count(), await title.textContent()]).toEqual([0, 'top.sls']);
  await state.click();
  await shows(title, 'part1.sls');
});

test('on a phone, the edges are counted and no word is broken', async () => {
  const { page } = await visit(site, 'saltenv=big&file=states:top.sls&tab=graph', PHONE);
  await page.getByLabel('Find a state').fill('s17-0');
  await page.keyboard.press('Enter');
  const edges = page.locator('.neighbours');
  await shows(edges, '10 edges');
  const heights = await edges
    .locator('.link, strong, .chip')
    .evaluateAll((all) => all.map((one) => one.offsetHeight));
  expect(Math.max(...heights)).toBeLessThan(25);
  await capture(page, 'workbench edges');
});

test("Find matches a state's name, and a failed card says why", async () => {
  const { page, button } = await visit(site, 'file=states:ring.sls&tab=graph');
  const chosen = page.locator('.neighbours');
  await page.getByLabel('Find a state').fill('needle');
  await page.keyboard.press('Enter');
  await shows(chosen, /^conf.*\/etc\/needle.conf/);
  await button('broken').first().click();
  await shows(chosen.locator('.failure'), /^[^\n]*nothing[^\n]*bad.jinja:2$/);
  await capture(page, 'workbench failed card');
  await button('unparsed').first().click();
  await shows(chosen.locator('.failure'), /^[^\n]*worse.jinja:1$/);
});
