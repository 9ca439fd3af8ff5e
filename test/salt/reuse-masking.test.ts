/** Masking hides the same for a minion, whichever minions came before it. */
import { expect, test } from 'vitest';
import { notingReads } from '../../src/salt/files/reads.js';
import { SharedStore } from '../../src/salt/files/reuse/store.js';
import { ask } from '../site.js';
import { checked, siteOf } from './faulty-trees.js';

/** More than the cache needs to learn what to keep. */
const ROUNDS = 6;

function cachingSite(files) {
  const usual = { 'top.sls': "base: {'*': [a]}", 'pillar/a.sls': 'password: hunter22', 'pillar/b.sls': '' };
  return siteOf({ ...usual, ...files }, new SharedStore(8 * 1024 * 1024));
}

/** An SLS with a finding that quotes each expression's value. */
const quoting = (...expressions) =>
  expressions.map((one, n) => `s${n}:\n  test.nop:\n    - require: [{file: '{{ ${one} }}'}]\n`).join('');

function quotedFor(request, site) {
  const quotes = (fields) => checked(fields, site).data.map(({ detail }) => /'file: (.*?)'/.exec(detail)[1]);
  const uncached = quotes({ ...request, cache: false });
  for (let n = 0; n < ROUNDS; n++) expect(quotes(request)).toEqual(uncached);
  return uncached;
}

test("one minion's grain makes no part of a secret public for the next, although the render never read it", () => {
  const site = cachingSite({
    'a.sls': quoting('"{0[os]}-{1:.6}".format(grains, pillar.password)', '"open"'),
  });
  const shownWith = (role) => quotedFor({ mask: 'secrets', grains: { os: 'Arch', role } }, site);
  expect(shownWith('hunter')).toEqual(['Arch-hunter', 'open']);
  expect(shownWith('web')).toEqual(['Arch-***', 'open']);
});

test("one request's context makes no secret public for the next", () => {
  const site = cachingSite({ 't.j2': '{{ salt["x." ~ grains.word]() }}' });
  const request = { path: 't.j2', on_unanswered: 'unknown', grains: { word: 'hunter22' } };
  const nameWith = (context) => ask('render', { ...request, context }, site).warnings[0].function;
  for (let n = 0; n < ROUNDS; n++) expect(nameWith({ hunter22: 1 })).toBe('x.hunter22');
  expect(nameWith({ other: 1 })).toBe('x.***');
});

test("the same findings are masked by each minion's own pillar and level", () => {
  const site = cachingSite({
    'a.sls': quoting('grains.first', 'grains.second'),
    'pillar/a.sls': '{% if grains.n %}password: first-word{% else %}motto: second-word{% endif %}',
  });
  const shownFor = (n, mask) =>
    quotedFor({ id: 'web2', mask, grains: { n, first: 'first-word', second: 'second-word' } }, site);
  expect(shownFor(0, 'secrets')).toEqual(['first-word', 'second-word']);
  expect(shownFor(0, 'all')).toEqual(['first-word', '***']);
  expect(shownFor(1, 'all')).toEqual(['***', 'second-word']);
  expect(shownFor(1, 'none')).toEqual(['first-word', 'second-word']);
});

test("the same warnings are masked by each minion's own pillar", () => {
  const site = cachingSite({
    't.j2': '{{ salt["x." ~ grains.first]() }}\n{{ salt["x." ~ grains.second]() }}',
    'pillar/a.sls': 'password: {{ "first_word" if grains.n else "second_word" }}',
  });
  const namesFor = (n) => {
    const grains = { n, first: 'first_word', second: 'second_word' };
    const { warnings } = ask('render', { path: 't.j2', on_unanswered: 'unknown', id: 'web2', grains }, site);
    return warnings.map((warning) => warning.function);
  };
  for (let round = 0; round < ROUNDS; round++) expect(namesFor(0)).toEqual(['x.first_word', 'x.***']);
  for (let round = 0; round < ROUNDS; round++) expect(namesFor(1)).toEqual(['x.***', 'x.second_word']);
});

test("a test of the host's name hides what is looked up by it, and the name where that is a secret", () => {
  const site = cachingSite({
    'a.sls': quoting(
      'pillar.tokens.get(grains.id, "open") | reverse',
      '(grains.id if grains.id == pillar.master else "other") | reverse',
    ),
    'pillar/a.sls': 'tokens: {database1: first-token}\nmaster: database2',
  });
  expect(quotedFor({ id: 'web' }, site)).toEqual(['nepo', 'rehto']);
  expect(quotedFor({ id: 'database1' }, site)).toEqual(['***', 'rehto']);
  expect(quotedFor({ id: 'database2' }, site)).toEqual(['nepo', '***']);
});

test('a finding is masked anew where another SLS made its value in another way', () => {
  const site = cachingSite({
    'top.sls': "base: {'*': [a, b]}",
    'a.sls': 'a:\n  test.nop:\n    - require: [{test: 22retnuj}]\n',
    'b.sls': '{{ pillar.password | reverse if grains.n else grains.word }}: {test.nop: []}',
  });
  const details = (fields) => checked(fields, site).data.map(({ detail }) => detail);
  const shown = [0, 1].map((n) => {
    const request = { id: 'web2', grains: { n, word: '22retnuh' } };
    const uncached = details({ ...request, cache: false });
    for (let round = 0; round < ROUNDS; round++) expect(details(request)).toEqual(uncached);
    return uncached[0];
  });
  expect(shown.map((detail) => detail.includes('22retnuh'))).toEqual([true, false]);
});

test("the name of a tree's own function is public, but a secret that is put in its place is not", () => {
  const site = cachingSite({
    '_modules/own.py': 'def classify():\n  return 1\n',
    'a.sls': quoting('"own.classify"', '"own." ~ pillar.password | reverse'),
  });
  expect(quotedFor({ id: 'web2' }, site)).toEqual(['own.classify', 'own.***']);
});

test('a file that only masking looked up does not count as read by the minion', () => {
  const site = siteOf({
    'top.sls': "base: {'*': [a]}",
    'a.sls': '{{ pillar[pillar.word] }}',
    'unread.sls': '',
    'pillar/a.sls': 'word: unread',
  });
  const reads = new Set();
  const { data } = notingReads(reads, () => checked({ id: 'db2' }, site));
  expect(data).toMatchObject([{ code: 'undefined', file: 'a.sls' }]);
  expect([...reads].map(({ path }) => path)).not.toContain('unread.sls');
});
