import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { Reach } from '../../src/salt/context/reached.js';
import { placeOf } from '../../src/salt/files/faults.js';
import { inspect, replied } from '../../src/salt/operations/check.js';
import { perform } from '../../src/salt/operations/perform.js';
import { states } from '../../src/salt/operations/states.js';
import { replaysOf } from '../../src/salt/renderers/jinja/replays.js';
import { Session } from '../../src/salt/session/session.js';
import { encodeReply, loadJson } from '../../src/semantics/json/index.js';
import { ask, memorySite } from '../site.js';

/** Lines of a map. Each changes `m`, or something else that a replay must repeat or notice. */
const MAP_LINES = [
  "{% do m.update(root=tpldir.split('/')[0]) %}",
  '{% do m.update(dir=tpldir) %}',
  '{% do m.update(sls=sls) %}',
  "{% do m.update(given=local | default('none')) %}",
  '{% if box is defined %}{% do box.append(1) %}{% endif %}',
  '{% do m.update(shared=pillar.p) %}',
  '{% do m.update(copied=salt.defaults.deepcopy(pillar.p)) %}',
  '{% do m.update(twice=m.l) %}',
  '{% do pillar.p.l.append(1) %}',
  '{% do grains.update(seen=grains.get("seen", 0) + 1) %}',
  '{% do m.update(seen=grains.get("seen"), option=opts.get("mine")) %}',
  '{% do salt.log.info("map") %}',
  '{% do m.update(drawn=range(1000) | random) %}',
  '{% import_yaml "f/data.yaml" as data %}{% do m.update(data=data) %}',
  '{% from "f/lib.jinja" import store %}{% do store.append(1) %}{% do m.update(store=store) %}',
  '{% from "f/inner.jinja" import inner with context %}{% do m.update(inner=inner) %}',
  '{% include "g/none" ignore missing %}',
  '{% do m.update(file=slsfile) %}',
  '{% do m.update(done=rendered_sls | length) %}',
  "{% set tpldir = tpldir.split('/')[0] if false else tpldir %}",
  '{% do m.update(ns=namespace(n=1)) %}',
];
const BEFORE = [
  '{% set local = 1 %}',
  '{% set local = 2 %}',
  '{% set box = [] %}',
  '{% include "g/none" ignore missing %}',
];
const AFTER = [
  '{% do m.l.append(sls) %}',
  '{% if m.shared is defined %}{% do m.shared.l.append(2) %}{% endif %}',
  '{% if m.data is defined %}{% do m.data.l.append(2) %}{% endif %}',
  '{% if m.ns is defined %}{% set ns = m.ns %}{% set ns.n = ns.n + 1 %}{% endif %}',
  '{% do pillar.p.update(x=sls) %}',
  '{% do opts.update(mine=sls) %}',
  '{% from "f/lib.jinja" import store %}# {{ store }}\nstore-{{ sls }}: {test.nop: [{v: {{ store }}}]}',
  '{% import_yaml "f/data.yaml" as again %}again-{{ sls }}: {test.nop: [{v: {{ again }}}]}',
  '{% from "./who.jinja" import who %}who-{{ sls }}: {test.nop: [{v: {{ who }}}]}',
];
const NAMES = ['f.a', 'f.b', 'f.sub.c', 'f.sub.d', 'g.e'];

function requestOf(mapLines, slsParts) {
  const files = {
    'f/map.jinja': ['{% set m = {"l": []} %}', ...mapLines].join('\n'),
    'f/data.yaml': '{% do salt.log.info("data") %}l: [{{ slspath | length }}]',
    'f/lib.jinja': '{% set store = [tpldir] %}',
    'f/inner.jinja': "{% set inner = tpldir.split('/')[0] %}",
    ...Object.fromEntries(
      ['f', 'f/sub', 'g'].map((folder) => [`${folder}/who.jinja`, `{% set who = "${folder}" %}`]),
    ),
  };
  for (const [i, [before, after]] of slsParts.entries()) {
    const shown = '{{ sls }}: {test.nop: [{v: {{ [m, box | default(0), pillar] | string | json }}}]}';
    const lines = [...before, '{% from "f/map.jinja" import m with context %}', ...after, shown];
    files[`${NAMES[i].replaceAll('.', '/')}.sls`] = lines.join('\n');
  }
  return JSON.stringify({ sls: NAMES, files, seed: 1, pillar: { p: { l: [] } } });
}

/** A traced render runs every import. */
function withoutReplays(request) {
  const session = new Session(memorySite(), () => loadJson(request), 'traced');
  return JSON.parse(
    encodeReply(states.run(session, states.read(loadJson(request))).set('logs', session.journal.logs)),
  );
}

test('replays change no result', () => {
  const some = (lines, maxLength) => fc.array(fc.constantFrom(...lines), { maxLength });
  const parts = fc.array(
    fc.tuple(some(BEFORE, 1), fc.uniqueArray(fc.constantFrom(...AFTER), { maxLength: 1 })),
    {
      minLength: NAMES.length,
      maxLength: NAMES.length,
    },
  );
  const property = fc.property(some(MAP_LINES, 3), parts, (mapLines, slsParts) => {
    const request = requestOf(mapLines, slsParts);
    const { data, logs } = ask('states', request);
    expect({ data, logs }).toEqual(withoutReplays(request));
  });
  fc.assert(property, { seed: 1, numRuns: 600 });
});

test("a map that takes only the formula's root from tpldir runs once for all of its folders", () => {
  const logged = vi.spyOn(Session.prototype, 'log');
  const request = requestOf(
    [MAP_LINES[0], '{% do salt.log.info("map") %}'],
    Array(NAMES.length).fill([[], []]),
  );
  expect(ask('states', request).logs).toHaveLength(5);
  // Once for this formula, and once for the file of another.
  expect(logged).toHaveBeenCalledTimes(2);
  logged.mockRestore();
});

/** The findings, the states with their places, the arms and the imports. */
function checked(request, site, replays) {
  const work = {
    read: () => undefined,
    mode: () => 'check',
    run(session) {
      if (!replays) Object.defineProperty(replaysOf(session), 'enabled', { get: () => false, set() {} });
      const { findings, chunks } = inspect(session, NAMES, undefined);
      const arms = new Reach().add(session.journal.reached).list();
      return {
        findings: findings.map((finding) => encodeReply(replied(session, finding))),
        states: chunks.map((chunk) => [encodeReply(chunk), placeOf(chunk, 'v')?.file]),
        arms: arms.map((one) => JSON.stringify(one)).sort(),
        imports: session.trace.imported,
      };
    },
  };
  return perform(work, () => loadJson(request), site).value;
}

test('replays change nothing that a check sees', () => {
  const ofMap = [
    ...MAP_LINES,
    '{% if pillar.p.l %}{% do m.update(a=1) %}{% endif %}',
    '{% if salt.cmd.run("a") %}{% do m.update(a=1) %}{% endif %}',
    '{% set text %}\n{{ sls[0] }}: {test.nop: [{v: 1}]}\n{% endset %}{% do m.update(text=text) %}',
  ];
  const after = [...AFTER, '{{ m.text | default("") if sls == "f.b" else "" }}'];
  const some = (lines, maxLength) => fc.array(fc.constantFrom(...lines), { maxLength });
  const count = { minLength: NAMES.length, maxLength: NAMES.length };
  const parts = fc.array(fc.tuple(some(BEFORE, 1), some(after, 1)), count);
  const property = fc.property(some(ofMap, 3), parts, (mapLines, slsParts) => {
    const request = requestOf(mapLines, slsParts);
    const expected = checked(request, memorySite(), false);
    expect(expected).toBeDefined();
    expect(checked(request, memorySite(), true)).toEqual(expected);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('a check too runs such a map once', () => {
  const logged = vi.spyOn(Session.prototype, 'log');
  const lines = [MAP_LINES[0], '{% do salt.log.info("in a check") %}'];
  checked(requestOf(lines, Array(NAMES.length).fill([[], []])), memorySite(), true);
  expect(logged).toHaveBeenCalledTimes(2);
  logged.mockRestore();
});
