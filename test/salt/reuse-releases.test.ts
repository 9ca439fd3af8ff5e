/** A kept render serves other releases too, unless it met one of their differences. */
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { SharedStore } from '../../src/salt/files/reuse/store.js';
import { differencesBetween } from '../../src/salt/releases/differences.js';
import { SALT_3006, SALT_3007, SALT_3008 } from '../../src/salt/releases/release.js';
import { wasRead, watchedRelease } from '../../src/salt/releases/watched.js';
import { watching } from '../../src/semantics/values/watch.js';
import { ask, memorySite } from '../site.js';

const PROFILES = ['salt-3006', 'salt-3007', 'salt-3008'];

/** Each writes something else in some release, or fails there. */
const DIFFERING = [
  "{{ {'a': 'x\\ny'} }}",
  "{{ [{'a': 'long words ' * 9 ~ '\\t'}] }}",
  "{{ ({'a': nothing} | yaml) is defined }}",
  '{{ ([[nothing]] | zip([1])) is defined }}',
  "{{ 'ab' | regex_search('a') }}",
  "{{ {'a': 1} | to_entries }}",
  "{% if grains.os %}{{ '10.0.0.1' | ip_to_int }}{% endif %}",
  "{{ ['10.0.0.1'] | map('ip_' ~ 'to_int') | list }}",
  "{{ ('from_' ~ 'entries') is filter }}",
  '{{ 1 | to_entrees }}',
  "{{ ('a: !!binary YQ' | load_yaml).a }}",
  "{{ ('a: !!bin%61ry YQ' | load_yaml).a }}",
  "{{ salt['pillar.get']('word', unmask=False) }}",
  "{{ salt['pillar.get']('by') is sameas pillar.by }}",
  "{{ salt['pillar.item']('word', other=1) }}",
  "{{ salt['slsutil.serialize']('python', 1) }}",
  "{{ salt['slsutil.renderer'](string='{{ tpldir }}', default_renderer='jinja', tpldir='own') }}",
  "{{ salt['match.pillar']('by:Deb*') }}{{ salt['match.compound']('T@a or *') }}",
  "{{ salt['grains.get']('os', ordered=False) }}",
  "{{ 'vault.read_secret' in salt }}",
  "{{ salt['vault.read_secret']('a') }}",
  "{{ opts.get('grains_dns_lookup_timeout') }}",
  '{{ grains.saltversion }}',
];
const ALIKE = [
  "{{ {'a': 'x', 'b': [pillar.by]} | yaml }}",
  "{{ ('a: 1' | load_yaml) }}",
  "{{ salt['pillar.get']('word') }}",
  "{{ salt['slsutil.serialize']('json', grains.os) }}",
  "{{ 'ab' | regex_search('(a)') }}",
];

const state = (name, text) => `{% set v %}${text}{% endset %}${name}: {test.nop: [{v: {{ v | json }} }]}\n`;
const IMPORT = "{% from 'map.jinja' import m with context %}";

/** `inMap` also runs a second time, from the file that the map has loaded. */
function siteOf({ inSls = '', inMap = '', inTemplate = '', inPillar = '', header = '' }) {
  const base = {
    'top.sls': "base: {'*': [a, b, c]}",
    'a.sls': IMPORT + state('a', '{{ m }}'),
    'b.sls': `${header}${IMPORT}\n${state('b', `${inSls}{% if 1 %}\n{% endif %}{% include 'part.jinja' %}`)}`,
    'c.sls': '/etc/c.json: {file.managed: [{source: "salt://c.j2"}, {template: jinja}]}',
    'c.j2': inTemplate,
    'map.jinja': "{% set m %}{% include 'part.jinja' %}{% endset %}",
    'part.jinja': inMap,
  };
  const pillar = {
    'top.sls': "base: {'*': [a, b]}",
    'a.sls': 'word: hunter22\nby: {Debian: {x: 1}}',
    'b.sls': state('own', inPillar),
  };
  const site = memorySite({ roots: { base }, pillarRoots: { base: pillar } });
  return { ...site, store: new SharedStore(8 * 1024 * 1024) };
}

const MINION = { id: 'web1', platform: 'debian-12' };
const ROUTES = [
  ['states', {}],
  ['check', { mask: 'none' }],
];

function expectAsUncached(route, request, site) {
  const uncached = ask(route, { ...MINION, ...request, cache: false }, site);
  expect(ask(route, { ...MINION, ...request }, site)).toEqual(uncached);
  return JSON.stringify(uncached);
}

test.each(DIFFERING)('no release gets what another made of %s', (text) => {
  for (const where of ['inSls', 'inMap', 'inTemplate']) {
    // A check shows its logs, and not what a template wrote.
    const shown = `{% set w %}${text}{% endset %}{% do salt.log.warning(w) %}{{ w }}`;
    for (const [route, fields] of where === 'inTemplate' ? ROUTES.slice(1) : ROUTES) {
      const orders = [PROFILES, PROFILES.toReversed(), [PROFILES[1], PROFILES[0], PROFILES[2]]];
      const replies = orders.map((order, n) => {
        // A text of its own, since compiled templates are shared even with `cache: false`.
        const site = siteOf({ [where]: `${shown}{# ${n} #}` });
        const own = order.map((profile) => [profile, expectAsUncached(route, { ...fields, profile }, site)]);
        return JSON.parse(JSON.stringify(Object.fromEntries(own)).replaceAll(`{# ${n} #}`, ''));
      });
      expect(replies.slice(1)).toEqual([replies[0], replies[0]]);
      expect(new Set(Object.values(replies[0])).size, `${where} ${route}`).toBeGreaterThan(1);
    }
  }
});

test('any order of releases, and of their single differences, gives what `cache: false` gives', () => {
  const trials = [SALT_3006, SALT_3008].flatMap((to) => differencesBetween(SALT_3007, to));
  const text = fc.oneof({ arbitrary: fc.constantFrom(...ALIKE), weight: 2 }, fc.constantFrom(...DIFFERING));
  const header = fc.constantFrom('', '', '#jinja2: {"trim_blocks": true}\n');
  const trees = fc.record({ inSls: text, inMap: text, inTemplate: text, inPillar: text, header });
  const step = fc.record({
    route: fc.constantFrom(...ROUTES),
    profile: fc.constantFrom(...PROFILES, 'salt-3000'),
    release: fc.option(fc.constantFrom(...trials.map(({ release }) => release)), { nil: undefined, freq: 2 }),
    opts: fc.constantFrom({}, { file_client: 'local' }),
  });
  let [hits, all] = [0, 0];
  const property = fc.property(trees, fc.array(step, { minLength: 12, maxLength: 12 }), (tree, steps) => {
    const site = siteOf(tree);
    for (const { route, profile, release, opts } of steps)
      expectAsUncached(route[0], { ...route[1], profile, opts }, { ...site, release });
    hits += site.store.hits;
    all += steps.length;
  });
  const [seed, numRuns] = [Number(process.env.SEED ?? 1), Number(process.env.RUNS ?? 40)];
  fc.assert(property, { endOnFailure: true, seed, numRuns });
  expect(hits).toBeGreaterThan(all);
});

test('a file that meets no difference is rendered once for all releases', () => {
  const text = ALIKE.join('');
  const site = siteOf({ inSls: text, inMap: text, inTemplate: text });
  const add = vi.spyOn(site.store, 'add');
  const rendered = PROFILES.map((profile) => {
    add.mockClear();
    ask('check', { ...MINION, profile }, site);
    return add.mock.calls.filter(([key]) => /^(?!trail).*\0([abc]\.sls|c\.j2)\0/.test(key)).length;
  });
  expect(rendered).toEqual([6, 0, 0]);
});

test('a field that is added to a release tells of its reads', () => {
  const saw = vi.fn();
  const release = watchedRelease({ ...SALT_3007, later: 1, jinja: { ...SALT_3007.jinja, later: 2 } });
  watching({ saw, spoil() {} }, () => [release.later, release.jinja.later]);
  expect(saw.mock.calls.map(([subject, , key]) => [subject === release, key])).toEqual([
    [true, 'later'],
    [false, 'later'],
  ]);
});

test('a release notes each field that a render has read, also where a kept result served', () => {
  const site = siteOf({ inSls: "{{ ('a: !!binary YQ== ' | load_yaml).a }}" });
  ask('states', MINION, site);
  const release = { ...SALT_3007 };
  const read = () =>
    ['padsBinary', 'givesWholeMatch'].filter((field) => wasRead(watchedRelease(release), field));
  ask('states', { ...MINION, sls: ['a'] }, { ...site, release });
  expect(read()).toEqual([]);
  ask('states', MINION, { ...site, release });
  expect(read()).toEqual(['padsBinary']);
});
