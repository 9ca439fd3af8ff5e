import { Fault } from '../../../base/fault.js';
import type { Entered } from '../../../jinja/forcing/plan.js';
import type { Subject } from '../../../salt/analysis/forced/force.js';
import { type Links, unresolved } from '../../../salt/analysis/forced/requisites.js';
import { type Project, run } from '../../project.js';
import type { Finding } from '../report.js';
import type { Forced } from './force.js';
import type { Setting } from './session.js';

/** So that a turn's request stays small, however large the tree is. */
const MOST_IN_A_TURN = 256;

/** The forced runs of a check. They go in one order, one turn after another, so that each arm is forced once. */
export class Forcing {
  /** By path. Nothing for a file that could not be forced. */
  readonly results = new Map<string, Forced | undefined>();
  private entered: Entered = new Map();

  constructor(
    private readonly project: Project,
    private readonly setting: Setting,
  ) {}

  /** Forces those of `subjects` whose files have not been forced yet. */
  async force(subjects: readonly Subject[]): Promise<void> {
    const left = [...new Map(subjects.map((one) => [one.file, one])).values()].filter(
      ({ file }) => !this.results.has(file),
    );
    let most = MOST_IN_A_TURN;
    while (left.length > 0) {
      const turn = left.slice(0, most);
      const results = await this.takeTurn(turn);
      // Only by forcing them one at a time can we tell which file cost a process its life.
      most = results ? Math.min(most * 2, MOST_IN_A_TURN) : 1;
      for (const result of results ?? (turn.length === 1 ? [undefined] : []))
        this.results.set((left.shift() as Subject).file, result);
    }
  }

  /** The results of the files that could be forced. */
  forced(): Forced[] {
    return [...this.results.values()].filter((result) => result !== undefined);
  }

  /** What the runs so far have found, but for the requisites. */
  findings(): (readonly Finding[])[] {
    const forced = this.forced();
    const extended = new Set(forced.flatMap((result) => result.extended));
    return forced.map(({ findings, unlessExtended }) => [
      ...findings,
      ...unlessExtended.flatMap((held) => (extended.has(held.id) ? [] : held.findings)),
    ]);
  }

  /** 1 for each arm of the file at `path` that was checked. A file without Jinja is one arm. */
  armsChecked(path: string): Uint8Array {
    return this.results.get(path) ? (this.entered.get(path) ?? Uint8Array.of(1)) : new Uint8Array();
  }

  /** What is wrong with the requisites so far. `rest` are the tree's other files, and are forced only if they must be. */
  async missingRequisites(rest: readonly Subject[]): Promise<Finding[]> {
    const { wanted } = this.links();
    if (unresolved(this.links()).length === 0) return [];
    await this.force(rest);
    const links = this.links();
    const asked = unresolved({ ...links, wanted });
    const unseen = [...this.results].flatMap(([path, result]) => (result ? [] : [path]));
    if (asked.length === 0) return [];
    const findings = await run(this.project, 'judgeRequisites', { ...this.setting, asked, links, unseen });
    if (!findings)
      this.project.onNote?.(
        'the requisites on lines that no minion ran were not checked, since that passes a limit',
      );
    return findings ?? [];
  }

  private links(): Links {
    const forced = this.forced();
    const wanted = forced.flatMap((result) => result.wanted);
    return {
      declared: forced.flatMap(({ declared }) => declared),
      // Many SLS files may write the one requisite of a file that they share.
      wanted: [
        ...new Map(
          wanted.toReversed().map((one) => [`${one.place.file}:${one.place.line}:${one.target}`, one]),
        ).values(),
      ],
      isOpen: [...this.results].some(([path, result]) => result?.isOpen ?? path.endsWith('.sls')),
    };
  }

  /** Nothing if the turn passed a limit. */
  private async takeTurn(subjects: readonly Subject[]): Promise<(Forced | undefined)[] | undefined> {
    try {
      const { results, entered } = await run(this.project, 'forceFiles', {
        ...this.setting,
        subjects,
        entered: this.entered,
      });
      this.entered = entered;
      return results;
    } catch (error) {
      if (error instanceof Fault && error.code === 'limit') return undefined;
      throw error;
    }
  }
}
