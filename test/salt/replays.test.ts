import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { Reach } from '../../src/salt/context/reached.js';
import { placeOf } from '../../src/salt/files/faults.js';
import { SharedStore } from '../../src/salt/files/reuse/store.js';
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
  '{% set piece %}{% include "f/piece.jinja" %}{% endset %}{% do m.update(piece=piece | length) %}',
  '{% import "f/piece.jinja" as piece %}{% do piece.kept.append(1) %}{% do m.update(kept=piece.kept) %}',
];
const BEFORE = [
  '{% set local = 1 %}',
  '{% set local = 2 %}',
  '{% set box = [] %}',
  '{% include "g/none" ignore missing %}',
  '{% include "f/piece.jinja" %}',
  '{% include "f/piece.jinja" without context %}',
  '{% include "g/who.jinja" %}',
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
  '{% from "f/piece.jinja" import kept %}kept-{{ sls }}: {test.nop: [{v: {{ kept }}}]}',
  '{% from "./who.jinja" import who %}who-{{ sls }}: {test.nop: [{v: {{ who }}}]}',
];
/** The file that an SLS includes for all its lines, if it does. */
const BODY = fc.constantFrom(undefined, 'f/body.jinja', 'g/body.jinja');
const NAMES = ['f.a', 'f.b', 'f.sub.c', 'f.sub.d', 'g.e'];

function requestOf(mapLines, slsParts) {
  const files = {
    'f/map.jinja': ['{% set m = {"l": []} %}', ...mapLines].join('\n'),
    'f/data.yaml': '{% do salt.log.info("data") %}l: [{{ slspath | length }}]',
    'f/lib.jinja': '{% set store = [tpldir] %}',
    'f/piece.jinja': '{% set kept = [tpldir] %}{% if local is defined %}# {{ local }}{% endif %}',
    'f/inner.jinja': "{% set inner = tpldir.split('/')[0] %}",
    ...Object.fromEntries(
      ['f', 'f/sub', 'g'].map((folder) => [`${folder}/who.jinja`, `{% set who = "${folder}" %}`]),
    ),
  };
  for (const [i, [before, after, body]] of slsParts.entries()) {
    const shown = '{{ sls }}: {test.nop: [{v: {{ [m, box | default(0), pillar] | string | json }}}]}';
    const own = ['{% from "f/map.jinja" import m with context %}', ...after, shown];
    if (body) files[body] ??= own.join('\n');
    const lines = [...before, ...(body ? [`{% include "${body}" %}`] : own)];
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
    fc.tuple(some(BEFORE, 1), fc.uniqueArray(fc.constantFrom(...AFTER), { maxLength: 1 }), BODY),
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
  const parts = fc.array(fc.tuple(some(BEFORE, 1), some(after, 1), BODY), count);
  const property = fc.property(some(ofMap, 3), parts, (mapLines, slsParts) => {
    const request = requestOf(mapLines, slsParts);
    const expected = checked(request, memorySite(), false);
    expect(expected).toBeDefined();
    expect(checked(request, memorySite(), true)).toEqual(expected);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test.each([undefined, 'f/body.jinja'])('a check too runs such a map once, where %s imports it', (body) => {
  const logged = vi.spyOn(Session.prototype, 'log');
  const lines = [MAP_LINES[0], `{% do salt.log.info("in a check of ${body}") %}`];
  checked(requestOf(lines, Array(NAMES.length).fill([[], [], body])), memorySite(), true);
  expect(logged).toHaveBeenCalledTimes(2);
  logged.mockRestore();
});

const IMPORT = '{% from "f/map.jinja" import m with context %}';
const shown = (value) => `{{ sls }}: {test.nop: [{v: "{{ ${value} }}"}]}`;
const valuesOf = (request, site) => checked(request, site, true).states.map(([state]) => JSON.parse(state).v);

/** Each of NAMES gets the text at its place in `texts`, or the last. */
function withStates(texts, files) {
  const own = NAMES.map((name, at) => [`${name.replaceAll('.', '/')}.sls`, texts[at] ?? texts.at(-1)]);
  return JSON.stringify({ sls: NAMES, files: { ...files, ...Object.fromEntries(own) } });
}

test('a map that imports a file which was included before leaves that loaded, each time', () => {
  const request = withStates([`{% include "g/p" %}${IMPORT}{% from "g/p" import l %}${shown('l')}`], {
    'g/p': '{% set l = [] %}',
    'f/map.jinja': '{% from "g/p" import l %}{% do l.append(1) %}{% set m = 1 %}',
  });
  expect(valuesOf(request, memorySite())).toEqual(Array(NAMES.length).fill('[1]'));
});

test('a file that was included before the map is not loaded again, and so leaves tpldir alone', () => {
  const after = (path) => `{% include "${path}" %}${IMPORT}{% from "./who" import who %}${shown('who')}`;
  const request = withStates([after('g/other'), after('g/p')], {
    'g/other': '',
    'g/p': '',
    'f/map.jinja': '{% include "g/p" %}{% set m = 1 %}',
    'f/who': '{% set who = "f" %}',
    'g/who': '{% set who = "g" %}',
  });
  expect(valuesOf(request, memorySite())).toEqual(['g', 'f', 'f', 'f', 'f']);
});

test('a replay brings neither the text nor the arms that an including file had in another request', () => {
  const site = { ...memorySite(), store: new SharedStore(8 * 1024 * 1024) };
  const requestWith = (on) =>
    withStates([`{% include "g/p" %}${IMPORT}${shown('m')} # {% include "g/p" %}\nb{{ sls }}: test.nop`], {
      'g/p': `{% if ${on} %}{% do salt.log.info("on") %}{% endif %}`,
      'f/map.jinja': '{% set m = 1 %}',
    });
  checked(requestWith(true), site, true);
  expect(checked(requestWith(false), site, true)).toEqual(checked(requestWith(false), memorySite(), false));
});
