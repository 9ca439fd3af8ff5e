import { relative } from 'node:path';
import { Dict } from '../python/values/dict.js';
import { fleetMinion } from '../service/batch-tasks.js';
import { counted, someOf } from '../service/wording.js';
import { annotationsOf } from './annotations.js';
import { Checker, type Run, Unchecked } from './checker.js';
import { entryPoints, filesReached, fitsSystem, hasTopFile, stateNames } from './entry-points.js';
import { EXIT } from './exit.js';
import { fleetOf } from './fleet.js';
import { misuse, platformsOf, sharedFields } from './inputs.js';
import { findConfig } from './layout.js';
import { inventoryOf, withFleet } from './minions.js';
import type { CheckOptions } from './options.js';
import { findingLines, printBriefly, printJson, reportProblem } from './problems.js';
import { mapWithProgress, note, stdout } from './terminal.js';
import { Workspace } from './workspace.js';

const MOST_NAMED_MINIONS = 5;

export function check(names: readonly string[], options: CheckOptions): Promise<number> {
  const ignore = options.ignore?.map((rule) => {
    const [, code, path] = /^([^:]+)?(?::(.+))?$/s.exec(rule) ?? [];
    if (!code && !path) throw misuse('--ignore takes CODE, CODE:GLOB or :GLOB');
    return Dict.of({ code, path });
  });
  const shared = sharedFields(options);
  const platforms = platformsOf(options);
  return Workspace.use(findConfig(options), options, async (mounted) => {
    const inventory = inventoryOf(options, mounted);
    const workspace = withFleet(mounted, inventory, shared, platforms[0]);
    if (workspace.pillarFile && !options.pillar) note(`the pillar is ${relative('.', workspace.pillarFile)}`);
    const given = names.map((name) => workspace.slsOf(name));
    if (given.length > 0) shared.set('sls', given);
    const each = options.each || (given.length === 0 && !hasTopFile(workspace, shared));
    const minions = fleetOf([workspace], inventory, shared, platforms, options).map((minion): Run => {
      const { id } = fleetMinion(shared, minion);
      const request = shared.copy().update(Dict.of({ ignore })).update(minion);
      return { minion: platforms.length > 1 ? `${id} on ${minion.get('platform')}` : id, request };
    });
    const checker = new Checker(workspace);
    const runs = each ? runsForEach(workspace, minions, given) : minions;
    try {
      mapWithProgress('checking', runs, (run) => checker.add(run, each));
    } catch (error) {
      if (error instanceof Unchecked) return reportProblem(error.problem, options);
      throw error;
    }
    const entries = each ? new Set(runs.map(({ request }) => String(request.get('sls')))).size : undefined;
    return report(checker, minions.length, entries, options);
  });
}

/** A run for each minion and each SLS that is `given`, or else each that is an entry point for that minion. */
function runsForEach(workspace: Workspace, minions: readonly Run[], given: readonly string[]): Run[] {
  const only = ({ minion, request }: Run, sls: string): Run => ({
    minion,
    request: request.copy().set('sls', [sls]),
  });
  if (given.length > 0) return minions.flatMap((run) => given.map((sls) => only(run, sls)));
  const names = stateNames(workspace);
  if (names.length === 0)
    throw misuse('there is no SLS here: run it in a formula or a state tree, or give --root');
  const probes = minions.flatMap((run) => names.map((sls) => ({ run, sls })));
  const reached = mapWithProgress('following includes', probes, ({ run, sls }) =>
    filesReached(workspace, run.request, sls),
  );
  return minions.flatMap((run, index) => {
    const own = new Map(names.map((sls, at) => [sls, reached[index * names.length + at]]));
    return entryPoints(own)
      .filter((sls) => fitsSystem(sls, run.request))
      .map((sls) => only(run, sls));
  });
}

async function report(
  checker: Checker,
  minions: number,
  entries: number | undefined,
  options: CheckOptions,
): Promise<number> {
  const findings = checker.findings();
  const errors = findings.filter((finding) => finding.get('severity') === 'error').length;
  const summary = { minions, entry_points: entries, errors, warnings: findings.length - errors };
  const warnings = [...checker.warnings.values()];
  if (options.json) {
    const { revision } = checker.workspace.site.snapshot;
    printJson(Dict.of({ data: findings, warnings, summary: Dict.of(summary), revision }));
  } else {
    stdout.lines(findings.flatMap((finding) => [...linesOf(finding, minions), '']));
    if (options.github ?? process.env.GITHUB_ACTIONS === 'true')
      process.stdout.write(await annotationsOf(findings));
    printBriefly(warnings);
    const { bold, green, red } = stdout.colors;
    const what = `${entries === undefined ? '' : `${counted(entries, 'entry point')} for `}${counted(minions, 'minion')}`;
    const verdict = `${counted(errors, 'error')}, ${counted(summary.warnings, 'warning')}`;
    stdout.lines([`Checked ${what}: ${bold((errors > 0 ? red : green)(verdict))}`]);
  }
  return (options.strict ? findings.length : errors) > 0 ? EXIT.failed : EXIT.ok;
}

function linesOf(finding: Dict, fleetSize: number): string[] {
  const shown = finding.copy().update(Dict.of({ file: finding.get('path') }));
  const lines = findingLines(shown, finding.get('severity') as string, stdout.colors);
  const minions = finding.get('minions') as string[];
  if (minions.length === fleetSize) return lines;
  return [...lines, `  for ${someOf(minions, MOST_NAMED_MINIONS)}`];
}
