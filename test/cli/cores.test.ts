import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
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
 * Notes each batch of results that a helper sends. With DIE, the helper ends at its second. The command's own renders
 * are made slow until a helper has given a result, or for a while where none is expected.
 */
const SPY = `const fs = require('node:fs');
const send = process.send?.bind(process);
let count = 0;
if (send) process.send = (results) => {
  fs.appendFileSync('helped', results.length + '\\n');
  if (results.length > 0 && process.env.DIE && ++count === 2) process.exit(1);
  send(results);
};
else {
  const { prototype } = require('node:vm').Script;
  const run = prototype.runInContext;
  prototype.runInContext = function (...args) {
    const waits = process.env.SALTERN_WORKERS === '2' || ++count < 10;
    if (waits && !/[1-9]/.test(fs.readFileSync('helped', 'utf8')))
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 150);
    return run.apply(this, args);
  };
}`;

async function ran(args, size, env) {
  const cwd = folderOf({
    'states/top.sls': "base: {'*': [motd]}",
    'states/motd.sls': SLS,
    'old.sls': 'word: before',
    'new.sls': 'word: after',
    'spy.cjs': SPY,
    helped: '',
  });
  const options = { env: { NODE_OPTIONS: '--require ./spy.cjs', ...env }, input: fleet(size) };
  const { code, out, err } = await saltern(cwd, `${args} --minions - --json`, options);
  const batches = readFileSync(join(cwd, 'helped'), 'utf8').split('\n').filter(Boolean).map(Number);
  return { output: { code, out, err }, batches };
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
    expect(one.batches).toEqual([]);
    expect(Math.max(...several.batches)).toBeGreaterThan(0);
  },
);

test('a small fleet starts no other process', async () => {
  const { output, batches } = await ran('check --pillar new.sls', 10, { SALTERN_WORKERS: '8' });
  expect([output.code, batches]).toEqual([1, []]);
});
