import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderOf, serve } from '../service/serving.js';

const managed = (file, more = '') => `${file}:\n  file.managed:\n    - source: salt://app/${file}\n${more}`;
const folder = folderOf({
  config: JSON.stringify({ file_roots: { base: ['states'] } }),
  'states/top.sls': "base:\n  '*': [app]\n",
  'states/app/init.sls': `{% import_yaml 'app/data.yaml' as data %}\n${managed('motd.jinja', '    - template: jinja\n')}${managed('run.sh')}`,
  'states/app/data.yaml': 'a: 1\n',
  'states/app/motd.jinja': '{{ grains.id }}\n',
  'states/app/run.sh': 'echo {#\n',
  'states/app/site.gotmpl': '{{ .a }}\n',
  'states/a/b.sls': '#!yaml\n',
  'states/a.b.sls': '',
});
const server = await serve({ SALTERN_CONFIG: join(folder, 'config'), SALTERN_WORKERS: '1' });
const postYaml = (body) => server.post('/render', body, { 'content-type': 'application/yaml' });

test('each file has the role that the whole tree gives it', async () => {
  const { json } = await server.post('/project/roles', {});
  expect(json.top).toBe('top.sls');
  expect(json.data).toEqual([
    { file: 'a.b.sls', role: 'state', engine: 'jinja' },
    { file: 'a/b.sls', role: 'state', sls: 'a.b' },
    { file: 'app/data.yaml', role: 'import', engine: 'jinja' },
    { file: 'app/init.sls', role: 'state', sls: 'app', engine: 'jinja' },
    { file: 'app/motd.jinja', role: 'template', engine: 'jinja' },
    { file: 'app/run.sh', role: 'data' },
    { file: 'app/site.gotmpl', role: 'data', engine: 'go' },
    { file: 'top.sls', role: 'top', sls: 'top', engine: 'jinja' },
  ]);
});

test('an unsaved file changes the roles of others', async () => {
  const files = { 'app.sls': managed('run.sh', '    - template: jinja\n') };
  const { data } = (await server.post('/project/roles', { files })).json;
  expect(data).toContainEqual({ file: 'app/run.sh', role: 'template', engine: 'jinja' });
  expect(data).toContainEqual(expect.objectContaining({ file: 'app/init.sls', sls: 'app.init' }));
  expect((await server.post('/project/roles', { saltenv: 'nowhere' })).status).toBe(404);
});

test.each([
  ['source: |\n{% set a = 1 %}\nb: 1\n', 2],
  ['id: x\r\nsource: |\r\n# motd\r\nmotd:\r\n  test.nop\r\n', 4],
  ['source: |\n  {% set a = 1 %}\n\nchrony-config: test.nop\nid: x\n', 4],
])('a template that is pasted without indentation is told so: %j', async (body, line) => {
  const { status, json } = await postYaml(body);
  expect([status, json.detail]).toEqual([400, expect.stringMatching(`line ${line},.*indent each line`)]);
});

test('a field after the template is still a field, also a misspelt one', async () => {
  expect((await postYaml('source: |\n  a: {{ grains.id }}\n# who\n"id": x\n')).json.data).toEqual({ a: 'x' });
  expect((await postYaml('source: |\n  a: 1\nplatfrom: x\n')).json.suggestions).toEqual(['platform']);
});

test('/context names the variables that stock Salt lacks', async () => {
  const { json } = await server.post('/context', { sls: 'app' });
  expect([json.not_in_salt, json.imports[0].not_in_salt]).toEqual(
    Array(2).fill(['slsfile', 'slsdir', 'tplroot']),
  );
  expect((await server.post('/context', { path: 'app/motd.jinja' })).json.not_in_salt).toContain('tpldir');
  expect((await server.post('/context', { sls: 'app', profile: 'salt-3007' })).text).not.toContain(
    'not_in_salt',
  );
});

test('a diff tells one id on several platforms apart', async () => {
  const minions = ['debian-12', 'rocky-9'].map((platform) => ({ id: 'web1', platform }));
  const { json } = await server.post('/diff', { from: {}, to: { files: { 'app/run.sh': '' } }, minions });
  expect(json.data[0].minions).toEqual(['web1 (debian-12)', 'web1 (rocky-9)']);
});
