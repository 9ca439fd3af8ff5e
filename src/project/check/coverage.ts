/** How much a whole check saw: the `coverage` of its runs, joined with the lines that the pass over all files counted. */
import { Reach } from '../../salt/context/reached.js';
import { compareText } from '../../semantics/text/strings.js';
import { keyOf, type Located } from './lines/located.js';
import { type FileRead, notRead } from './lines/result.js';
import type { Coverage, CoveredFile, ProjectCoverage } from './report.js';
import type { Checked } from './result.js';

/** What the minions' runs made of a file. */
interface Rendered extends Located {
  /** Whether it rendered for any of them. */
  hasRun: boolean;
  /** Whether it failed for one, or depended on a call with no answer. */
  isDoubted: boolean;
  /** Why one of them skipped it. */
  reason?: string;
}

const LISTS = ['checked', 'in_part', 'skipped'] as const;

export class FleetCoverage {
  states = 0;
  /** The arms that any minion entered. */
  readonly reach = new Reach();
  private readonly minions = new Map<string, { states: number; hasSls: boolean }>();
  private readonly files = new Map<string, Rendered>();
  private readonly read = new Map<string, CoveredFile>();
  private readonly unanswered = new Set<string>();
  /** Minions that saw the same mostly bring the very same objects. */
  private readonly added = new WeakSet<object>();

  add(minion: string, { coverage, reached = [] }: Checked): void {
    if (!coverage) return;
    const own = this.minions.get(minion) ?? { states: 0, hasSls: false };
    this.minions.set(minion, own);
    own.states += coverage.states;
    this.states += coverage.states;
    own.hasSls ||= LISTS.some((list) => coverage[list].some(({ root }) => root === 'states'));
    if (!this.added.has(reached)) this.reach.add(reached);
    if (!this.added.has(coverage)) this.addFiles(coverage);
    this.added.add(reached).add(coverage);
  }

  private addFiles(coverage: Coverage): void {
    for (const fun of coverage.unanswered) this.unanswered.add(fun);
    for (const list of LISTS) {
      for (const entry of coverage[list]) {
        const { root, file } = entry;
        const rendered = this.files.get(keyOf({ root, file })) ?? {
          root,
          file,
          hasRun: false,
          isDoubted: false,
        };
        this.files.set(keyOf(rendered), rendered);
        if ('reason' in entry) rendered.reason = entry.reason as string;
        rendered.hasRun ||= list !== 'skipped';
        rendered.isDoubted ||= list !== 'checked';
      }
    }
  }

  /** `read` is absent for what is no file of the roots. Such a one is listed only if a minion missed it. */
  addRead({ root, file, saltenv }: Located, read: FileRead | undefined): void {
    const missed = this.files.get(keyOf({ root, file }))?.reason;
    const result = read ?? (missed === undefined ? undefined : notRead(missed));
    if (!result) return;
    const { lines, notRun, notSeen, reason, arms } = result;
    const ranges = {
      not_run: notRun.length > 0 ? notRun : undefined,
      not_seen: notSeen.length > 0 ? notSeen : undefined,
    };
    this.read.set(keyOf({ root, file, saltenv }), { file, root, saltenv, reason, lines, ...ranges, arms });
  }

  /** The SLS files, pillar files and managed templates that any minion got to. */
  rendered(): Located[] {
    return [...this.files.values()];
  }

  hasRun(root: Located['root'], file: string): boolean {
    return this.files.get(keyOf({ root, file }))?.hasRun ?? false;
  }

  statesOf(minion: string): number {
    return this.minions.get(minion)?.states ?? 0;
  }

  hasSls(minion: string): boolean {
    return this.minions.get(minion)?.hasSls ?? false;
  }

  joined(): ProjectCoverage {
    const lines = { ran: 0, read: 0, not_seen: 0 };
    const unanswered = [...this.unanswered].sort();
    const coverage: ProjectCoverage = {
      states: this.states,
      lines,
      checked: [],
      in_part: [],
      read: [],
      skipped: [],
      unanswered,
    };
    for (const [, file] of [...this.read].sort(([a], [b]) => compareText(a, b))) {
      for (const kind of ['ran', 'read', 'not_seen'] as const) lines[kind] += file.lines[kind];
      coverage[this.listOf(file)].push(file);
    }
    return coverage;
  }

  private listOf(covered: CoveredFile): 'checked' | 'in_part' | 'read' | 'skipped' {
    const { lines, reason, not_run: notRun } = covered;
    const rendered = this.files.get(keyOf(covered));
    if (lines.ran > 0 || (rendered?.hasRun && !notRun))
      return notRun || rendered?.isDoubted ? 'in_part' : 'checked';
    return lines.read > 0 || reason === undefined ? 'read' : 'skipped';
  }
}
