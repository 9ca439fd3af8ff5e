import { relative } from 'node:path';
import { excerptOf } from '../../base/excerpt.js';
import { NOTHING_CHECKED } from '../../salt/analysis/check/coverage.js';
import { encodeReply } from '../../semantics/json/index.js';
import { compareText } from '../../semantics/text/strings.js';
import { Dict } from '../../semantics/values/dict.js';
import { listed } from '../../service/wording.js';
import { sourceOf } from '../sources.js';
import type { Workspace } from '../workspace.js';
import { FleetCoverage } from './coverage.js';

/** Gathers the replies of a check's runs, and keeps each finding once, with the minions that have it. */
export class Checker {
  readonly warnings = new Map<string, Dict>();
  readonly coverage = new FleetCoverage();
  private readonly found = new Map<string, { finding: Dict; minions: Set<string> }>();

  /** `madeUp` says that the minions only stand for the top file's targets. */
  constructor(
    readonly workspace: Workspace,
    private readonly madeUp: boolean,
  ) {}

  add(minion: string, reply: Dict): void {
    for (const warning of listed(reply, 'warnings')) this.warnings.set(encodeReply(warning), warning);
    this.coverage.add(minion, reply.get('coverage') as Dict | undefined);
    for (const finding of listed(reply, 'data')) {
      const key = encodeReply(finding);
      const known = this.found.get(key) ?? { finding, minions: new Set() };
      this.found.set(key, known);
      known.minions.add(minion);
    }
  }

  /** Sorted by file and line. */
  findings(): Dict[] {
    const file = (finding: Dict): string => (finding.get('path') ?? finding.get('file') ?? '') as string;
    const line = (finding: Dict): number => (finding.get('line') ?? 0) as number;
    return [...this.found.values()]
      .flatMap(({ finding, minions }) => {
        const left = [...minions].filter((minion) => this.holds(finding, minion));
        return left.length > 0 ? [this.placed(finding).set('minions', left)] : [];
      })
      .sort((a, b) => compareText(file(a), file(b)) || line(a) - line(b));
  }

  /** One run with no state is no error if the minion has others, or if it is made up and no target takes it in. */
  private holds(finding: Dict, minion: string): boolean {
    if (finding.get('code') !== NOTHING_CHECKED) return true;
    const { coverage } = this;
    if (coverage.statesOf(minion) > 0) return false;
    return !this.madeUp || coverage.states === 0 || coverage.hasSls(minion);
  }

  /** A copy with the file's `path` from the current folder, and for a state file an `excerpt`. */
  private placed(finding: Dict): Dict {
    const [file, line] = [finding.get('file'), finding.get('line') as number];
    if (typeof file !== 'string') return finding.copy();
    const inPillar = finding.get('root') === 'pillar';
    const located = this.workspace.locate(file, inPillar);
    const excerpt = inPillar
      ? undefined
      : excerptOf({ file, line, source: sourceOf(this.workspace, file, false) });
    return finding.copy().update(Dict.of({ path: located && relative('.', located), excerpt }));
  }
}
