import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readSnapshots, snapshotsText } from '../../../src/project/test/snapshots/format.js';
import { tempFolder, write } from '../../roots/fixtures.js';
import { open, SECRET, SITE } from './running.js';

const SNAP = 'tests/a_test.yaml.snap';
const named = (name, more = '') => `- {name: ${name}, expect: [snapshot${more}]}\n`;
const file = (...tests) => ({
  'tests/a_test.yaml': `platforms: [debian-12, rocky-9]\npillar_override: {app: {port: 8080}}\ntests:\n${tests.join('')}`,
});
const edited = (from, to, path = 'states/app/init.sls') => ({ [path]: SITE[path].replace(from, to) });

async function site(env) {
  const folder = tempFolder({ ...SITE, ...file(named('a'), named('b')) });
  const stored = () => readFileSync(join(folder, SNAP), 'utf8');
  return { folder, stored, project: await open(folder, env) };
}

test('a snapshot must be taken, is stored once where platforms agree, and names what changed', async () => {
  const { folder, stored, project } = await site({ SALTERN_MASK: 'none' });
  expect((await project.test()).summary.failed).toBe(4);
  expect(existsSync(join(folder, SNAP))).toBe(false);
  write(folder, file(named('a')));
  await project.test({ update: true });
  expect((await project.test()).summary).toEqual({ passed: 2, failed: 0, skipped: 0 });
  expect(stored().match(/"port": 8080/g)).toHaveLength(1);
  expect(stored().match(/function: pkg.installed/g)).toHaveLength(2);
  expect(stored()).toContain('"password": "***"');
  for (const form of [SECRET, btoa(SECRET)]) expect(stored()).not.toContain(form);

  const changes = async (files) => {
    write(folder, { ...SITE, ...files });
    const [{ failures }] = (await project.test()).data;
    return failures.map(({ detail, source }) => [detail, source && `${source.file}:${source.line}`]);
  };
  expect(await changes(edited("'0640'", "'0644'"))).toEqual([
    ['state file: app-config differs from the snapshot', 'app/init.sls:16'],
  ]);
  expect(await changes(edited('"users"', '"people"', 'states/app/app.json.j2'))).toEqual([
    ['file /etc/app.json differs from the snapshot', 'app/app.json.j2:3'],
  ]);
  expect(await changes(edited('/etc/hosts', '/etc/guests'))).toEqual([
    ['state file: /etc/guests is not in the snapshot', 'app/init.sls:33'],
    ['state file: /etc/hosts is only in the snapshot', undefined],
  ]);
  expect(await changes(edited('more line\n', 'more line\n    - require_in: [{pkg: app}]\n'))).toContainEqual([
    'the order of the states differs from the snapshot',
    undefined,
  ]);
});

test('a first test, with a state, a file and a snapshot on two platforms', async () => {
  const project = await open(
    tempFolder({
      'chrony/init.sls': `chrony-config:
  file.managed:
    - name: /etc/chrony.conf
    - user: root
    - contents: server {{ pillar.chrony.servers[0] }}`,
      'tests/chrony_test.yaml': `sls: [chrony]                  # absent: the highstate
platforms: [debian-12, rocky-9]
tests:
  - name: uses the site's servers
    pillar: {chrony: {servers: [ntp.example.com]}}
    expect:
      - {state: chrony-config, has: {user: root}}
      - {file: /etc/chrony.conf, contains: server ntp.example.com}
      - snapshot
`,
    }),
  );
  await project.test({ update: true });
  expect((await project.test()).summary).toEqual({ passed: 2, failed: 0, skipped: 0 });
});

test('--update loses nothing under a filter or a failure, and otherwise removes what is stale', async () => {
  const { folder, stored, project } = await site();
  await project.test({ update: true });
  const first = stored();
  const names = () => stored().match(/(?<=^ {2}- name: ).*/gm);

  write(folder, { ...file(named('a'), named('c')), 'states/app/init.sls': '{{ broken }}' });
  await project.test({ update: true });
  expect(stored()).toBe(first);

  write(folder, SITE);
  await project.test({ update: true, filter: 'c (debian' });
  expect(names()).toEqual(['a', 'c', 'b']);
  const partly = await project.test();
  expect([partly.summary.failed, partly.notes.at(-1)]).toEqual([
    1,
    expect.stringContaining('--update removes'),
  ]);

  write(folder, file(named('a', ', {state: gone}'), named('c')));
  await project.test({ update: true });
  expect(names()).toEqual(['a', 'c', 'b']);

  write(folder, file('- {name: a, skip: later, expect: [snapshot]}\n', named('c')));
  await project.test({ update: true });
  expect(names()).toEqual(['a', 'c']);

  rmSync(join(folder, 'tests/a_test.yaml'));
  write(folder, {
    'tests/b_test.yaml': 'tests: [{name: a, expect: [{state: app}]}]',
    'tests/other.snap': 'not ours',
  });
  await project.test({ update: true });
  expect([SNAP, 'tests/other.snap'].map((path) => existsSync(join(folder, path)))).toEqual([false, true]);
});

test('a damaged or later snapshot file is refused, and is not overwritten', async () => {
  const { folder, stored, project } = await site();
  for (const text of ['format: 2\nall: new\n', 'format: 1\ntests:\n<<<<<<< HEAD\n- a\n', 'format: 1\n']) {
    write(folder, { [SNAP]: text });
    await expect(project.test({ update: true })).rejects.toThrow(/a later saltern|is damaged/);
    expect(stored()).toBe(text);
  }
});

test('format 1 is read, also as a Windows checkout has it', () => {
  const text = `format: 1
tests:
  - name: a
    cases: [x, y]
    parts:
      - part: order
        text: |
          test: a
      - {part: file /a, only: [y], text: b}
`;
  const order = ['order', 'test: a\n'];
  for (const saved of [text, `\ufeff${text.replaceAll('\n', '\r\n')}`]) {
    const variants = readSnapshots(Buffer.from(saved), 'a').get('a');
    expect(Object.fromEntries(variants)).toEqual({ x: [order], y: [order, ['file /a', 'b']] });
  }
});

test('any text comes back as it was stored', () => {
  const unit = fc.constantFrom(...' \n\r\t#:-|"\'a1é\0\x85\u2028\ufeff😀', '\ud800', '\r\n', '---');
  const stays = (name, text) => {
    const snapshots = new Map([[name, new Map([[name, [[name, text]]]])]]);
    expect(readSnapshots(Buffer.from(snapshotsText(snapshots)), 'a')).toEqual(snapshots);
  };
  fc.assert(fc.property(fc.string({ unit }), fc.string({ unit }), stays), { seed: 1, numRuns: 500 });
});
