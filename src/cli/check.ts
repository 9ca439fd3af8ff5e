import { relative } from 'node:path';
import { useRevision } from '../project/at-revision.js';
import { checkFleet } from '../project/check/fleet.js';
import { type Run, Unchecked } from '../project/check/run.js';
import { findingsSince } from '../project/check/since.js';
import { hasTopFile } from '../project/discover/entry-points.js';
import { fleetOf, isMadeUp } from '../project/discover/fleet.js';
import { findConfig } from '../project/discover/layout.js';
import { inventoryOf, withFleet } from '../project/discover/minions.js';
import { Workspace } from '../project/workspace.js';
import { Dict } from '../semantics/values/dict.js';
import { fleetMinion } from '../service/batch-tasks.js';
import { report } from './check-report.js';
import { misuse, platformsOf, sharedFields } from './inputs.js';
import type { CheckOptions } from './options.js';
import { reportProblem } from './problems.js';
import { note } from './terminal.js';

/** check-fleet.ts makes the runs, checker.ts gathers their replies, and check-report.ts prints the result. */
export function check(names: readonly string[], options: CheckOptions): Promise<number> {
  const ignore = options.ignore?.map((rule) => {
    const [, code, path] = /^([^:]+)?(?::(.+))?$/s.exec(rule) ?? [];
    if (!code && !path) throw misuse('--ignore takes CODE, CODE:GLOB or :GLOB');
    return Dict.of({ code, path });
  });
  const shared = sharedFields(options);
  const platforms = platformsOf(options);
  const config = findConfig(options);
  return Workspace.use(config, options, async (mounted) => {
    const inventory = inventoryOf(options, mounted);
    const workspace = withFleet(mounted, inventory, shared, platforms[0]);
    if (workspace.pillarFile && !options.pillar) note(`the pillar is ${relative('.', workspace.pillarFile)}`);
    const given = names.map((name) => workspace.slsOf(name));
    const each = options.each || (given.length === 0 && !hasTopFile(workspace, shared));
    const minions = fleetOf([workspace], inventory, shared, platforms, options).map((minion): Run => {
      const { id } = fleetMinion(shared, minion);
      const request = shared.copy().update(Dict.of({ ignore })).update(minion);
      return { minion: platforms.length > 1 ? `${id} on ${minion.get('platform')}` : id, request };
    });
    const plan = { minions, given, each, madeUp: isMadeUp(inventory, platforms, options) };
    try {
      const { checker, entries } = await checkFleet(workspace, plan);
      if (entries === 0)
        throw misuse(
          'there is no SLS here for these minions: run it in a formula or a state tree, or give --root',
        );
      const all = checker.findings();
      const result = { checker, entries, findings: all, minions: minions.length };
      if (options.since === undefined) return await report(result, options);
      const findings = await useRevision(config, options.since, options, (then) =>
        findingsSince(withFleet(then, inventory, shared, platforms[0]), plan, checker),
      );
      return await report({ ...result, findings, known: all.length - findings.length }, options);
    } catch (error) {
      if (error instanceof Unchecked) return reportProblem(error.problem, options);
      throw error;
    }
  });
}
