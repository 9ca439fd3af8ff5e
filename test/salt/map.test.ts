import { describe, expect, test } from 'vitest';
import { ask } from '../site.js';

const DATA = {
  'f/defaults.yaml': 'port: 1\ntls:\n  mode: a\n  key: k\n',
  'f/os.json': '{\n"Debian": {\n"port": 2}}',
};

function load(source, more = {}) {
  const files = { ...DATA, 'f/sub/init.sls': '', 'f/map.jinja': source };
  return ask('map', { path: 'f/map.jinja', files, ...more });
}

describe('values', () => {
  const source = '{% set m = [tplfile, slspath] %}';

  test.each(['default', 'salt-3007', 'salt-3000'])('a map alone sees its own folder in %s', (profile) => {
    expect(load(source, { value: 'm', profile })).toMatchObject({ data: ['f/map.jinja', 'f'], warnings: [] });
  });

  test('with from_sls it sees what that import would', () => {
    expect(load(source, { value: 'm', from_sls: 'f.sub' }).data).toEqual(['f/sub/init.sls', 'f/sub']);
    expect(load(source, { value: 'm', from_sls: 'f.sub', with_context: false }).data).toEqual([
      'f/map.jinja',
      'f/sub',
    ]);
  });

  test('with no value, every exported one but code', () => {
    const all =
      '{% set a = 1 %}{% set _b = 2 %}{% macro m() %}{% endmacro %}{% set f = salt["pillar.get"] %}{% import "f/sub/init.sls" as i %}';
    expect(load(all).data).toEqual({ a: 1 });
  });

  test('a data file gives its data, or one key of it', () => {
    expect(load('', { path: 'f/os.json' }).data).toEqual({ Debian: { port: 2 } });
    expect(load('', { path: 'f/defaults.yaml', value: 'port' }).data).toBe(1);
  });

  test('a missing value is not found', () => {
    expect(load('{% set nginx = 1 %}', { value: 'ngnix' })).toMatchObject({
      status: 404,
      suggestions: ['nginx'],
    });
  });

  test('an undefined value inside the map fails where it was looked up', () => {
    expect(load('\n{% set m = {"a": [grains.nope]} %}')).toMatchObject({
      code: 'undefined',
      file: 'f/map.jinja',
      line: 2,
    });
  });
});

describe('explain', () => {
  const START = '{% import_yaml "f/defaults.yaml" as d %}{% import_json "f/os.json" as os %}\n';
  const fromDefaults = { source: 'file', root: 'states', file: 'f/defaults.yaml', line: 1 };
  const fromOs = { source: 'file', root: 'states', file: 'f/os.json', line: 3, overrode: [fromDefaults] };
  const fromPillar = { source: 'pillar', key: 'f:port', overrode: [fromDefaults] };
  const fromMap = { source: 'file', root: 'states', file: 'f/map.jinja', line: 2, overrode: [fromDefaults] };

  function origins(statements) {
    const minion = { grains: { os_family: 'Debian', cpus: 4 }, pillar: { f: { port: 3 } } };
    const reply = load(START + statements, { value: 'm', explain: true, ...minion });
    return reply.origins ?? reply;
  }

  test.each([
    ['{% set m = salt.grains.filter_by({"default": d}, merge=os.Debian) %}', fromOs],
    ['{% do os.update(base=d) %}{% set m = salt.grains.filter_by(os, base="base") %}', fromOs],
    ['{% set m = salt.pillar.get("f", d, merge=true) %}', fromPillar],
    ['{% set m = salt.slsutil.merge(d, salt.config.get("f")) %}', fromPillar],
    ['{% set m = salt.defaults.merge(d, pillar.f, in_place=false) %}', fromPillar],
    ['{% do d.update(pillar.f) %}{% set m = d %}', fromPillar],
    ['{% do d.update({"port": salt.pillar.get("f:port", 9)}) %}{% set m = d %}', fromPillar],
    ['{% do d.update({"port": salt.pillar.get("none", 9)}) %}{% set m = d %}', fromMap],
    [
      '{% do d.update(port=grains.cpus) %}{% set m = d %}',
      { source: 'grains', key: 'cpus', overrode: [fromDefaults] },
    ],
    [
      '{% do d.update(pillar.f) %}{% macro out() %}\n{{ d | yaml }}\n{% endmacro %}{% set m = out() | load_yaml %}',
      fromPillar,
    ],
    ['{% do d.update(os.Debian) %}{% set m = d | json | load_json %}', fromOs],
  ])('%s', (statements, port) => {
    const found = origins(statements);
    expect(found.port).toEqual(port);
    expect(found['tls:key']).toEqual({ ...fromDefaults, line: 4 });
  });

  test('what was overridden is listed latest first', () => {
    const { port } = origins('{% do d.update(os.Debian) %}{% set m = salt.pillar.get("f", d, merge=true) %}');
    expect(port.overrode.map(({ file }) => file)).toEqual(['f/os.json', 'f/defaults.yaml']);
  });

  test('a key that a call made is that line', () => {
    expect(origins('{% set m = d %}\n{% do m.tls.setdefault("new", 1) %}')['tls:new'].line).toBe(3);
  });

  test('there are no origins unless they are asked for', () => {
    expect(load(`${START}{% set m = d %}`, { value: 'm' })).not.toHaveProperty('origins');
  });
});
