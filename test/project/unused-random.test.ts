/** In random trees, all that `unused` lists is deleted. No minion may see that, also none that `unused` was not told of. */
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { openProject } from '../../dist/project/library.js';
import { saltern } from '../cli/running.js';
import { repository, tempFolder, write } from '../roots/fixtures.js';

const KEYS = ['a', 'b', 'c', 'd'];
const key = fc.constantFrom(...KEYS);
const shown = (expression) => `- contents: {{ (${expression}) | tojson | yaml_dquote }}`;

/** Arguments of a state in the formula `f`, which use the things `x` and `y`. */
const USES = [
  (f, x, y) => shown(`pillar.${f}.${x}.${y}`),
  (f, x) => shown(`salt['pillar.get']('${f}:${x}')`),
  (f, _, y) => shown(`salt['pillar.get']('${f}:' ~ grains.pick ~ ':${y}')`),
  (_, x, y) => shown(`conf['${x}'].get('${y}')`),
  (_, x) => shown(`conf.${x} | length`),
  (_, x, y) => shown(`'${y}' in conf.${x}`),
  (_, x, y) => shown(`conf | traverse('${x}:${y}')`),
  (_, x) => `- contents: {{ lib.m_${x}(conf.${x}) }}`,
  (_, __, y) => `- contents: "{% for k, v in conf.items() %}{{ k }}{{ v.${y} }}{% endfor %}"`,
  (_, x, y) => `- contents: "{% set part = conf.${x} or {} %}{{ part.${y} }}"`,
  (f, x, y) => `- contents_pillar: ${f}:${x}:${y}`,
  (f, x) => `- source: salt://${f}/files/${x}.conf\n    - template: jinja`,
  (_, x) => `- source: salt://{{ tpldir }}/files/${x}.conf\n    - template: jinja`,
  (f) => `- source: salt://${f}/more/{{ grains.pick }}.conf`,
];

const formula = fc.record({
  states: fc.array(fc.record({ use: fc.nat(USES.length - 1), x: key, y: key, onlyFor: fc.option(key) }), {
    minLength: 1,
    maxLength: 4,
  }),
  includes: fc.subarray([...KEYS, '{{ grains.pick }}'], { maxLength: 2 }),
});

function filesOf(f, { states, includes }) {
  const each = (make) => Object.fromEntries(KEYS.map(make));
  const map = `{% from '${f}/map.jinja' import conf with context %}`;
  const written = states.map(({ use, x, y, onlyFor }, at) => {
    const state = `/${f}/${at}:\n  file.managed:\n    ${USES[use](f, x, y)}\n`;
    return onlyFor ? `{% if grains.pick == '${onlyFor}' %}\n${state}{% endif %}\n` : state;
  });
  const included =
    includes.length > 0 ? `include:\n${includes.map((name) => `  - ${f}.part_${name}\n`).join('')}` : '';
  return {
    [`salt/${f}/init.sls`]: `${map}{% import '${f}/lib.jinja' as lib %}\n${included}${written.join('')}`,
    [`salt/${f}/map.jinja`]: `{% set conf = salt['grains.filter_by']({'default': {}}, merge=salt['pillar.get']('${f}')) %}`,
    [`salt/${f}/lib.jinja`]: KEYS.map((x) => `{% macro m_${x}(d) %}{{ d.${x} }}{% endmacro %}\n`).join(''),
    ...each((x) => [`salt/${f}/part_${x}.sls`, `${f}-${x}: test.nop\n`]),
    ...each((x) => [`salt/${f}/files/${x}.conf`, `${map}{{ conf.${x}.a }}\n`]),
    ...each((x) => [`salt/${f}/more/${x}.conf`, `${f} ${x}\n`]),
    [`pillar/${f}.sls`]: `${f}:\n${KEYS.map((x) => `  ${x}:\n${KEYS.map((y) => `    ${y}: ${f}${x}${y}\n`).join('')}`).join('')}`,
  };
}

test('deleting all that is unused changes no minion', async () => {
  const formulas = fc.sample(formula, { numRuns: 40, seed: 31 });
  const names = formulas.map((_, at) => `f${at}`);
  const top = `base:\n  '*':\n${names.map((name) => `    - ${name}\n`).join('')}`;
  const folder = repository({
    main: Object.assign(
      {
        'salt/top.sls': top,
        'pillar/top.sls': top,
        'minions.yaml': JSON.stringify(KEYS.map((pick) => ({ id: pick, grains: { pick } }))),
      },
      ...formulas.map((one, at) => filesOf(names[at], one)),
    ),
  });
  const project = await openProject(folder, { env: { SALTERN_CACHE_DIR: tempFolder() } });
  onTestFinished(project.close);
  const deleted = new Set();
  // What only an unused thing used is listed in the next round.
  for (let round = 0; round < 3; round++) {
    const { data } = await project.unused({ id: 'a', grains: { pick: 'a' } });
    for (const { kind, path, line, end_line: last } of data.toReversed()) {
      deleted.add(kind);
      const lines = readFileSync(join(folder, path), 'utf8').split('\n');
      if (kind === 'sls' || kind === 'source') rmSync(join(folder, path));
      else write(folder, { [path]: lines.toSpliced(line - 1, last - line + 1).join('\n') });
    }
  }
  expect([...deleted].sort()).toEqual(['macro', 'pillar', 'sls', 'source']);
  const [diff, check] = await Promise.all(
    ['diff', 'check'].map((command) => saltern(folder, `${command} -m minions.yaml --json`)),
  );
  expect(diff.json()).toMatchObject({ data: [], summary: { minions: 4 } });
  expect(check.json().data).toEqual([]);
});
