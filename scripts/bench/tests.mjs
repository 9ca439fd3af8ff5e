// The part `tests`: the time of `saltern test` must grow no faster than the number of tests.
import { deepStrictEqual } from 'node:assert';
import { cpSync, mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { saltern } from './commands.mjs';
import { inTurns, milliseconds, report, scratch } from './measure.mjs';

const STATES = fileURLToPath(new URL('../../examples/states', import.meta.url));
const COUNTS = [1, 250, 500, 1000];
const ROUNDS = 3;
/** How much more a test may cost in the second half of 1,000 than in the first. */
const MOST_GROWTH = 1.25;

/** Each has a pillar of its own, so that none is answered by another's render. */
const testOf = (_, i) => `  - name: server ${i}
    pillar: {chrony: {servers: [ntp${i}.example.com]}}
    expect:
      - {state: chrony-config, has: {user: root}, require: chrony-package}
      - {file: /etc/chrony.conf, contains: server ntp${i}.example.com}
      - snapshot
`;

function runOf(count) {
  const folder = mkdtempSync(join(scratch, 'tests-'));
  cpSync(STATES, join(folder, 'states'), { recursive: true });
  mkdirSync(join(folder, 'tests'));
  const tests = Array.from({ length: count }, testOf).join('');
  writeFileSync(
    join(folder, 'tests/many_test.yaml'),
    `sls: [chrony]\nplatforms: [rocky-9]\ntests:\n${tests}`,
  );
  saltern(folder, ['test', '--update']);
  const run = () => deepStrictEqual(JSON.parse(saltern(folder, ['test', '--json'])).summary.passed, count);
  return () => milliseconds(run);
}

export async function tests() {
  const times = await inTurns(ROUNDS, COUNTS.map(runOf));
  const [one, , half, all] = times;
  report(
    `${COUNTS.join(', ')} tests with snapshots`,
    `${times.map((time) => time.toFixed(0)).join(', ')} ms`,
  );
  const growth = (all - half) / (half - one);
  report('the second 500 tests over the first 500', growth.toFixed(2), growth <= MOST_GROWTH);
}
