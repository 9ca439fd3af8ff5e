/** How much a whole `saltern check` saw: the `coverage` of its runs, joined. */
import { compareText } from '../../semantics/text/strings.js';
import { Dict } from '../../semantics/values/dict.js';
import { counted, listed, someOf } from '../../service/wording.js';

/** From the best to the worst. A file stands under the worst that any minion gives it. */
const LISTS = ['checked', 'in_part', 'skipped'];
const MOST_NAMED = 5;

export class FleetCoverage {
  states = 0;
  private readonly minions = new Map<string, { states: number; hasSls: boolean }>();
  private readonly files = new Map<string, { rank: number; entry: Dict }>();
  private readonly unanswered = new Set<string>();

  /** A run that hit a limit has no `coverage`. */
  add(minion: string, coverage = new Dict()): void {
    const own = this.minions.get(minion) ?? { states: 0, hasSls: false };
    this.minions.set(minion, own);
    const states = (coverage.get('states') ?? 0) as number;
    own.states += states;
    this.states += states;
    for (const fun of (coverage.get('unanswered') ?? []) as string[]) this.unanswered.add(fun);
    for (const [rank, list] of LISTS.entries()) {
      for (const entry of listed(coverage, list)) {
        own.hasSls ||= entry.get('root') === 'states';
        const key = `${entry.get('root')} ${entry.get('file')}`;
        if (rank > (this.files.get(key)?.rank ?? -1)) this.files.set(key, { rank, entry });
      }
    }
  }

  /** Counts those of the SLS files `paths` as skipped that no run got to. */
  addUnreached(paths: readonly string[]): void {
    for (const file of paths.filter((path) => !this.files.has(`states ${path}`))) {
      const entry = Dict.of({ file, root: 'states', reason: 'no minion of this run reaches it' });
      this.files.set(`states ${file}`, { rank: LISTS.indexOf('skipped'), entry });
    }
  }

  statesOf(minion: string): number {
    return this.minions.get(minion)?.states ?? 0;
  }

  hasSls(minion: string): boolean {
    return this.minions.get(minion)?.hasSls ?? false;
  }

  toDict(): Dict {
    const sorted = [...this.files].sort(([a], [b]) => compareText(a, b)).map(([, file]) => file);
    const dict = Dict.of({ states: this.states });
    for (const [rank, list] of LISTS.entries())
      dict.set(
        list,
        sorted.filter((file) => file.rank === rank).map(({ entry }) => entry),
      );
    return dict.set('unanswered', [...this.unanswered].sort());
  }
}

/** The counts, and then the skipped files by reason. */
export function coverageLines(coverage: Dict): string[] {
  const [checked, inPart, skipped] = LISTS.map((list) => listed(coverage, list));
  const byReason = new Map<string, string[]>();
  for (const entry of skipped) {
    const reason = entry.get('reason') as string;
    const name = `${entry.get('file')}${entry.get('root') === 'pillar' ? ' (pillar)' : ''}`;
    if (!byReason.get(reason)?.push(name)) byReason.set(reason, [name]);
  }
  const states = counted(coverage.get('states') as number, 'state');
  return [
    `saw ${states}; ${counted(checked.length, 'file')} checked whole, ${inPart.length} in part, ${skipped.length} skipped`,
    ...[...byReason].map(([reason, names]) => `skipped, since ${reason}: ${someOf(names, MOST_NAMED)}`),
  ];
}
