/** How much a whole check saw: the `coverage` of its runs, joined. */
import { compareText } from '../../semantics/text/strings.js';
import type { Coverage } from './report.js';

/** From the best to the worst. A file stands under the worst that any minion gives it. */
const LISTS = ['checked', 'in_part', 'skipped'] as const;

type List = (typeof LISTS)[number];
type Entry = Coverage[List][number];

export class FleetCoverage {
  states = 0;
  private readonly minions = new Map<string, { states: number; hasSls: boolean }>();
  private readonly files = new Map<string, { rank: number; entry: Entry }>();
  private readonly unanswered = new Set<string>();

  add(minion: string, coverage: Coverage | undefined): void {
    if (!coverage) return;
    const own = this.minions.get(minion) ?? { states: 0, hasSls: false };
    this.minions.set(minion, own);
    own.states += coverage.states;
    this.states += coverage.states;
    for (const fun of coverage.unanswered) this.unanswered.add(fun);
    for (const [rank, list] of LISTS.entries()) {
      for (const entry of coverage[list]) {
        own.hasSls ||= entry.root === 'states';
        const key = `${entry.root} ${entry.file}`;
        if (rank > (this.files.get(key)?.rank ?? -1)) this.files.set(key, { rank, entry });
      }
    }
  }

  /** Counts those of the SLS files `paths` as skipped that no run got to. */
  addUnreached(paths: readonly string[]): void {
    for (const file of paths.filter((path) => !this.files.has(`states ${path}`))) {
      const entry = { file, root: 'states', reason: 'no minion of this run reaches it' } as const;
      this.files.set(`states ${file}`, { rank: LISTS.indexOf('skipped'), entry });
    }
  }

  statesOf(minion: string): number {
    return this.minions.get(minion)?.states ?? 0;
  }

  hasSls(minion: string): boolean {
    return this.minions.get(minion)?.hasSls ?? false;
  }

  joined(): Coverage {
    const sorted = [...this.files].sort(([a], [b]) => compareText(a, b)).map(([, file]) => file);
    const under = <L extends List>(list: L): Coverage[L] =>
      sorted.filter(({ rank }) => LISTS[rank] === list).map(({ entry }) => entry) as Coverage[L];
    return {
      states: this.states,
      checked: under('checked'),
      in_part: under('in_part'),
      skipped: under('skipped'),
      unanswered: [...this.unanswered].sort(),
    };
  }
}
