/**
 * A check of a whole project.
 *
 *   question.ts   what is asked; report.ts has the answer
 *   plan.ts       finds the minions and the SLS files, in a render process
 *   fleet.ts      makes the runs, and run.ts carries one out there
 *   each.ts       makes those of a tree with no top file
 *   guesses/      makes a warning of an error that rests on what we guessed
 *   lines/        checks the lines that no minion ran, and counts them
 *   checker.ts    joins their findings, and coverage.ts what they saw
 *   causes/       finds what several findings have in common
 *   since.ts      leaves out what an earlier revision has too
 */
import type { Runner } from '../../service/runner.js';
import { useRevision } from '../at-revision.js';
import { discover } from '../discover/plan.js';
import { sampleNotes, slsOf } from '../paths.js';
import { misuse, type Project, tell } from '../project.js';
import { Sources } from '../sources.js';
import { useView } from '../view.js';
import { findCauses } from './causes/causes.js';
import { checkFleet } from './fleet.js';
import { withScriptsNamed } from './guesses/scripts.js';
import { isMadeUp } from './guesses/trial.js';
import { beginPass, passOverFiles } from './lines/pass.js';
import type { CheckQuestion } from './question.js';
import type { CheckReport } from './report.js';
import { findingsSince } from './since.js';

/** With fewer SLS files and minions, all is done sooner than a second process starts and warms up. */
const MANY = { files: 12, minions: 100 };

function hasManyFiles(sources: Sources): boolean {
  return sources.pathsOf(false).filter((path) => path.endsWith('.sls')).length >= MANY.files;
}

/** On two cores V8's compiler takes much of the second, and another process would slow the first by more than it saves. */
function asideOf({ config, runner }: Project): Runner | undefined {
  return config.settings.workers > 2 ? runner.aside() : undefined;
}

/** Fails with a Fault if the question is at fault. Whatever is wrong with the files is a finding. */
export function checkProject(given: Project, question: CheckQuestion): Promise<CheckReport> {
  const { scope, sls = [], ignore, mask, since } = question;
  const notes: string[] = [];
  const onNote = (note: string): void => {
    notes.push(note);
    given.onNote?.(note);
  };
  const project = { ...given, onNote };
  return useView(project, scope, async (view) => {
    tell(project, sampleNotes(project, view));
    const sources = new Sources(view);
    // The second process starts while the first finds the minions.
    let aside = hasManyFiles(sources) ? asideOf(project) : undefined;
    const fleet = await discover(project, 'planCheck', { view });
    tell(project, fleet.notes);
    const { minions, madeUp } = fleet;
    question.listener?.planned(minions);
    const each = question.each || (sls.length === 0 && !fleet.hasTopFile);
    const plan = {
      minions,
      madeUp,
      each,
      ignore,
      mask,
      given: sls.map((name) => slsOf(project, sources, name)),
    };
    if (minions.length >= MANY.minions) aside ??= asideOf(project);
    const reader = { ...project, runner: aside ?? project.runner };
    const setting = { view, minion: minions[0], ignore, mask };
    const [begun, { checker, entries }] = await Promise.all([
      beginPass(reader, setting, plan.given, reader.runner !== project.runner),
      checkFleet(project, view, { ...plan, listener: question.listener }),
    ]);
    if (entries === 0)
      throw misuse(
        'there is no SLS here for these minions: run it in a formula or a state tree, or give --root',
      );
    await passOverFiles(reader, setting, { given: plan.given, withArms: question.arms }, checker, begun);
    const all = checker.findings();
    const fresh =
      since === undefined
        ? all
        : await useRevision(project, since, scope, (then) => findingsSince(project, then, plan, checker));
    const data = minions.every(isMadeUp) ? withScriptsNamed(project, fresh) : fresh;
    const errors = data.filter(({ severity }) => severity === 'error').length;
    return {
      data,
      causes: await findCauses(reader, view, minions, data),
      warnings: [...checker.warnings.values()],
      summary: {
        minions: minions.length,
        entry_points: entries,
        errors,
        warnings: data.length - errors,
        known: since === undefined ? undefined : all.length - data.length,
      },
      coverage: checker.coverage.joined(),
      notes,
      revision: view.ref.revision,
    };
  });
}
