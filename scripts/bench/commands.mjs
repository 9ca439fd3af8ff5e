// The part `start`: whole runs of the command, beside salt-lint's on the same files.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { basename, delimiter, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { inTurns, milliseconds, report, scratch } from './measure.mjs';

export const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
const EXAMPLES = fileURLToPath(new URL('../../examples', import.meta.url));
const ROUNDS = 9;
const MOST_TIMES_SALT_LINT = 3;

/** Gives the program's output. Fails unless it ends with one of `statuses`. */
export function outputOf(program, args, { statuses = [0], ...options }) {
  const env = { ...process.env, SALTERN_CACHE_DIR: join(scratch, 'cache') };
  const { status, stdout, stderr, error } = spawnSync(program, args, {
    env,
    maxBuffer: Infinity,
    ...options,
  });
  if (!statuses.includes(status))
    throw error ?? new Error(`${args.join(' ')} ended with ${status}: ${stderr}${stdout}`);
  return String(stdout);
}

/** Runs the command in `cwd`. A check that finds errors has done its work too. */
export function saltern(cwd, args) {
  return outputOf(process.execPath, [MAIN, ...args], { cwd, statuses: args[0] === 'check' ? [0, 1] : [0] });
}

/** A run of salt-lint over the files that its pre-commit hook takes. Nothing unless SALT_LINT names the program. */
export function saltLintIn(cwd) {
  if (!process.env.SALT_LINT) return undefined;
  const files = readdirSync(cwd, { recursive: true }).filter((path) =>
    /\.(sls|jinja|j2|tmpl|tst)$/.test(path),
  );
  return () => outputOf(process.env.SALT_LINT, files, { cwd, statuses: [0, 2] });
}

async function timeCommand(cwd, args) {
  const runs = [() => saltern(cwd, args), saltLintIn(cwd)].filter(Boolean);
  const [ours, theirs] = await inTurns(
    ROUNDS,
    runs.map((run) => () => milliseconds(run)),
  );
  const what = `${args[0]} in ${basename(cwd)}`;
  if (!theirs) return report(what, `${ours.toFixed(0)} ms (SALT_LINT is not set)`);
  const figure = `${ours.toFixed(0)} ms, ${theirs.toFixed(0)} ms, ${(ours / theirs).toFixed(1)}x`;
  report(`${what}: ours, salt-lint, ratio`, figure, ours <= MOST_TIMES_SALT_LINT * theirs);
}

/** BENCH_TREES lists further folders to check, as PATH does. */
export async function start() {
  await timeCommand(EXAMPLES, ['render', 'chrony.config', '--id', 'web1', '--platform', 'debian-12']);
  const trees = process.env.BENCH_TREES?.split(delimiter) ?? [];
  for (const folder of [EXAMPLES, ...trees]) await timeCommand(resolve(folder), ['check']);
}
