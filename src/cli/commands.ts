/** The commands that need no server. Each loads the engine only once it runs, so that help comes at once. */

import { type Command, Option } from 'commander';
import { MASK_LEVELS } from '../base/mask-level.js';
import type { Project } from '../project/project.js';
import {
  type CheckOptions,
  collect,
  type DiffOptions,
  type FleetOptions,
  type InitOptions,
  type Options,
  type ShowOptions,
  type TestOptions,
  type UnusedOptions,
  type UpgradeOptions,
  withOptions,
  withRootOptions,
} from './options.js';
import type { Opening } from './project.js';

const TARGET = 'an SLS name, or the path of an SLS or a file template';
const EXPLAIN = ['--explain [key]', 'say what set each key, or only the one at this colon path'] as const;
const MINIONS = [
  '-t, --target <compound>',
  'only these of the minions, such as "web* and G@os:Debian"',
] as const;

export function addCommands(program: Command): void {
  const command = (name: string, description: string): Command =>
    program.command(name).description(description);
  const templating = (name: string, description: string): Command =>
    command(name, description)
      .option('--from-sls <name>', 'the SLS whose path variables a file template gets')
      .option('--context <file>', 'more variables')
      .option(
        '--unknown <colon:path>',
        'a part of the context that is not known yet; may be repeated',
        collect,
      )
      .option('--renderer <pipe>', 'jinja, liquid, hcl or go, or a pipe such as jinja|yaml');

  withOptions(
    templating('render', 'render an SLS or a file template')
      .argument('[target]', TARGET)
      .option('--source <file>', 'render this file from outside the roots, as an SLS')
      .option('--text', "print the template engine's output, and not the data"),
  ).action((target: string | undefined, options: ShowOptions) =>
    run(options, async (project) => (await import('./show.js')).render(project, target, options)),
  );

  withOptions(
    command('map', 'print the values of a map file')
      .usage('[options] <path> [value]')
      .argument('[path]', 'a map file, or a .yaml or .json file')
      .argument('[value]', 'one exported value (default: all)')
      .option('--from-sls <name>', 'give what an import from this SLS would')
      .option('--without-context', 'import it without context')
      .option(...EXPLAIN),
  ).action((path: string | undefined, value: string | undefined, options: ShowOptions) =>
    run(options, async (project) => (await import('./show.js')).map(project, path, value, options)),
  );

  withOptions(
    templating('context', 'print the variables of a file and of its imports')
      .argument('<target>', TARGET)
      .option('--compare <profile>', 'show what differs under this profile; may be repeated', collect),
  ).action((target: string, options: ShowOptions) =>
    run(options, async (project) => (await import('./show.js')).context(project, target, options)),
  );

  withOptions(command('pillar', "print a minion's pillar").option(...EXPLAIN)).action(
    (options: ShowOptions) =>
      run(options, async (project) => (await import('./show.js')).pillar(project, options)),
  );

  withOptions(
    command('top', "print a minion's SLS names, as the top files give them").option(
      '--explain',
      'say which line names each',
    ),
  ).action((options: ShowOptions) =>
    run(options, async (project) => (await import('./show.js')).top(project, options)),
  );

  withOptions(
    command('states', "compile a minion's states")
      .argument('[sls...]', 'SLS names or paths (default: the highstate)')
      .option('--low', 'print low chunks, as state.show_lowstate does'),
  ).action((sls: string[], options: ShowOptions) =>
    run(options, async (project) => (await import('./show.js')).states(project, sls, options)),
  );

  withOptions(
    command('graph', 'print the graph of includes, imports and requisites')
      .argument('[sls...]', 'SLS names or paths (default: the highstate)')
      .addOption(
        new Option('--format <language>', 'for Graphviz or Mermaid')
          .choices(['dot', 'mermaid'])
          .default('dot'),
      )
      .addOption(maskOption()),
  ).action((sls: string[], options: ShowOptions & { format: string }) =>
    run(options, async (project) => (await import('./show.js')).graph(project, sls, options.format, options)),
  );

  command('init', 'write a saltern.yaml for this repository, and check it')
    .option('--root <[env=]dir>', 'a folder of states, in place of those found; may be repeated', collect)
    .option('--pillar-root <[env=]dir>', 'the same for the pillar', collect)
    .option('--minions-file', 'also write the minions that were found or made up to minions.yaml')
    .option('--pre-commit', 'also write the entry for pre-commit')
    .option('--github', 'also write a GitHub workflow')
    .option('--gitlab', 'also write a GitLab job')
    .option('--package <url>', "saltern's git URL, from which those three install it")
    .option('--no-input', 'ask nothing, even on a terminal')
    .action((options: InitOptions) =>
      exitWith(options, async () => (await import('./init.js')).init(options)),
    );

  withOptions(
    command('check', 'find what would fail in a deploy')
      .argument('[sls...]', 'SLS names or paths (default: the highstate, or with no top file each SLS)')
      .option(...MINIONS)
      .option('--all', 'list each finding, also where several have one cause')
      .option('--each', 'check each SLS on its own, though there is a top file')
      .option('--fix', 'write the fixes that are sure into the files, and check again')
      .option('--ignore <code[:glob]>', 'leave these findings out; may be repeated', collect)
      .addOption(maskOption())
      .option('--since <revision>', 'report only the findings that this git revision does not have')
      .option('--strict', 'fail on warnings too')
      .addOption(new Option('--sarif', 'print the findings as SARIF 2.1.0').conflicts(['json', 'github']))
      .addOption(
        new Option('--code-quality', "print the findings as GitLab's Code Quality report").conflicts([
          'json',
          'sarif',
          'github',
        ]),
      )
      .option('--github', 'add GitHub annotations (default in GitHub Actions)')
      .option('--no-github', 'add none'),
  ).action((sls: string[], options: CheckOptions) =>
    run(options, async (project) => (await import('./check.js')).check(project, sls, options)),
  );

  withRootOptions(
    command('test', 'run the tests of the states')
      .argument(
        '[paths...]',
        'test files or folders (default: each *_test.yaml under test/ or tests/, and kitchen.yml)',
      )
      .option('-k, --filter <text>', 'only the cases with this in their name, platform, minion or release')
      .option('-u, --update', 'write the snapshots, and remove the stale ones')
      .option('-w, --watch', 'after each edit, run the cases that it touches')
      .option('--junit <file>', "also write the results as JUnit's XML")
      .option('--coverage', 'show which lines and branches of Jinja the tests ran')
      .option('--lcov <file>', "write the coverage in LCOV's format")
      .option('--html <file>', 'write the coverage as a page, with the source')
      .option('--min-coverage <percent>', 'fail if fewer of the lines, or of the branches, ran')
      .option('--schema', 'only print the JSON Schema of a test file')
      .option('-v, --verbose', 'also list the tests that pass')
      .option('-m, --minions <file>', 'the inventory, for tests with a target')
      .option('--answers <file>', 'results of the calls that need the minion, for tests that give none')
      .option('--on-unanswered <fail|unknown>', 'what a call with no answer does')
      .addOption(maskOption())
      .option('--json', 'print the result as JSON')
      .optionsGroup('Roots:'),
  ).action(async (paths: string[], options: TestOptions) => {
    if (options.schema) return exitWith(options, async () => (await import('./test.js')).printSchema());
    const work = async (project: Project): Promise<number> =>
      (await import('./test.js')).test(project, paths, options);
    return run(options, work, { isLasting: options.watch });
  });

  withOptions(
    command('refs', 'list the uses of something, with the minions that reach each')
      .argument('<kind:name>', 'such as pillar:app:port; also grain, state, sls, pillar_sls, file or macro')
      .option(...MINIONS),
  ).action((subject: string, options: FleetOptions) =>
    run(options, async (project) => (await import('./review.js')).refs(project, subject, options)),
  );

  withOptions(
    command('unused', 'list the pillar keys, SLS files, sources and macros that nothing can use')
      .option('--doubtful', 'also list what only a computed name or an absent SLS could use')
      .option('--exit-code', 'exit with 3 if anything is unused'),
  ).action((options: UnusedOptions) =>
    run(options, async (project) => (await import('./review.js')).unused(project, options)),
  );

  const diff = command('diff', 'show what a change does to which minions')
    .argument('[from]', 'a git revision (default: HEAD)')
    .argument('[to]', 'a git revision (default: the files as they are)')
    .option(...MINIONS)
    .option('--sls <name>', 'compare this SLS, and not the highstate; may be repeated', collect);
  for (const field of ['saltenv <name>', 'pillar <file>', 'profile <name>']) {
    for (const side of ['from', 'to'])
      diff.option(`--${side}-${field}`, `for the ${side === 'to' ? 'new' : 'old'} side alone`);
  }
  withOptions(
    diff
      .addOption(maskOption().conflicts('showPillar'))
      .option('--show-pillar', "show the pillar's values")
      .addOption(new Option('--markdown', 'print a comment for a pull request').conflicts('json'))
      .option('--exit-code', 'exit with 3 if anything changes or is not compared'),
  ).action((from: string | undefined, to: string | undefined, options: DiffOptions) =>
    run(options, async (project) => (await import('./diff.js')).diff(project, [from, to], options), {
      comparesFiles: true,
    }),
  );

  withOptions(
    command('upgrade', 'show what another release of Salt does to which minions')
      .option('--from <release>', "3006, 3007 or 3008 (default: each minion's saltversion grain)")
      .requiredOption('--to <release>', '3006, 3007 or 3008')
      .option(...MINIONS)
      .option('--sls <name>', 'try this SLS, and not the highstate; may be repeated', collect)
      .addOption(maskOption().conflicts('showPillar'))
      .option('--show-pillar', "show the pillar's values")
      .addOption(new Option('--markdown', 'print the report as Markdown').conflicts('json'))
      .option(
        '--exit-code',
        'exit with 3 if anything renders differently, changes its order or is not compared',
      ),
  ).action((options: UpgradeOptions) =>
    run(options, async (project) => (await import('./upgrade.js')).upgrade(project, options)),
  );
}

function maskOption(): Option {
  return new Option('--mask <level>', "which of the pillar's values to hide (default: all)").choices(
    MASK_LEVELS,
  );
}

/** `work` gives the exit code. */
function run(
  options: Options,
  work: (project: Project) => Promise<number>,
  opening: Opening = {},
): Promise<void> {
  return exitWith(options, async () => {
    const project = await (await import('./project.js')).openHere(options, opening);
    return work(project).finally(() => project.close());
  });
}

async function exitWith(options: Options, work: () => Promise<number>): Promise<void> {
  // A reader such as `head` may leave early.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });
  process.exitCode = await work().catch(async (error) =>
    (await import('./problems.js')).reportFault(error, options),
  );
}
