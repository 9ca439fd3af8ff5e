import type { Command } from 'commander';
import type { Flags } from '../config/load.js';

/** What every command but `serve` takes. Those that name data are paths of files. */
export interface Options extends Flags {
  readonly saltenv?: string;
  readonly pillarenv?: string;
  readonly id?: string;
  readonly minions?: string;
  readonly platform?: readonly string[];
  readonly grains?: string;
  readonly pillar?: string;
  readonly pillarOverride?: string;
  readonly opts?: string;
  readonly answers?: string;
  readonly onUnanswered?: string;
  readonly profile?: string;
  readonly now?: string;
  readonly seed?: string;
  readonly json?: boolean;
}

export interface ShowOptions extends Options {
  readonly source?: string;
  readonly fromSls?: string;
  readonly context?: string;
  readonly unknown?: readonly string[];
  readonly renderer?: string;
  readonly text?: boolean;
  readonly compare?: readonly string[];
  readonly explain?: boolean | string;
  readonly withoutContext?: boolean;
  readonly low?: boolean;
}

export interface FleetOptions extends Options {
  readonly target?: string;
}

export interface CheckOptions extends FleetOptions {
  readonly each?: boolean;
  readonly ignore?: readonly string[];
  readonly strict?: boolean;
  readonly fix?: boolean;
  readonly since?: string;
  readonly all?: boolean;
  readonly sarif?: boolean;
  readonly codeQuality?: boolean;
  readonly github?: boolean;
}

export interface TestOptions extends Options {
  readonly filter?: string;
  readonly update?: boolean;
  readonly watch?: boolean;
  readonly junit?: string;
  readonly coverage?: boolean;
  readonly lcov?: string;
  readonly html?: string;
  readonly minCoverage?: string;
  readonly verbose?: boolean;
  readonly schema?: boolean;
}

export interface UnusedOptions extends FleetOptions {
  readonly doubtful?: boolean;
  readonly exitCode?: boolean;
}

export interface InitOptions extends Pick<Options, 'root' | 'pillarRoot'> {
  readonly minionsFile?: boolean;
  readonly preCommit?: boolean;
  readonly github?: boolean;
  readonly gitlab?: boolean;
  readonly package?: string;
  /** Whether it may ask. */
  readonly input: boolean;
}

export interface DiffOptions
  extends FleetOptions,
    Partial<Record<`${'from' | 'to'}${'Saltenv' | 'Pillar' | 'Profile'}`, string>> {
  readonly sls?: readonly string[];
  readonly showPillar?: boolean;
  readonly markdown?: boolean;
  readonly exitCode?: boolean;
}

export interface UpgradeOptions extends DiffOptions {
  readonly from?: string;
  readonly to: string;
}

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** Adds the options that `loadConfig` takes as `Flags`. */
export function withRootOptions(command: Command): Command {
  return command
    .option('-c, --config <file>', "a YAML file with a Salt master's keys")
    .option('--master <file>', "a Salt master's own config, read as the master reads it")
    .option('--root <[env=]dir>', 'a folder of states; may be repeated', collect)
    .option('--pillar-root <[env=]dir>', 'a folder of pillar files; may be repeated', collect)
    .option('--git <url>', 'a git remote of states; may be repeated', collect)
    .option(
      '--python [=program]',
      "run the tree's own Python with python3, or as in --python=PATH with another",
    );
}

/** Adds the shared `Options`. Help lists them after those that the command has so far. */
export function withOptions(command: Command): Command {
  command.option('--json', 'print the result as JSON').optionsGroup('Roots:');
  return withRootOptions(command)
    .option('--saltenv <name>', 'the saltenv; with --git, a branch, tag or commit id')
    .option('--pillarenv <name>', 'the one environment of the pillar roots to use')
    .optionsGroup('Minion:')
    .option('--id <id>', "the minion's id")
    .option(
      '-m, --minions <file>',
      "a list of minions, or the output of salt '*' saltern.describe or grains.items",
    )
    .option('-p, --platform <name>', 'built-in grains, such as debian-12; check takes several', collect)
    .option('-g, --grains <file>', "YAML or JSON, or Salt's output of grains.items")
    .option('--pillar <file>', 'the whole pillar: YAML, JSON or a pillar SLS')
    .option('--pillar-override <file>', 'merged over the pillar')
    .option('--opts <file>', "merged over the minion's default options")
    .option('--answers <file>', 'results of the calls that need the minion')
    .optionsGroup('Rendering:')
    .option('--on-unanswered <fail|unknown>', 'what a call with no answer does')
    .option('--profile <name>', 'the release of Salt, such as salt-3008, or minion for its own')
    .option('--now <time>', 'fix the clock, as in 2025-01-31T12:00:00Z')
    .option('--seed <seed>', 'fix the random filters');
}
