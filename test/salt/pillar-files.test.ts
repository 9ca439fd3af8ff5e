import { expect, test } from 'vitest';
import { withPillarFiles } from '../../src/salt/files/pillar-files.js';
import { Dict } from '../../src/semantics/values/dict.js';
import { ask, memorySite } from '../site.js';

const PILLAR = { 'top.sls': "{{ saltenv }}: {'*': [a, b]}", 'a.sls': 'a: 1', 'b.sls': 'b: 1' };
const site = (more) => memorySite({ pillarRoots: { base: PILLAR }, ...more });
const pillar_files = { 'a.sls': 'include: [new]\na: 2', 'new.sls': 'c: 3' };
const CHANGED = { a: 2, b: 1, c: 3 };

test('pillar_files replace and add files, for one request alone', () => {
  const shared = site();
  expect(ask('pillar', { pillar_files }, shared).data).toEqual(CHANGED);
  expect(ask('pillar', {}, shared).data).toEqual({ a: 1, b: 1 });
});

test('they lie over the pillarenv, over a git pillar, or over no roots at all', () => {
  expect(
    ask('pillar', { pillar_files, pillarenv: 'dev' }, site({ pillarRoots: { dev: PILLAR } })).data,
  ).toEqual(CHANGED);
  expect(ask('pillar', { pillar_files }, memorySite({ gitPillars: [{ base: PILLAR }] })).data).toEqual(
    CHANGED,
  );
  expect(ask('pillar', { pillar_files: PILLAR }).data).toEqual({ a: 1, b: 1 });
});

test.each([
  ['without the scope', { pillar_files }, { mayReadPillar: false }, 403],
  ['beside a whole pillar', { pillar_files, pillar: {} }, {}, 400],
  ['outside the roots', { pillar_files: { '../a.sls': '' } }, {}, 400],
  ['for no such environment', { pillar_files, pillarenv: 'dev' }, {}, 404],
])('they are refused %s', (_why, request, more, status) => {
  expect(ask('pillar', request, site(more))).toMatchObject({
    status,
    detail: expect.stringContaining('pillar_files'),
  });
});

test('kinds of minion that take turns each get their snapshot again, and so share its mine', () => {
  const shared = site();
  const snapshotOf = (text) => withPillarFiles(shared, 'base', Dict.of({ 'a.sls': text })).snapshot;
  for (const texts of [['a: 1', 'a: 2', 'a: 3', 'a: 4'], ['b', 'c'].map((letter) => letter.repeat(3e6))]) {
    const first = texts.map(snapshotOf);
    expect(new Set([...first, ...texts.map(snapshotOf)]).size).toBe(texts.length);
  }
});
