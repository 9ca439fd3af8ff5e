import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PROGRAM } from '../../dist/cli/first-process.js';
import { folderOf } from '../service/serving.js';
import { saltern } from './running.js';

const fleet = (size) =>
  JSON.stringify(
    Array.from({ length: size }, (_, n) => ({ id: `web${n}`, grains: { n }, mine: { 'test.n': n } })),
  );

const SLS = `motd-{{ grains.n % 3 }}:
  file.managed:
    - name: /etc/motd
    - contents: {{ [pillar.word, salt['mine.get']('web1', 'test.n'), grains.n % 5] | json }}
    - require: [{pkg: absent-{{ grains.n % 7 }} }]
`;

/**
 * Notes the number of each render process that starts or answers. With DIE, the second is killed at its second result.
 * The first one's answers come late until another has given a result, or for a while where none is expected.
 */
const SPY = `const fs = require('node:fs');
const processes = require('node:child_process');
const { spawn } = processes;
let [started, helped] = [0, false];
processes.spawn = (program, args, options) => {
  const child = spawn(program, args, options);
  if (!args.includes('render-process')) return child;
  const [number, socket] = [started++, child.stdio[3]];
  const emit = socket.emit.bind(socket);
  let count = 0;
  fs.appendFileSync('started', number + '\\n');
  socket.emit = (event, ...rest) => {
    if (event !== 'data' || ++count === 1) return emit(event, ...rest);
    fs.appendFileSync('answered', number + '\\n');
    helped ||= number > 0;
    if (number === 1 && count === 3 && process.env.DIE) return child.kill('SIGKILL');
    const waits = !helped && (process.env.SALTERN_WORKERS === '2' || count < 10);
    if (waits) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 400);
    return emit(event, ...rest);
  };
  return child;
};`;

async function ran(args, size, env) {
  const cwd = folderOf({
    'states/top.sls': "base: {'*': [motd]}",
    'states/motd.sls': SLS,
    'old.sls': 'word: before',
    'new.sls': 'word: after',
    'spy.cjs': SPY,
  });
  const options = { env: { NODE_OPTIONS: '--require ./spy.cjs', ...env }, input: fleet(size) };
  const { code, out, err } = await saltern(cwd, `${args} --minions - --json`, options);
  const [started, answered] = ['started', 'answered'].map((name) =>
    readFileSync(join(cwd, name), 'utf8').trim().split('\n').map(Number),
  );
  return { output: { code, out, err }, started, answered };
}

test.each([
  ['check --pillar new.sls', 150, 'absent-6', {}],
  ['check --pillar new.sls', 150, 'absent-6', { DIE: '1' }],
  ['check --each --pillar new.sls', 150, 'absent-6', {}],
  ['upgrade --from 3006 --to 3008 --pillar new.sls', 150, 'web149', {}],
  ['diff --from-pillar old.sls --to-pillar new.sls --show-pillar', 150, 'after', {}],
])(
  '%s of %i minions gives on several cores what it gives on one: %s %j',
  { timeout: 180_000 },
  async (args, size, text, env) => {
    const [one, several] = await Promise.all(
      ['1', '2'].map((SALTERN_WORKERS) => ran(args, size, { SALTERN_WORKERS, ...env })),
    );
    expect(several.output).toEqual(one.output);
    expect(one.output.out).toContain(text);
    expect(one.started).toEqual([0]);
    expect(several.started).toEqual(env.DIE ? [0, 1, 2] : [0, 1]);
    expect(several.answered).toContain(1);
  },
);

test('a small fleet starts no second render process', async () => {
  const { output, started } = await ran('check --pillar new.sls', 10, { SALTERN_WORKERS: '8' });
  expect([output.code, started]).toEqual([1, [0]]);
});

test('the files that no minion ran are checked in a second process, with the same result', async () => {
  const spare = Array.from({ length: 12 }, (_, n) => [
    `states/spare${n}.sls`,
    `{% if grains.spare is defined %}\nspare${n}: {pkg.instaled: []}\n{% endif %}\n`,
  ]);
  const motd = (name) =>
    `/etc/${name}:\n  file.managed: [{source: 'salt://motd.j2'}, {template: jinja}, {context: {${name}: 1} }]\n`;
  const check = async (SALTERN_WORKERS) => {
    const cwd = folderOf({
      ...Object.fromEntries(spare),
      'states/top.sls': "base: {'*': [first, {{ 'dev.' ~ 'second' }}]}",
      'states/first.sls': `{% if grains.spare is defined %}\n${motd('first')}{% endif %}`,
      // Only the minion's run leads here, and shows that the template may be given `second`.
      'states/dev/second.sls': motd('second'),
      'states/motd.j2': '{{ second }}\n',
      'spy.cjs': SPY,
    });
    const env = { NODE_OPTIONS: '--require ./spy.cjs', SALTERN_WORKERS };
    const { out } = await saltern(cwd, 'check --id web1 --json', { env });
    return { report: JSON.parse(out), started: readFileSync(join(cwd, 'started'), 'utf8') };
  };
  const [one, several] = await Promise.all(['1', '8'].map(check));
  expect([one.started, several.started]).toEqual(['0\n', '0\n1\n']);
  expect(several.report).toEqual(one.report);
  expect(one.report.data.map(({ file }) => file).sort()).toEqual(spare.map(([path]) => path.slice(7)).sort());
}, 180_000);

test('V8 takes the saved bytecode of a render process', () => {
  const source = `const [text, saved] = ['cjs', 'bytecode'].map((end) => fs.readFileSync('dist/cli/render-process.' + end));
    const cachedData = saved.subarray(saved.indexOf('\\n') + 1);
    new vm.Script(String(text), { cachedData }).cachedDataRejected`;
  const args = [...PROGRAM.slice(0, -2), '-p', source];
  expect(execFileSync(process.execPath, args, { encoding: 'utf8', env: {} })).toBe('false\n');
});
