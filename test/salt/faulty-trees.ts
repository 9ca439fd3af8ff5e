/** Random trees that are sound for some minions and have findings for others, for the tests of the file cache. */
import fc from 'fast-check';
import { Reach } from '../../src/salt/context/reached.js';
import { check } from '../../src/salt/operations/check.js';
import { perform } from '../../src/salt/operations/perform.js';
import { loadJson } from '../../src/semantics/json/index.js';
import { toPlain } from '../../src/semantics/values/plain.js';
import { memorySite } from '../site.js';

export const managed = (name, ...args) =>
  `  file.managed:\n${[`name: ${name}`, ...args].map((arg) => `    - ${arg}`).join('\n')}`;
export const TEMPLATE = ['source: salt://t.j2', 'template: jinja'];

/** Each is sound for some minions or trees, and has a finding for others. */
export const BODIES = [
  '  test.nop: []',
  '  test.nop: [{order: last}]',
  '  own.thing: []',
  '  test.nop: [{version: {{ "1.10" if grains.n else "1.1" }} }]',
  '  test.nop: [{v: {{ salt.cmd.run(grains.os) if grains.n else salt.disk.usage() }} }]',
  '  test.nop: [{v: {{ 1 if pillar.word else pillar.by.get("Arch") }} }]',
  '{% import "macros.j2" as m %}  file.symlink: [{user: {{ m.sure() }} }]',
  '{% import "macros.j2" as m %}  test.nop: [{user: {{ m.unsure() }} }]',
  '  pkg.{{ "instaled" if grains.os == "Arch" else "installed" }}: []',
  '  cmd.run: [{nmae: x}]',
  '  cmd.run: [{nmae: x}{% if grains.os == "Arch" %}, {name: a0}{% endif %}]',
  '  module.run: [{name: site.rack}]',
  '  test.nop: [{require: [a0]}]',
  '  test.nop: [{require: [{file: "/etc/*"}]}]',
  '  test.nop: [{require_in: [{file: b0}]}]',
  '  test.nop: [{listen_in: [{test: a0}]}]',
  '  test.nop: [{names: [one, "{{ grains.id }}"]}]',
  '  file.accumulated: [{filename: /etc/a.json}, {text: "{{ grains.os }}"}]',
  '  file.recurse: [{name: /srv}, {source: "salt://folder"}, {template: jinja}]',
  '  file.serialize: [{name: /etc/s}, {dataset_pillar: "by:{{ grains.os }}"}]',
  managed('/etc/a.json', ...TEMPLATE),
  managed('/etc/a.json', ...TEMPLATE, 'context: {given: "{{ pillar.word }}"}'),
  managed('/etc/b', ...TEMPLATE, 'context: {given: {{ grains.id }} }'),
  managed('/etc/b', ...TEMPLATE, '{% if salt.cmd.run("x") %}context: {given: 1}{% else %}user: a{% endif %}'),
  managed('/etc/b', ...TEMPLATE, 'given: __slot__:salt:cmd.run(x)'),
  managed('/etc/b', 'source: salt://t.j2'),
  managed('/etc/b', 'source: salt://{{ grains.id }}.txt'),
  managed('/etc/b', 'source: salt://{{ grains.id }}.txt', 'replace: False'),
  managed('/etc/b', 'source: salt://{{ pillar.word | reverse }}'),
  managed('/etc/b', 'contents: {{ grains.id }}', 'mode: {{ "0644" if grains.os == "Arch" else "rw" }}'),
  managed('/etc/c.json', 'contents_pillar: by:Debian'),
  managed('/etc/c.json', 'contents_grains: os'),
  managed('/etc/c', `contents: "{{ '{{ 1 // grains.n }}' }}"`, 'template: jinja'),
];
const TEMPLATES = [
  '{}',
  '{{ given }}',
  '{% import "macros.j2" as m %}{{ m.sure() }}',
  '{{ accumulator | default({}) | json }}{{ "," if "Arch" in accumulator | default("") | string }}',
  '{% if grains.os == "Arch" %}{ {% else %}{% for n in range(grains.n) %} {% endfor %}{}{% endif %}',
  '"{{ pillar.by[grains.os] }}"',
  '"{{ pillar.word | upper }}"',
  '{{ pillar.by[pillar.word | reverse] }}',
  '"{{ pillar.get("wort") }}"',
  '{% if salt.cmd.run("x") %}1{% else %}{ {% endif %}',
  '{% do salt.log.info(grains.os) %}{% do pillar.by.update(Arch=1) %}1',
  '{% include "web1.txt" %}',
];

export const MACROS =
  '{% macro sure() %}1{% endmacro %}{% macro unsure() %}1{% if salt.cmd.run("x") %}2{% endif %}{% endmacro %}';

export const sealed = (text) => `"-----BEGIN PGP MESSAGE----- ${text} -----END PGP MESSAGE-----"`;

/** Without an answer, a value or a key stays unknown. */
const UNKNOWN_PILLARS = [
  'word: {{ salt.cmd.run("x") }}',
  `#!yaml|gpg\nword: ${sealed('one')}`,
  `#!jinja|yaml|gpg\nword: ${sealed('{{ grains.os }}')}`,
  'by:\n  Other: 1\n{% if grains.n and salt.cmd.run("x") %}\n  Arch: "4"\n{% endif %}',
  '{% if grains.n and salt.cmd.run("x") %}\nwort: 1\n{% endif %}',
];

const sls = (name, tail) =>
  fc
    .tuple(fc.array(fc.constantFrom(...BODIES), { minLength: 1, maxLength: 4 }), fc.constantFrom('', ...tail))
    .map(([bodies, last]) => [...bodies.map((body, n) => `${name}${n}:\n${body}`), last].join('\n'));

export const FILES = {
  'a.sls': sls('a', ['', 'include: [b]']),
  'b.sls': sls('b', ['', 'extend: {a0: {file: [{user: "{{ grains.id }}"}]}}', 'exclude: [{id: a1}]']),
  't.j2': fc.constantFrom(...TEMPLATES),
  'folder/x.json': fc.constantFrom(...TEMPLATES),
  'web1.txt': fc.constantFrom('1', '{{ pillar.word }}', undefined),
  '_states/own.py': fc.constantFrom(undefined, 'def thing(name):\n  pass\n'),
  'pillar/a.sls': fc.constantFrom(
    'word: hunter22\nby: {Debian: "1"}',
    'word: hunter22\nby: {Debian: "{", Arch: "2"}',
    'word: "{{ grains.os }}-word"\nby: {% if grains.n %}{Debian: "1"}{% else %}{}{% endif %}',
  ),
  'pillar/b.sls': fc.constantFrom('', 'word: replaced', 'include: [gone]', ...UNKNOWN_PILLARS),
};

export const edit = fc
  .constantFrom(...Object.keys(FILES))
  .chain((path) => FILES[path].map((text) => ({ [path]: text })));

export const minion = fc
  .tuple(
    fc.constantFrom('web1', 'web2', 'db1'),
    fc.record({ os: fc.constantFrom('Debian', 'Arch'), n: fc.constantFrom(0, 1) }),
    fc.oneof(
      { arbitrary: fc.constant({}), weight: 3 },
      fc.constantFrom(
        { answers: [{ fun: 'cmd.run', result: 'x' }] },
        { answers: [{ fun: 'site.rack', result: 1 }] },
        { profile: 'salt-3008' },
        { mask: 'secrets' },
        { mask: 'none' },
        { opts: { __cli: 'salt-ssh' } },
        { files: { 'web2.txt': '2' } },
        { pillar_override: { by: { Arch: '3' } } },
        { sls: ['b'] },
      ),
    ),
  )
  .map(([id, grains, more]) => ({ id, grains, show_needs: true, ...more }));

export function siteOf(files, store) {
  const base = { 'top.sls': "base: {'web*': [b], '*': [a]}", 'macros.j2': MACROS };
  const pillar = { 'top.sls': "base: {'*': [a], '*1': [b]}" };
  for (const [path, text] of Object.entries(files)) {
    if (text !== undefined) (path.startsWith('pillar/') ? pillar : base)[path.replace('pillar/', '')] = text;
  }
  return { ...memorySite({ roots: { base }, pillarRoots: { base: pillar }, mayReadPillar: true }), store };
}

/** All that a check gives, with the arms that it entered. */
export function checked(request, site) {
  const run = (session, input) => ({
    ...toPlain(check.run(session, input)),
    reached: new Reach().add(session.journal.reached).list(),
  });
  const outcome = perform({ ...check, run }, () => loadJson(JSON.stringify(request)), site);
  if (outcome.fault) throw outcome.fault;
  return { ...outcome.value, warnings: toPlain(outcome.warnings), logs: toPlain(outcome.logs) };
}
