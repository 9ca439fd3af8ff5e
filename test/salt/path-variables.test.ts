import { describe, expect, test } from 'vitest';
import { ask, memorySite } from '../site.js';

const SHOW = '{{ slspath }} {{ tplfile }} {{ tpldir }} {{ tpldot }}';

function shown(request) {
  const reply = ask('render', { renderer: 'jinja', ...request });
  return reply.text ?? reply;
}

describe('an SLS', () => {
  test.each([
    ['salt-3007', 'motd', 'motd.sls', ' motd.sls . '],
    ['salt-3007', 'a.b', 'a/b/init.sls', 'a/b a/b/init.sls a/b a.b'],
    ['salt-3007', 'a.b.init', 'a/b/init.sls', 'a/b a/b/init.sls a/b a.b'],
    ['salt-3007', 'a/b', 'a/b.sls', 'a a/b.sls a a'],
    ['default', 'db.db', 'db/db.sls', 'db db/db.sls db db'],
    ['salt-3004', 'motd', 'motd.sls', '  . '],
    ['salt-3004', 'db.db', 'db/db.sls', 'db db.sls . '],
    ['salt-3004', 'x.y.init', 'x/y/init.sls', 'x/y/init x/y/init.sls x/y x.y'],
    ['salt-3000', 'users.root', 'users/root.sls', 'users/root users/root.sls users users'],
  ])('in %s, %s from %s sees %j', (profile, sls, path, expected) => {
    expect(shown({ profile, sls, files: { [path]: SHOW } })).toBe(expected);
  });

  test('gets those of this request, whatever name, release or saltenv it last had', () => {
    const files = { 'x/init.sls': `${SHOW} {{ tplpath }}` };
    const site = memorySite({ roots: { base: files, dev: files } });
    const show = (request) => ask('render', { renderer: 'jinja', ...request }, site).text;
    const cache = '/var/cache/salt/minion/files';
    expect([
      show({ sls: 'x.init' }),
      show({ sls: 'x.init', profile: 'salt-3004' }),
      show({ sls: 'x', profile: 'salt-3004' }),
      show({ sls: 'x', profile: 'salt-3004', saltenv: 'dev' }),
    ]).toEqual([
      `x x/init.sls x x ${cache}/base/x/init.sls`,
      `x/init x/init.sls x x ${cache}/base/x/init.sls`,
      `x x/init.sls x x ${cache}/base/x/init.sls`,
      `x x/init.sls x x ${cache}/dev/x/init.sls`,
    ]);
  });

  test('has four spellings of its folder, and the path in the cache', () => {
    const files = { 'a/b/c.sls': '{{ sls_path }} {{ slsdotpath }} {{ slscolonpath }} {{ tplpath }}' };
    expect(shown({ sls: 'a.b.c', files })).toBe('a_b a.b a:b /var/cache/salt/minion/files/base/a/b/c.sls');
  });

  test('keeps its path variables over the context', () => {
    const files = { 'a/b.sls': '{{ tpldir }} {{ other }}' };
    expect(shown({ sls: 'a.b', files, context: { tpldir: 'given', other: 1 } })).toBe('a 1');
  });

  test('that was included as "." sees the cache folder in Salt, and its own by default', () => {
    const files = { 'a/init.sls': 'x: {test.nop: [{name: "{{ tpldir }}"}]}', 'a/b.sls': 'include: [.]' };
    const [stock, ours] = ['salt-3007', 'default'].map((profile) =>
      ask('states', { sls: ['a.b'], files, profile }),
    );
    expect(stock.data.x.test[0].name).toBe('/var/cache/salt/minion/files/base/a');
    expect(ours.data.x.test[0].name).toBe('a');
    expect(ours.warnings).toMatchObject([{ code: 'not_in_salt', file: 'a/init.sls' }]);
  });
});

describe('a file template', () => {
  const files = { 'app/files/a.conf': `\n${SHOW}`, 'app/web.sls': '' };
  const path = 'app/files/a.conf';

  test('has no path variables in stock Salt', () => {
    expect(shown({ path, files, profile: 'salt-3007' })).toMatchObject({ code: 'undefined', line: 2 });
  });

  test('gets those of its own file by default, each with advice for stock Salt', () => {
    const { text, warnings } = ask('render', { path, files });
    expect(text).toBe('\napp/files app/files/a.conf app/files app.files');
    expect(warnings).toHaveLength(4);
    expect(warnings[2]).toMatchObject({
      code: 'not_in_salt',
      line: 2,
      detail: expect.stringContaining('context: {tpldir:'),
    });
  });

  test('takes the sls values of from_sls', () => {
    expect(shown({ path, files, from_sls: 'app.web' })).toBe('\napp app/files/a.conf app/files app.files');
    expect(shown({ path, files, from_sls: 'app.wbe' })).toMatchObject({
      status: 404,
      suggestions: ['app.web'],
    });
  });

  test('lets the context win, except that an sls in it sets slspath', () => {
    const context = { tpldir: 'given', slspath: 'lost', sls: 'x.y' };
    expect(shown({ path, files, context })).toBe('\nx/y app/files/a.conf given app.files');
  });
});

describe('tplroot', () => {
  test.each([
    [['org/web/init.sls', 'org/web/sub/init.sls'], 'org/web'],
    [['org/web/sub/map.jinja'], 'org/web/sub'],
    [[], 'org'],
  ])('with %j is %s', (marks, root) => {
    const files = {
      ...Object.fromEntries(marks.map((path) => [path, ''])),
      'org/web/sub/x.sls': '{{ tplroot }}',
    };
    expect(shown({ sls: 'org.web.sub.x', files })).toBe(root);
  });

  test('is that of the file that names it, whoever imports that', () => {
    const files = {
      'a/init.sls': '{% from "org/b/map.jinja" import root with context %}{{ root }}',
      'org/b/map.jinja': '{% set root = tplroot %}',
    };
    expect(shown({ sls: 'a', files })).toBe('org/b');
  });

  test('gives no warning where the formula sets it', () => {
    const files = { 'a/init.sls': "{% set tplroot = tpldir.split('/')[0] %}r: {{ tplroot }}" };
    expect(ask('render', { sls: 'a', files })).toMatchObject({ data: { r: 'a' }, warnings: [] });
  });
});
