/**
 * Compares our results with an oracle's on seeded random cases:
 *
 *   npm run differential -- [KIND...] [--cases N] [--seed S] [--show N]
 *
 * It needs Python 3.10 with Salt 3007, as $SALT_PYTHON or else `python3`. A kind in Go needs `go`,
 * and `hcl` needs OpenTofu, as $TOFU or else `tofu`.
 */
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { parse } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isDeepStrictEqual } from 'node:util';
import { Command, InvalidArgumentError } from 'commander';
import { Fault } from '../../dist/base/fault.js';
import { DEFAULT_LIMITS, withLimits } from '../../dist/base/limits.js';
import { Chance } from './chance.js';
import type { Kind } from './kind.js';

interface Options {
  readonly cases: number;
  readonly seed: number;
  readonly show: number;
}

interface Outcome {
  readonly result?: unknown;
  readonly exception?: string;
  readonly detail?: string;
  readonly refused?: string;
  readonly crashed?: string;
}

// This file runs from build/, and the oracles' files stay beside its source.
const SOURCES = fileURLToPath(new URL('../../scripts/differential/', import.meta.url));
/** By the extension of a kind's second file: the command that answers all of its cases. */
const ORACLES: Readonly<Record<string, (name: string) => string[]>> = {
  '.py': (name) => [process.env.SALT_PYTHON ?? 'python3', `${SOURCES}answer.py`, name],
  '.go': (name) => ['go', 'run', `${SOURCES}kinds/${name}.go`],
  '.mjs': (name) => [process.execPath, `${SOURCES}kinds/${name}.mjs`],
};
const COMMANDS = new Map(
  readdirSync(`${SOURCES}kinds`)
    .map((file) => parse(file))
    .filter(({ ext }) => ext in ORACLES)
    .map(({ name, ext }) => [name, ORACLES[ext](name)]),
);
const KINDS = [...COMMANDS.keys()];

function askOracle(name: string, samples: readonly unknown[]): Outcome[] {
  const [program, ...args] = COMMANDS.get(name) ?? [];
  const input = JSON.stringify(samples);
  return JSON.parse(execFileSync(program, args, { input, encoding: 'utf8', maxBuffer: Infinity }));
}

function askUs(kind: Kind, sample: unknown): Outcome {
  try {
    return { result: withLimits(DEFAULT_LIMITS, () => kind.ours(sample)) };
  } catch (error) {
    if (!(error instanceof Fault)) return { crashed: (error as Error).stack };
    if (error.code === 'unsupported' || error.code === 'limit') return { refused: error.message };
    return { exception: error.exception ?? error.code, detail: error.message };
  }
}

function judge(kind: Kind, ours: Outcome, oracle: Outcome): 'equal' | 'both fail' | 'refused' | 'different' {
  if (ours.refused) return 'refused';
  if (ours.exception && oracle.exception) {
    return kind.sameException && ours.exception !== oracle.exception ? 'different' : 'both fail';
  }
  return isDeepStrictEqual(ours, oracle) ? 'equal' : 'different';
}

/** Prints the counts and the shortest differences. Returns whether there were none. */
async function compare(name: string, { cases, seed, show }: Options): Promise<boolean> {
  const { kind }: { kind: Kind } = await import(`./kinds/${name}.js`);
  const chance = new Chance(seed);
  const samples = Array.from({ length: cases }, () => kind.generate(chance));
  const counts = { equal: 0, 'both fail': 0, refused: 0, different: 0 };
  const reports: string[] = [];
  for (const [index, oracle] of askOracle(name, samples).entries()) {
    const sample = samples[index];
    const ours = askUs(kind, sample);
    const verdict = judge(kind, ours, oracle);
    counts[verdict]++;
    if (verdict !== 'different') continue;
    const lines = Object.entries({ case: sample, oracle, ours });
    reports.push(lines.map(([label, data]) => `  ${label.padEnd(6)} ${JSON.stringify(data)}\n`).join(''));
  }
  for (const report of reports.sort((a, b) => a.length - b.length).slice(0, show)) console.log(report);
  const summary = Object.entries(counts).map(([verdict, count]) => `${count} ${verdict}`);
  console.log(`${name}, seed ${seed}: ${cases} cases, ${summary.join(', ')}`);
  return counts.different === 0;
}

function wholeNumber(text: string): number {
  if (!/^\d{1,15}$/.test(text)) throw new InvalidArgumentError('Give a whole number.');
  return Number(text);
}

const command: Command = new Command('differential')
  .argument('[kinds...]', `any of ${KINDS.join(', ')} (default: all)`)
  .option('--cases <count>', 'cases of each kind', wholeNumber, 2000)
  .option('--seed <number>', 'the same seed gives the same cases', wholeNumber, 1)
  .option('--show <count>', 'differences to print for each kind', wholeNumber, 10)
  .parse();
const unknown = command.args.find((name) => !KINDS.includes(name));
if (unknown) command.error(`There is no kind "${unknown}". The kinds are ${KINDS.join(', ')}.`);
for (const name of command.args.length > 0 ? command.args : KINDS) {
  if (!(await compare(name, command.opts<Options>()))) process.exitCode = 1;
}
