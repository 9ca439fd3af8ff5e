import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { SharedStore } from '../../src/salt/files/reuse/store.js';
import { checked, edit, FILES, managed, minion, siteOf, TEMPLATE } from './faulty-trees.js';

test('any order of minions and edits gives the findings, coverage and arms that `cache: false` gives', () => {
  const step = fc.tuple(minion, fc.oneof({ arbitrary: fc.constant(undefined), weight: 8 }, edit));
  const codes = new Set();
  let [hits, checks] = [0, 0];
  const steps = fc.array(step, { minLength: 12, maxLength: 12 });
  const property = fc.property(fc.record(FILES), steps, (first, all) => {
    const store = new SharedStore(8 * 1024 * 1024);
    const find = vi.spyOn(store, 'find');
    let files = first;
    let site = siteOf(files, store);
    for (const [request, change] of all) {
      if (change) {
        files = { ...files, ...change };
        site = siteOf(files, store);
      }
      const uncached = checked({ ...request, cache: false }, site);
      expect(JSON.stringify(checked(request, site), null, 1)).toBe(JSON.stringify(uncached, null, 1));
      for (const { code } of uncached.data) codes.add(code);
      checks++;
    }
    hits += find.mock.calls.filter(
      ([key], n) => /\]state /.test(key) && find.mock.results[n].value?.result,
    ).length;
  });
  fc.assert(property, {
    endOnFailure: true,
    seed: Number(process.env.SEED ?? 1),
    numRuns: Number(process.env.RUNS ?? 30),
  });
  // The property would hold if no state were ever kept, or if nothing were found.
  expect(hits).toBeGreaterThan(checks / 2);
  expect([...codes]).toEqual(
    expect.arrayContaining(['conflict', 'unparsable', 'missing_source', 'unknown_state', 'undefined']),
  );
});

test('a kept file is doubted, as a fresh one is, if it imports one that branched on an unknown value', () => {
  const files = {
    'b.sls': `{% import "macros.j2" as m %}b:\n${managed('/etc/b', ...TEMPLATE, 'user: a{{ m.sure() }}')}`,
    'a.sls': '{% import "macros.j2" as m %}a: {test.nop: [{user: {{ m.unsure() }} }]}',
    't.j2': '{% import "macros.j2" as m %}{{ m.sure() }}',
    'pillar/a.sls': '',
  };
  const site = siteOf(files, new SharedStore(1024 * 1024));
  for (const id of ['web2', 'web3']) {
    expect(checked({ id }, site).coverage.in_part.map(({ file }) => file)).toEqual([
      'b.sls',
      'a.sls',
      't.j2',
    ]);
  }
});

test('what is said of a state that does not exist follows the modules of each revision and the release', () => {
  const store = new SharedStore(1024 * 1024);
  const files = { 'a.sls': 'a: {widget.polished: []}\nb: {boto_vpc.presnt: []}', 'pillar/a.sls': '' };
  const said = (site, more = {}) => checked({ id: 'db2', ...more }, site).data.map(({ detail }) => detail);
  const plain = siteOf(files, store);
  const withModule = siteOf({ ...files, '_states/widget.py': 'def polish(name):\n    pass\n' }, store);
  const cases = [[plain], [withModule], [plain, { profile: 'salt-3008' }]];
  const cached = cases.map(([site, more]) => said(site, more));
  expect(cached).toEqual(cases.map(([site, more]) => said(site, { ...more, cache: false })));
  expect(cached[0][0]).toContain('has no module');
  expect(cached[1][0]).toContain("Did you mean 'widget.polish'?");
  expect(cached[0][1]).toContain("Did you mean 'boto_vpc.present'?");
  expect(cached[2][1]).not.toContain('boto_vpc.present');
});
