import { expect, test } from 'vitest';
import { replyOf } from './states-fixture.js';

const TOP = "base: {'*': [a]}";
const ROOTS = { 'pillar:top.sls': TOP, 'pillar:a.sls': 'db: {user: app, password: hunter2-canary}' };

test('states see the compiled pillar as plain dicts, unless the request brings its own', () => {
  const files = { ...ROOTS, 's.sls': 'x: {test.nop: [{seen: "{{ pillar.get(\'db\') | string }}"}]}' };
  const seen = (fields) => replyOf('states', files, { sls: ['s'], format: 'low', ...fields }).data[0].seen;
  expect(seen({})).toBe("{'user': 'app', 'password': 'hunter2-canary'}");
  expect(seen({ pillar: {} })).toBe('None');
});

test('pillar_override is merged over it', () => {
  const { data } = replyOf('pillar', ROOTS, { pillar_override: { db: { user: 'other' } } });
  expect(data).toEqual({ db: { user: 'other', password: 'hunter2-canary' } });
});

test("neither a request's files nor state templates reach the pillar roots", () => {
  expect(replyOf('pillar', ROOTS, { files: { 'a.sls': 'db: replaced' } }).data.db.user).toBe('app');
  const files = { ...ROOTS, 's.sls': "{% import_yaml 'a.sls' as stolen %}" };
  expect(replyOf('states', files, { sls: ['s'] }).code).toBe('template_not_found');
});

test("a failure lists each file, and shows neither its text nor another file's values", () => {
  const reply = replyOf('pillar', {
    ...ROOTS,
    'pillar:top.sls': "base: {'*': [a, b, c]}",
    'pillar:b.sls': "{% import_yaml 'a.sls' as a %}\nkey: {{ {}[a.db.password] }} # beside-canary",
  });
  expect(reply.errors).toMatchObject([
    { code: 'undefined', file: 'b.sls', line: 2 },
    { code: 'state', file: 'top.sls', line: 1 },
  ]);
  expect(JSON.stringify(reply)).not.toContain('canary');
});

const GIT = {
  'pillar:top.sls': TOP,
  'pillar:a.sls': 'who: roots\nroots: 1',
  'git:top.sls': `${TOP}\ndev: {'*': [a]}`,
  'git:a.sls': 'who: git\ngit: {{ saltenv }}',
  'git:dev:top.sls': "dev: {'*': [a]}",
  'git:dev:a.sls': 'dev: 1',
};

test('a git pillar compiles each branch alone, over the roots', () => {
  const files = { ...GIT, 'git:top.sls': TOP };
  expect(replyOf('pillar', files).data).toEqual({ who: 'git', roots: 1, git: 'base', dev: 1 });
  expect(replyOf('pillar', files, { pillarenv: 'dev' }).data).toEqual({ dev: 1 });
  expect(replyOf('pillar', files, {}, { ext_pillar_first: true }).data.who).toBe('roots');
});

test("a branch's top file cannot speak for another branch", () => {
  expect(replyOf('pillar', GIT)).toMatchObject({ code: 'state', file: 'top.sls', line: 2 });
});
