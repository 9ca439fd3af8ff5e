// The benchmark of the command line: how soon it starts.
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
const EXAMPLES = fileURLToPath(new URL('../../examples', import.meta.url));
const RUNS = 15;

const COMMANDS = {
  'node -e 0': ['-e', '0'],
  'saltern render': [MAIN, 'render', 'chrony.config', '--id', 'web1', '--platform', 'debian-12'],
  'saltern check': [MAIN, 'check'],
};

/** Each command's milliseconds in examples/. They take turns, so that all meet the same load. */
export function startTimes(cacheDir) {
  const options = { cwd: EXAMPLES, env: { ...process.env, SALTERN_CACHE_DIR: cacheDir }, stdio: 'ignore' };
  const times = Object.fromEntries(Object.keys(COMMANDS).map((name) => [name, []]));
  for (let run = 0; run < RUNS; run++) {
    for (const [name, args] of Object.entries(COMMANDS)) {
      const began = performance.now();
      execFileSync(process.execPath, args, options);
      times[name].push(performance.now() - began);
    }
  }
  return times;
}
