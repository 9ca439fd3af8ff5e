/** What is at hand to tell whether a finding rests on a guess. Each part is worked out only when it is asked for. */
import { type ReadFile, readUnlinked } from '../../../salt/analysis/reading/index.js';
import { MASKED } from '../../../salt/data/masking/marks.js';
import { Dict } from '../../../semantics/values/dict.js';
import { hasTopFile } from '../../discover/entry-points.js';
import { matchedBy, readTops, type TopEntry } from '../../discover/top-entries.js';
import type { Workspace } from '../../workspace.js';
import type { Minion } from '../plan.js';
import type { Finding, Warning } from '../report.js';

/** Says what was guessed and how to settle it. Nothing if the finding does not rest on this guess. */
export type Guess = (finding: Finding, trial: Trial) => string | undefined;

/** The run that gave the findings. */
export interface Run {
  readonly warnings: readonly Warning[];
  again(request: Dict): readonly Finding[];
}

/** The top files' entries, and those that the minion meets. */
interface Targets {
  readonly entries: readonly TopEntry[];
  readonly met: readonly TopEntry[];
}

export class Trial {
  private plain?: readonly Finding[];
  private rendered?: Dict;
  private hasTop?: boolean;
  private matched?: Targets;

  constructor(
    readonly workspace: Workspace,
    readonly request: Dict,
    private readonly run: Run,
  ) {}

  /** Whether the file read a grain that a platform cannot know, such as `manufacturer`. */
  readsStandIn({ file }: Finding): boolean {
    return this.run.warnings.some((warning) => warning.code === 'stand_in' && warning.file === file);
  }

  /** For judging only. Nothing of it may be shown. */
  unmasked(finding: Finding): Finding {
    if (!JSON.stringify(finding).includes(MASKED)) return finding;
    this.plain ??= this.run.again(this.request.copy().set('mask', 'none'));
    const isSame = ({ code, file, line, column }: Finding): boolean =>
      code === finding.code && file === finding.file && line === finding.line && column === finding.column;
    return this.plain.find(isSame) ?? finding;
  }

  /** Those that we gave the minion beside its platform's. */
  get ownGrains(): Dict {
    const grains = this.request.get('grains');
    return grains instanceof Dict ? grains : new Dict();
  }

  get pillar(): Dict {
    if (!this.rendered) {
      const outcome = this.workspace.inspect('states', this.unasked, ({ pillar }) => pillar);
      this.rendered = outcome.fault ? new Dict() : outcome.value;
    }
    return this.rendered;
  }

  get hasTopFile(): boolean {
    this.hasTop ??= hasTopFile(this.workspace, this.unasked);
    return this.hasTop;
  }

  get targets(): Targets {
    if (!this.matched) {
      const { workspace, unasked } = this;
      const { entries } = readTops(workspace, unasked);
      this.matched = { entries, met: matchedBy(workspace, unasked, entries, false) };
    }
    return this.matched;
  }

  /** The finding's file by itself, with no link to another. */
  fileOf({ file, root }: Finding): ReadFile | undefined {
    if (file === undefined || root === undefined) return undefined;
    const outcome = this.workspace.inspect('states', this.unasked, (session) =>
      readUnlinked(session, root, file),
    );
    return outcome.fault ? undefined : outcome.value;
  }

  /** The request without the fields that only a check takes. */
  get unasked(): Dict {
    const request = this.request.copy().set('on_unanswered', 'unknown');
    for (const field of ['ignore', 'mask']) request.delete(field);
    return request;
  }
}

export function isMadeUp({ reason }: Minion): boolean {
  return reason?.sign === 'top_file' || reason?.sign === 'default';
}

export function asWarning<T extends Finding>(finding: T, reason: string): T {
  const { detail, gist } = finding;
  return {
    ...finding,
    severity: 'warning',
    detail: `${detail} (${reason})`,
    gist: gist && `${gist} (${reason})`,
  };
}
