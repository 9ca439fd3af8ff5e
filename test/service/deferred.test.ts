import { cpSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { run } from '../cli/running.js';
import { folderOf, serve } from './serving.js';

test("a deferred layer shares the render process's values and limits", async () => {
  const { post } = await serve({ SALTERN_WORKERS: '1', SALTERN_LIMITS_STEPS: '1000' });
  const request = { renderer: 'go', context: { vm: { size: 2 } }, unknown: ['vm:ip'] };
  expect((await post('/render', { ...request, source: '{{ .vm }}' })).json.text).toBe(
    'map[ip:<computed> size:2]',
  );
  const endless = await post('/render', { ...request, source: '{{ range 2000 }}{{ end }}' });
  expect(JSON.parse(endless.text)).toMatchObject({ code: 'limit', line: 1 });
});

test('a render that does not use a deferred layer does not read it', async () => {
  const cwd = folderOf({ 'states/a.sls': 'a: {{ 1 }}', 'states/b.gotmpl': '{{ .ip }}' });
  for (const name of ['dist', 'package.json']) cpSync(name, join(cwd, name), { recursive: true });
  for (const name of ['node_modules', 'tables']) symlinkSync(resolve(name), join(cwd, name));
  const render = (...args) =>
    run(process.execPath, ['dist/cli/main.js', 'render', '--root', 'states', ...args], cwd);
  expect((await render('b.gotmpl', '--unknown', 'ip')).out).toBe('<computed>');

  const layer = join(cwd, 'dist/gotemplate');
  for (const name of readdirSync(layer))
    if (name !== 'deferred.js') rmSync(join(layer, name), { recursive: true });
  expect(await render('a')).toMatchObject({ code: 0, out: 'a: 1\n' });
  expect((await render('b.gotmpl')).code).not.toBe(0);
});
