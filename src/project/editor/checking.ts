/** Keeps the findings of a Desk up to date: the edited file's after each key, and all of them in a pause. */
import { Fault } from '../../base/fault.js';
import { groupBy } from '../../base/groups.js';
import { checkProject } from '../check/check.js';
import type { CheckReport, FleetFinding } from '../check/report.js';
import { notesOn } from '../open.js';
import { Sources } from '../sources.js';
import type { View } from '../view.js';
import type { Desk } from './desk.js';
import { type Edit, type Problem, Problems } from './problems.js';
import { checkQuickly } from './quick-check.js';
import { subjectOf } from './watch/observe.js';

export interface CheckingListener {
  /** The problems of the file at `path` may have changed. They are of its text as it is now. */
  found(path: string): void;
  /** A whole check has ended, and nothing has changed since it began. */
  settled(summary: CheckReport['summary']): void;
  /** What was assumed. It is told once. */
  noted(note: string): void;
  /** Why nothing can be checked. A Fault is the user's to mend, and anything else is a bug of ours. */
  failed(error: unknown): void;
}

/** Milliseconds without a key before the whole check starts. */
const PAUSE = 250;
/** These stop a render, so that a check does not see what the file loads. */
const STOPPERS = ['syntax', 'yaml', 'limit'];

export class Checking {
  private readonly files = new Map<string, Problems>();
  /** The open files that wait for a quick check. */
  private readonly waiting = new Set<string>();
  private readonly notes = new Set<string>();
  /** Counts the changes of any text or file. */
  private version = 0;
  /** The version that the latest whole check saw. */
  private checked = -1;
  /** The same, also if it failed. */
  private tried = -1;
  private readonly sleepers: (() => void)[] = [];
  private isCheckingQuickly = false;
  private whole: { abort: AbortController; ended: Promise<void> } | undefined;
  private timer: NodeJS.Timeout | undefined;
  private isClosed = false;

  constructor(
    private readonly desk: Desk,
    private readonly listener: CheckingListener,
  ) {
    for (const path of desk.sitting.texts.keys()) this.checkQuickly(path);
    for (const note of notesOn(desk.project.config)) this.note(note);
    // The first one always runs to its end, since it tells which minions get which file.
    this.whole = { abort: new AbortController(), ended: this.checkWhole(undefined) };
  }

  problemsOf(path: string): readonly Problem[] {
    return this.files.get(path)?.list ?? [];
  }

  /** A file was opened, or with `edit` changed. */
  typed(path: string, edit?: Edit): void {
    if (!this.desk.places.fileAt(path)) return;
    if (edit) this.files.get(path)?.edited(edit);
    if (edit || this.desk.unsavedText(path) !== undefined) this.changed();
    this.checkQuickly(path);
  }

  /** Something other than an open file's text has changed. */
  changed(): void {
    this.version++;
    this.desk.changed();
    this.whole?.abort.abort();
    clearTimeout(this.timer);
    const { version } = this;
    this.timer = setTimeout(async () => {
      await this.whole?.ended;
      if (version !== this.version || this.isClosed) return;
      const abort = new AbortController();
      this.whole = { abort, ended: this.checkWhole(abort.signal) };
    }, PAUSE);
  }

  /** Resolves once a whole check has seen every change so far, or has failed. */
  async whenChecked(): Promise<void> {
    while (this.tried !== this.version && !this.isClosed)
      await new Promise<void>((wake) => this.sleepers.push(wake));
  }

  close(): void {
    this.isClosed = true;
    for (const wake of this.sleepers.splice(0)) wake();
    this.whole?.abort.abort();
    clearTimeout(this.timer);
  }

  private at(path: string): Problems {
    const problems = this.files.get(path) ?? new Problems();
    this.files.set(path, problems);
    return problems;
  }

  /** One runs at a time, so that the keys which come meanwhile cost one more between them. */
  private async checkQuickly(path: string): Promise<void> {
    this.waiting.add(path);
    if (this.isCheckingQuickly) return;
    this.isCheckingQuickly = true;
    for (const next of this.waiting) {
      this.waiting.delete(next);
      await this.checkFile(next).catch((error) => error instanceof Fault || this.listener.failed(error));
    }
    this.isCheckingQuickly = false;
  }

  private async checkFile(path: string): Promise<void> {
    const { desk } = this;
    const { texts, mask } = desk.sitting;
    const [file, text] = [desk.places.fileAt(path), texts.get(path)];
    if (!file || text === undefined || this.isClosed) return;
    const view = await desk.view(file);
    // It would be the saved text that is checked.
    if (!desk.overlays(file, view.saltenv) && desk.unsavedText(path) !== undefined) return;
    const isStale = (): boolean => texts.get(path) !== text || this.isClosed;
    if (isStale()) return;
    const [reader] = desk.readersOf(file);
    const findings = await checkQuickly(desk.project, subjectOf({ ...file, view, mask }), reader);
    if (isStale()) return;
    this.at(path).checkedQuickly(findings, text, this.checked === this.version && this.isSeenWhole(path));
    this.listener.found(path);
  }

  private async checkWhole(signal: AbortSignal | undefined): Promise<void> {
    const { desk, version } = this;
    const isStale = (): boolean => version !== this.version || this.isClosed;
    const listener = desk.audience.listener();
    try {
      const view = await desk.view();
      const project = { ...desk.background, signal };
      const report = await checkProject(project, { scope: view, mask: desk.sitting.mask, listener });
      listener.end(report.data.some(({ code }) => STOPPERS.includes(code)) ? 'broken' : 'sound');
      if (!isStale()) this.take(report, view);
    } catch (error) {
      listener.end('unfinished');
      if (!isStale()) this.listener.failed(error);
    }
    this.tried = version;
    for (const wake of this.sleepers.splice(0)) wake();
  }

  private take({ data, notes, summary }: CheckReport, view: View): void {
    const { desk } = this;
    const sources = new Sources(view);
    const byPath = groupBy(data, (finding) => this.pathOf(finding));
    for (const note of [...notes, ...(byPath.get(undefined) ?? []).map(inWords)]) this.note(note);
    for (const path of new Set([...byPath.keys(), ...this.files.keys()])) {
      if (path === undefined || !this.isSeenWhole(path)) continue;
      const findings = byPath.get(path) ?? [];
      const place = desk.places.fileAt(path);
      const text = place && sources.textOf(place.file, place.root === 'pillar', place.saltenv);
      this.at(path).checkedWhole(findings, text ?? '');
      if (findings.length === 0 && !desk.sitting.texts.has(path)) this.files.delete(path);
      this.listener.found(path);
    }
    this.checked = this.version;
    this.listener.settled(summary);
  }

  /** A finding about a whole run goes to the top file. */
  private pathOf({ root = 'states', file = 'top.sls', saltenv }: FleetFinding): string | undefined {
    return this.desk.pathOf({ root, file, saltenv });
  }

  /** A whole check has the unsaved texts of one saltenv only. */
  private isSeenWhole(path: string): boolean {
    const file = this.desk.places.fileAt(path);
    return !file || this.desk.overlays(file) || this.desk.unsavedText(path) === undefined;
  }

  private note(note: string): void {
    if (!this.notes.has(note)) this.listener.noted(note);
    this.notes.add(note);
  }
}

function inWords({ file, line, severity, detail, code }: FleetFinding): string {
  return `${file === undefined ? '' : `${file}:${line}: `}${severity}: ${detail} [${code}]`;
}
