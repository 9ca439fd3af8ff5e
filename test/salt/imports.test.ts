import { expect, test } from 'vitest';
import { ask } from '../site.js';

const LIBRARY = {
  'lib/where.jinja': '{% set at = tplfile ~ " " ~ tpldir ~ " " ~ slspath %}',
  'lib/who.jinja': '{% set who = "lib" %}',
  'lib/outer.jinja': '{% from "./only.jinja" import who %}{% set found = who %}',
  'lib/only.jinja': '{% set who = "only" %}',
  'app/who.jinja': '{% set who = "app" %}',
  'app/where.jinja': '{% set at = tplfile ~ " " ~ tpldir %}',
};

function render(source, more = {}) {
  return ask('render', {
    sls: 'app',
    renderer: 'jinja',
    files: { ...LIBRARY, 'app/init.sls': source },
    ...more,
  });
}

test("with context a file sees its importer's values, and without its own", () => {
  expect(render('{% from "lib/where.jinja" import at with context %}{{ at }}').text).toBe(
    'app/init.sls app app',
  );
  expect(render('{% from "lib/where.jinja" import at %}{{ at }} {{ tpldir }}').text).toBe(
    'lib/where.jinja lib app app',
  );
});

test('a relative name is recorded as it was spelled', () => {
  expect(render('{% from "./where.jinja" import at %}{{ at }}').text).toBe('./where.jinja app');
});

test('a relative name follows the latest import, and that is a warning', () => {
  const reply = render('{% import "lib/where.jinja" as _ %}\n{% from "./who.jinja" import who %}{{ who }}');
  expect(reply).toMatchObject({ text: '\nlib', warnings: [{ code: 'relative_import', line: 2 }] });
});

test('a name that was loaded before leaves the record alone', () => {
  const imports = ['lib/who.jinja', 'app/who.jinja', 'lib/who.jinja', './who.jinja'];
  const source = `${imports.map((name) => `{% from "${name}" import who %}`).join('')}{{ who }}`;
  expect(render(source)).toMatchObject({ text: 'app', warnings: [] });
});

test('a missing file moves the record too', () => {
  const source = '{% include "lib/none" ignore missing %}{% from "./who.jinja" import who %}{{ who }}';
  expect(render(source).text).toBe('lib');
});

test('by default a relative name that Salt cannot find is taken from beside its importer', () => {
  const source = '{% from "../lib/outer.jinja" import found %}{{ found }}';
  expect(render(source)).toMatchObject({
    text: 'only',
    warnings: [
      { code: 'not_in_salt', file: 'lib/outer.jinja', detail: expect.stringContaining('lib/only.jinja') },
    ],
  });
  expect(render(source, { profile: 'salt-3007' })).toMatchObject({
    code: 'template_not_found',
    suggestions: ['lib/only.jinja'],
    chain: [{ file: 'app/init.sls', line: 1 }],
  });
});

test('a later name that Salt finds wins over an earlier one that only we would', () => {
  const files = { 't/a.conf': '{% include ["./b", "t/c"] %}', 't/b': 'b', 't/c': 'c' };
  expect(ask('render', { path: 't/a.conf', files })).toMatchObject({ text: 'c', warnings: [] });
});

test.each(['../../etc/hostname', '/etc/hostname', 'lib/../../etc/hostname', 'salt://lib/who.jinja'])(
  'the name %s is not found',
  (name) => {
    expect(render(`{% include "${name}" %}`).code).toBe('template_not_found');
  },
);

test('nothing that a template changes outlives its request', () => {
  const files = { 'd.yaml': 'a: {l: [1]}' };
  const source =
    '{% import_yaml "d.yaml" as d %}{% do d.a.l.append(2) %}{% do opts.features.update(d) %}r: {{ d.a.l }}';
  for (const _ of [1, 2]) expect(ask('render', { source, files }).data).toEqual({ r: [1, 2] });
  expect(ask('render', { source: 'r: {{ opts.features }}' }).data).toEqual({ r: {} });
});
