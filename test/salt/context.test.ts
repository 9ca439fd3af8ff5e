import { expect, test } from 'vitest';
import { ask } from '../site.js';

const files = {
  'web/map.jinja': '{% import_yaml "web/d.yaml" as d %}{% set m = d %}',
  'web/d.yaml': 'a: 1',
  'web/site.sls': [
    '{% set local = 1 %}',
    '{% from "web/map.jinja" import m with context %}',
    'a: {{ grains.get("os") }} {{ "role" in grains }} {{ pillar.app["port"] }} {{ opts.test }}',
    'b: {{ salt["pillar.get"]("db:host") }} {{ pillar | traverse("x:y") }}',
  ].join('\n'),
};
const request = { sls: 'web.site', files, pillar: { app: { port: 80 } } };

test('gives the variables of the file and of each import, in order', () => {
  const { data, imports } = ask('context', { ...request, context: { extra: 1 } });
  expect(data).toMatchObject({ sls: 'web.site', tplfile: 'web/site.sls', tplroot: 'web', extra: 1 });
  expect(imports).toMatchObject([
    {
      file: 'web/map.jinja',
      via: 'from',
      with_context: true,
      from: { file: 'web/site.sls', line: 2 },
      variables: { tplfile: 'web/site.sls' },
      inherited: ['extra', 'local'],
    },
    { via: 'import_yaml', with_context: false, variables: { tplfile: 'web/d.yaml' }, inherited: ['extra'] },
  ]);
});

test('gives what was read, whether or not it is there', () => {
  expect(ask('context', request).reads).toEqual({
    grains: ['os', 'role'],
    pillar: ['app', 'app:port', 'db:host', 'x:y'],
    opts: ['test'],
    functions: ['pillar.get'],
  });
});

test('a failure carries the imports reached so far', () => {
  const reply = ask('context', { ...request, pillar: {} });
  expect(reply).toMatchObject({
    status: 422,
    line: 3,
    imports: [{ file: 'web/map.jinja' }, { file: 'web/d.yaml' }],
  });
  expect(reply.reads.pillar).toEqual(['app']);
});

test('compare lists only what differs', () => {
  const { differences } = ask('context', { ...request, compare: ['salt-3007', 'salt-3000'] });
  const own = differences.filter(({ file }) => file === 'web/site.sls');
  expect(own.map(({ variable }) => variable)).toEqual(['slspath', 'sls_path', 'slsdotpath', 'slscolonpath']);
  expect(own[0].values).toEqual({ 'salt-3007': 'web', 'salt-3000': 'web/site' });
});

test('compare says under which profile the render fails', () => {
  const broken = { ...files, 'web/site.sls': '{% import slspath ~ "/map.jinja" as m %}' };
  const { failures } = ask('context', { sls: 'web.site', files: broken, compare: ['salt-3000'] });
  expect(Object.keys(failures)).toEqual(['salt-3000']);
  expect(failures['salt-3000'].code).toBe('template_not_found');
});

test('a path variable that was set from the pillar is masked', () => {
  const leaking = {
    ...files,
    'web/site.sls': '{% set tpldir = pillar.pw %}{% import "web/map.jinja" as m with context %}{{ x }}',
  };
  const reply = ask('context', { sls: 'web.site', files: leaking, pillar: { pw: 'Tr0ub-4dor' } });
  expect(reply.imports[0].variables.tpldir).toBe('***');
});
