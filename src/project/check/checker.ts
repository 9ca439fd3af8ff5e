import { excerptOf } from '../../base/excerpt.js';
import { Fault } from '../../base/fault.js';
import { say } from '../../base/message.js';
import { NOTHING_CHECKED } from '../../salt/analysis/check/coverage.js';
import { compareText } from '../../semantics/text/strings.js';
import { locate } from '../paths.js';
import type { Project } from '../project.js';
import { Sources } from '../sources.js';
import type { View } from '../view.js';
import { FleetCoverage } from './coverage.js';
import { spotOf, withoutRepeats } from './repeats.js';
import type { Finding, FleetFinding, Warning } from './report.js';
import type { Checked } from './result.js';
import { type Found, withoutTwins } from './twins.js';

/** Gathers the results of a check's runs, and keeps each finding once, with the minions that have it. */
export class Checker {
  readonly warnings = new Map<string, Warning>();
  readonly coverage = new FleetCoverage();
  readonly sources: Sources;
  private readonly found = new Map<string, Found>();
  private readonly foundWithoutMinion = new Map<string, Finding[]>();
  /** Minions with equal results mostly bring the very same lists. */
  private readonly joinedWarnings = new WeakSet<readonly Warning[]>();
  private readonly joinedFindings = new WeakMap<readonly Finding[], readonly Found[]>();
  /** Characters of the distinct findings and warnings. */
  private size = 0;

  /** `madeUp` says that the minions only stand for the top file's targets. */
  constructor(
    private readonly project: Project,
    view: View,
    private readonly madeUp: boolean,
  ) {
    this.sources = new Sources(view);
  }

  /** Fails with `limit` once the distinct results pass the largest size. */
  add(minion: string, checked: Checked): void {
    const { findings, warnings } = checked;
    this.coverage.add(minion, checked);
    if (!this.joinedWarnings.has(warnings))
      for (const warning of warnings) this.keep(this.warnings, JSON.stringify(warning), warning);
    this.joinedWarnings.add(warnings);
    const found = this.joinedFindings.get(findings) ?? findings.map((finding) => this.entryFor(finding));
    this.joinedFindings.set(findings, found);
    for (const { minions } of found) minions.add(minion);
  }

  private entryFor(given: Finding): Found {
    const finding = this.inOwnSaltenv(given);
    return this.keep(this.found, JSON.stringify(finding), { finding, minions: new Set() });
  }

  /** Adds what was found by reading or forcing a file. Of those for one code and line, the first run's count. */
  addWithoutMinion(findings: readonly Finding[]): void {
    const fresh = findings
      .map((one) => this.inOwnSaltenv(one))
      .filter((finding) => !this.foundWithoutMinion.has(spotOf(finding)));
    for (const finding of fresh) {
      const alike = this.keep(this.foundWithoutMinion, spotOf(finding), []);
      if (!alike.some(({ column }) => column === finding.column)) alike.push(finding);
    }
  }

  /** Sorted by file and line. */
  findings(): FleetFinding[] {
    const fileOf = ({ path, file }: FleetFinding): string => path ?? file ?? '';
    const ofMinions = withoutTwins(this.found.values()).flatMap(({ finding, minions }) => {
      const left = [...minions].filter((minion) => this.holds(finding, minion));
      return left.length > 0 ? [{ ...this.placed(finding), minions: left }] : [];
    });
    const others = withoutRepeats(ofMinions, [...this.foundWithoutMinion.values()].flat());
    return [...ofMinions, ...others.map((finding) => ({ ...this.placed(finding), minions: [] }))].sort(
      (a, b) => compareText(fileOf(a), fileOf(b)) || (a.line ?? 0) - (b.line ?? 0),
    );
  }

  /** Saltenvs often share a folder, whose mistakes are listed once. */
  private inOwnSaltenv(finding: Finding): Finding {
    const { saltenv, ...rest } = finding;
    if (saltenv === undefined || rest.file === undefined) return finding;
    const { file, root } = rest;
    const hashIn = (name?: string): string | undefined =>
      this.sources.fileAt(file, root === 'pillar', name)?.hash;
    return hashIn() === hashIn(saltenv) ? rest : finding;
  }

  /** The entry that `kept` has under `key`, which is `fresh` the first time. */
  private keep<T>(kept: Map<string, T>, key: string, fresh: T): T {
    const known = kept.get(key);
    if (known) return known;
    kept.set(key, fresh);
    this.size += key.length;
    const largest = this.project.config.settings['limits.fleet_body'];
    if (this.size <= largest) return fresh;
    const limit = say`the limit "fleet_body" is ${largest}`;
    throw new Fault('limit', say`there are too many findings: check fewer minions at a time (${limit})`);
  }

  /** One run with no state is no error if the minion has others, or if it is made up and has no SLS that is here. */
  private holds({ code, file }: Finding, minion: string): boolean {
    if (code !== NOTHING_CHECKED) return true;
    const { coverage } = this;
    if (coverage.statesOf(minion) > 0) return false;
    if (!this.madeUp || coverage.states === 0) return true;
    return coverage.hasSls(minion) && (file === undefined || this.sources.fileAt(file, false) !== undefined);
  }

  /** With the file's `path`, and for a state file an `excerpt`. */
  private placed(finding: Finding): Omit<FleetFinding, 'minions'> {
    const {
      file,
      saltenv = this.sources.view.saltenv,
      line = 1,
      column,
      end_line: endLine,
      end_column: endColumn,
    } = finding;
    if (file === undefined) return finding;
    const inPillar = finding.root === 'pillar';
    const excerpt = inPillar
      ? undefined
      : excerptOf({
          file,
          line,
          column,
          endLine,
          endColumn,
          source: this.sources.textOf(file, false, saltenv),
        });
    return {
      ...finding,
      path: locate(this.project, { ...this.sources.view, saltenv }, file, inPillar),
      excerpt,
    };
  }
}
