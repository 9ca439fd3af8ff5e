import { load } from 'js-yaml';
import { expect, test } from 'vitest';
import { serve } from '../service/serving.js';

const server = await serve();
const BROKEN = { source: 'a: 1\nb: {{ nothing }}\n' };
const MAP = {
  path: 'chrony/map.jinja',
  from_sls: 'chrony.config',
  platform: 'debian-12',
  compare: ['salt-3000', 'salt-3007'],
};

test('a failure as text shows its excerpt as lines', async () => {
  const { status, headers, text } = await server.post('/render', BROKEN, { accept: 'text/plain' });
  expect([status, headers.get('content-type')]).toEqual([422, 'text/plain; charset=utf-8']);
  expect(text).toMatch(/^source:2:\d+: undefined: 'nothing' is undefined.*\n {2}1 \| a: 1\n> 2 \| b: /);
});

test('a failure as text names the calls that need an answer, and a refusal follows Accept too', async () => {
  const ask = async (body) => (await server.post('/render', body, { accept: 'text/plain' })).text;
  expect(await ask({ source: "{{ salt.cmd.run('id') }}" })).toContain(
    'needs: {"fun":"cmd.run","args":["id"]',
  );
  expect(await ask('')).toMatch(/^bad_request: the request has no body/);
});

test('a failure in YAML is the same problem, with its excerpt as a block', async () => {
  const { text } = await server.post('/render', BROKEN, { accept: 'application/problem+yaml' });
  expect(text).toContain('excerpt: |');
  expect(load(text)).toEqual((await server.post('/render', BROKEN)).json);
});

test.each(['application/yaml', 'text/plain;q=0.9, application/problem+json', 'application/json, text/plain'])(
  'a caller that accepts %s can read failures as JSON',
  async (accept) => {
    expect((await server.post('/render', BROKEN, { accept })).json.code).toBe('undefined');
  },
);

test('a raw line break in a JSON string points to YAML', async () => {
  const { json } = await server.post('/render', '{"source": "a: 1\nb: 2"}');
  expect(json.detail).toMatch(/line 1, column 17: .*send application\/yaml with the text under "source: \|"/);
  expect((await server.post('/render', '{"source": }')).json.detail).not.toContain('yaml');
});

test('each example is offered as YAML too', async () => {
  const { paths } = (await server.get('/docs/json')).json;
  const bodies = Object.values(paths).flatMap(({ post }) => post?.requestBody?.content ?? []);
  expect(bodies.length).toBeGreaterThan(5);
  for (const content of bodies) {
    for (const [title, { value }] of Object.entries(content['application/json'].examples))
      expect(load(content['application/yaml'].examples[title].value)).toEqual(value);
  }
});

test('/context reports a file as its SLS imports it', async () => {
  const { json } = await server.post('/context', { ...MAP, imported: true });
  expect(json.differences).toContainEqual({
    file: 'chrony/map.jinja',
    variable: 'slspath',
    values: { 'salt-3000': 'chrony/config', 'salt-3007': 'chrony' },
  });
  expect(json.imports.map(({ file }) => file)).toEqual(['chrony/defaults.yaml', 'chrony/osfamilymap.yaml']);
  expect(json.warnings).toEqual([]);
});

test('/context warns of an import that is taken for a file template, and refuses the reverse', async () => {
  expect((await server.post('/context', MAP)).json.warnings).toMatchObject([{ code: 'imported_file' }]);
  const template = { ...MAP, path: 'chrony/files/chrony.conf.jinja' };
  expect((await server.post('/context', template)).json.warnings).toEqual([]);
  expect((await server.post('/context', { ...template, imported: true })).json).toMatchObject({
    code: 'not_found',
    detail: expect.stringContaining('does not import'),
  });
});
