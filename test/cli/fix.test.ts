import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tempFolder } from '../roots/fixtures.js';
import { replyOf } from '../salt/states-fixture.js';
import { saltern } from './running.js';

const TOP = "base:\n  '*':\n    - a\n";

const SOUND = [
  '\ufeff{% set names = [1] %}# keep mnaaged, é and 😀',
  '/etc/a:',
  '  file.managed:  # a comment',
  "    - contents: {{ '😀' | upper }}{{ 1 | tojson }}{{ salt['pillar.get']('a', '') }}",
  '    - makedirs: true',
  '{% if pillar.get("never") %}',
  'b:',
  '  service.running:',
  '    - name: {{ nmaes }}',
  'c:',
  '  service:',
  '    - running',
  '{% endif %}',
].join('\r\n');

const SLIPS = [
  ['file.managed', 'file.mnaaged'],
  ['upper', 'uppre'],
  ['tojson', 'tojsno'],
  ['pillar.get', 'plilar.get'],
  ['makedirs', 'makedir'],
  ['service.', 'servcie.'],
  ['- running', '- runing'],
];

test('--fix changes only the spans of sure fixes, and checks again', async () => {
  const faulty = SLIPS.reduce((text, [meant, typed]) => text.replace(meant, typed), SOUND);
  const cwd = tempFolder({ 'top.sls': TOP, 'real/a.txt': faulty });
  const real = join(cwd, 'real/a.txt');
  symlinkSync('real/a.txt', join(cwd, 'a.sls'));
  chmodSync(real, 0o751);
  const result = await saltern(cwd, 'check --fix --json');
  expect(readFileSync(real, 'utf8')).toBe(SOUND);
  expect([statSync(real).mode & 0o777, lstatSync(join(cwd, 'a.sls')).isSymbolicLink()]).toEqual([
    0o751,
    true,
  ]);
  expect(readdirSync(join(cwd, 'real'))).toEqual(['a.txt']);
  const { fixed, data } = result.json();
  expect([result.code, fixed.length]).toEqual([1, SLIPS.length]);
  expect(data.map(({ fix }) => fix)).toEqual([
    { line: 9, column: 16, end_line: 9, end_column: 21, replacement: 'names', sure: false },
  ]);
});

test('a check without --fix writes nothing, and SARIF has the fix', async () => {
  const text = 'a:\n  pkg.instaled: []\n';
  const cwd = tempFolder({ 'top.sls': TOP, 'a.sls': text });
  const [{ fixes }] = (await saltern(cwd, 'check --sarif')).json().runs[0].results;
  const deletedRegion = { startLine: 2, startColumn: 3, endLine: 2, endColumn: 15 };
  expect(fixes[0].artifactChanges).toEqual([
    {
      artifactLocation: { uri: 'a.sls' },
      replacements: [{ deletedRegion, insertedContent: { text: 'pkg.installed' } }],
    },
  ]);
  expect((await saltern(cwd, 'check')).err).toContain('--fix would mend 1 finding');
  expect(readFileSync(join(cwd, 'a.sls'), 'utf8')).toBe(text);
  const { code, err } = await saltern(cwd, 'check --fix');
  expect([code, err]).toEqual([0, expect.stringContaining('fixed a.sls:2:3: wrote pkg.installed')]);
});

test('--fix leaves a root outside the checkout alone', async () => {
  const text = 'a:\n  pkg.instaled: []\n';
  const outside = tempFolder({ 'top.sls': TOP, 'a.sls': text });
  const { code, err } = await saltern(tempFolder(), ['check', '--fix', '--root', outside]);
  expect([code, readFileSync(join(outside, 'a.sls'), 'utf8')]).toEqual([1, text]);
  expect(err).toContain('was not fixed, since it lies outside the checkout');
});

test.each([
  ['a name that an expression wrote', "a:\n  pkg.{{ 'instaled' }}: []\n", undefined],
  ["a name of the tree's own", 'first: test.nop\nb:\n  test.nop:\n    - require:\n      - frist\n', false],
  ['a name that is two slips away', 'a:\n  pkg.instlled2: []\n', false],
  ['an argument that other states take', '/a:\n  file.managed:\n    - sources: [b]\n', false],
  ['a slip for two names', '{{ [] | josn }}', false],
])('%s has no sure fix', (_, text, sure) => {
  const { data } = replyOf('check', { 'a.sls': text }, { sls: ['a'] });
  expect(data.map(({ fix }) => fix?.sure)).toEqual([sure]);
});
