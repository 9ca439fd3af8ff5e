/** How much of a run the check saw, so that "no findings" is never taken for more than it says. */

import type { Fault } from '../../../base/fault.js';
import { type Message, say, term } from '../../../base/message.js';
import { Dict } from '../../../semantics/values/dict.js';
import type { RenderContext } from '../../context/render-context.js';
import { startOf } from '../../files/faults.js';
import { WHY_ELSEWHERE } from '../../files/site.js';
import type { Visit } from '../../states/visits.js';
import { findTopFile } from '../../top/file.js';
import type { Finding } from './findings.js';
import type { Deployed } from './rules/run.js';

export const NOTHING_CHECKED = 'nothing_checked';

interface Seen {
  readonly file: string;
  readonly root: 'states' | 'pillar';
  /** Why it was skipped. */
  readonly reason?: string;
}

/** What the compiler went through. */
export interface Walk {
  /** Whether the request or a target of the top file speaks for the minion, if only with an empty list. */
  readonly isMatched: boolean;
  readonly visits: readonly Visit[];
  /** Each state's files. */
  readonly files: ReadonlyMap<Dict, readonly Deployed[]>;
  readonly faults: readonly Fault[];
}

export class Coverage {
  private readonly checked: Seen[] = [];
  private readonly inPart: Seen[] = [];
  readonly skipped: Seen[] = [];

  constructor(
    private readonly context: RenderContext,
    private readonly walk: Walk,
  ) {
    const doubted = doubtedFiles(context);
    const listed = new Set<string>();
    // A template that several states use counts as skipped if one of them could not render it.
    for (const seen of filesSeen(context, walk).sort((a, b) => Number(!a.reason) - Number(!b.reason))) {
      const key = `${seen.root} ${seen.file}`;
      if (listed.has(key)) continue;
      listed.add(key);
      (seen.reason ? this.skipped : doubted.has(key) ? this.inPart : this.checked).push(seen);
    }
  }

  /** The reply's `coverage`. */
  toDict(unanswered: string[]): Dict {
    const list = (files: Seen[]): Dict[] => files.map((seen) => Dict.of({ ...seen }));
    return Dict.of({
      states: this.walk.files.size,
      checked: list(this.checked),
      in_part: list(this.inPart),
      skipped: list(this.skipped),
      unanswered,
    });
  }

  /** The error for a run with no state. There is none if its SLS files were seen whole, and simply declare none. */
  nothingChecked(): Finding[] {
    const { context, walk } = this;
    if (walk.files.size > 0) return [];
    const hidden = [...this.skipped, ...this.inPart].find(({ root }) => root === 'states');
    const error = (why: Message, place: Finding['place']): Finding[] => [
      { code: NOTHING_CHECKED, severity: 'error', detail: say`no state could be checked: ${why}`, place },
    ];
    if (hidden) {
      const why = hidden.reason ?? 'it depends on a call with no answer';
      return error(say`${hidden.file} was not seen, since ${term(why)}`, { file: hidden.file, line: 1 });
    }
    if (walk.visits.some(({ unknown }) => unknown)) return error(say`an SLS name is computed`, undefined);
    if (walk.visits.some(({ file }) => !file)) return error(say`an SLS was not found`, undefined);
    if (walk.isMatched) return [];
    const top = findTopFile(context, context.tree(context.saltenv));
    return error(
      top ? say`no target of the top file matches the minion` : say`there is no top file`,
      top && startOf(top),
    );
  }
}

function reasonFor(fault: Fault | undefined): string {
  return fault?.code === 'unsupported' ? 'only Salt can render it' : 'it does not render';
}

function filesSeen({ journal }: RenderContext, { visits, files, faults }: Walk): Seen[] {
  const faultIn = (path: string, inPillar: boolean): Fault | undefined =>
    faults.find(({ place, chain }) => (chain[0] ?? place)?.file === path && !!place?.inPillar === inPillar);
  const pillar = [...journal.pillarFiles].map(([file, seen]): Seen => {
    // A pillar file that only Salt can render is no fault, since it is a call with no answer.
    const reason = faultIn(file, true) ? 'it does not render' : 'only Salt can render it';
    return { file, root: 'pillar', reason: seen ? undefined : reason };
  });
  const sls = visits.flatMap(({ file, rendered }): Seen[] =>
    file
      ? [
          {
            file: file.path,
            root: 'states',
            reason: rendered ? undefined : reasonFor(faultIn(file.path, false)),
          },
        ]
      : [],
  );
  const templates: Seen[] = [];
  for (const deployed of files.values()) {
    for (const { template, text, fault } of deployed) {
      if (template === undefined) continue;
      const reason = fault ? reasonFor(fault) : 'it is binary, or its context is known only to the minion';
      templates.push({ file: template, root: 'states', reason: text === undefined ? reason : undefined });
    }
  }
  const gaps = journal.gaps.map(
    ({ path, root, reason }): Seen => ({ file: path, root, reason: WHY_ELSEWHERE[reason] }),
  );
  return [...sls, ...templates, ...pillar, ...gaps];
}

/** `root path` of each file that met an unknown value, itself or in an import. */
function doubtedFiles({ journal, trace }: RenderContext): Set<string> {
  const doubted = new Set<string>();
  for (const { code, place } of journal.warnings) {
    if (place && (code === 'unanswered' || code === 'unknown_branch'))
      doubted.add(`${place.inPillar ? 'pillar' : 'states'} ${place.file}`);
  }
  for (const { file, by } of trace?.imported ?? []) {
    if (doubted.has(`states ${file}`)) doubted.add(`states ${by}`);
  }
  return doubted;
}
