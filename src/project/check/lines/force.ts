/** The tasks that force files, in a render process. */
import { type Entered, Plan } from '../../../jinja/forcing/plan.js';
import { force, type Subject } from '../../../salt/analysis/forced/force.js';
import type { TemplateUse } from '../../../salt/analysis/forced/harvest.js';
import type { Wanted } from '../../../salt/analysis/forced/links.js';
import { type Links, missingTargets } from '../../../salt/analysis/forced/requisites.js';
import { textOrNothing } from '../../../salt/files/faults.js';
import type { Host } from '../../../service/host.js';
import type { Finding } from '../report.js';
import { inSession, type Setting } from './session.js';

export interface Forced extends Links {
  readonly findings: readonly Finding[];
  /** By ID, as in a Harvest. */
  readonly unlessExtended: readonly { readonly id: string; readonly findings: readonly Finding[] }[];
  readonly extended: readonly string[];
  /** The paths of the SLS files that any of its paths includes. */
  readonly includes: readonly string[];
  /** The files that it imports or includes, each with whether it has macros. */
  readonly loaded: ReadonlyMap<string, boolean>;
  readonly templates: readonly TemplateUse[];
}

interface Turn extends Setting {
  readonly subjects: readonly Subject[];
  /** What earlier turns entered, so that a macro that many files share is forced once. */
  readonly entered: Entered;
}

/** Milliseconds after which a turn takes no further file, so that other callers get theirs. */
const TURN = 250;

/** Forces the first few of `subjects`. A result is absent for a file that cannot be forced, or that passed a limit. */
export function forceFiles(turn: Turn, host: Host): { results: (Forced | undefined)[]; entered: Entered } {
  const plan = new Plan(turn.entered);
  const results: (Forced | undefined)[] = [];
  const began = performance.now();
  for (const subject of turn.subjects) {
    const outcome = inSession(turn, host, (session, report): Forced | undefined => {
      const harvest = force(session, subject, plan);
      if (!harvest) return undefined;
      const { declared, wanted, isOpen, includes, loaded, templates } = harvest;
      return {
        declared,
        wanted,
        isOpen,
        includes: [...includes],
        loaded,
        templates,
        findings: report(harvest.findings),
        unlessExtended: harvest.unlessExtended.map(({ id, finding }) => ({
          id,
          findings: report([finding]),
        })),
        extended: [...harvest.extended],
      };
    });
    results.push(outcome.fault ? undefined : outcome.value);
    if (performance.now() - began > TURN) break;
  }
  return { results, entered: plan.entered };
}

/**
 * The findings for those of `asked` that name no state of the tree. A file that is `unseen` may declare any name in
 * its text. Nothing if that passes a limit.
 */
export function judgeRequisites(
  input: Setting & { asked: readonly Wanted[]; links: Links; unseen: readonly string[] },
  host: Host,
): Finding[] | undefined {
  const outcome = inSession(input, host, (session, report) => {
    // Each saltenv is forced apart from the others.
    const isOpen = input.links.isOpen || session.saltenvs().length > 1;
    const texts = input.unseen.map((path) => textOrNothing(session.tree(session.saltenv)?.file(path)));
    const asked = input.asked.filter(({ target }) => !texts.some((text) => text.includes(target)));
    return report(missingTargets(asked, { ...input.links, isOpen }));
  });
  return outcome.fault ? undefined : outcome.value;
}
