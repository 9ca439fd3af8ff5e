/** How much of a run the check saw, so that "no findings" is never taken for more than it says. */

import type { Fault } from '../../../base/fault.js';
import { type Message, say, term } from '../../../base/message.js';
import { fnmatch } from '../../../semantics/library/fnmatch.js';
import type { Dict } from '../../../semantics/values/dict.js';
import type { Gap } from '../../context/journal.js';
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

/** With a `gap`, `file` is a path that the roots lack, and is not masked yet. */
interface Met extends Seen {
  readonly gap?: Gap;
}

/** What the compiler went through. */
export interface Walk {
  /** Whether the request or a target of the top file speaks for the minion, if only with an empty list. */
  readonly isMatched: boolean;
  readonly visits: readonly Visit[];
  readonly states: number;
  /** The files of each state that has any. */
  readonly files: ReadonlyMap<Dict, readonly Deployed[]>;
  readonly faults: readonly Fault[];
}

/** The reply's `coverage`. Minions share it, so nothing may change it. */
export interface Covered {
  readonly states: number;
  readonly checked: readonly Seen[];
  readonly in_part: readonly Seen[];
  readonly skipped: readonly Seen[];
  readonly unanswered: readonly string[];
}

/** Bytes, roughly. */
const SEEN_SIZE = 100;

export class Coverage {
  private readonly met: Met[];
  private readonly doubted: Set<string>;

  /** `shownPath` masks the path of a file that lives elsewhere. */
  constructor(
    private readonly context: RenderContext,
    private readonly walk: Walk,
    private readonly shownPath: (gap: Gap) => string,
  ) {
    this.met = filesMet(context, walk);
    this.doubted = doubtedFiles(context);
  }

  /** The first skipped file whose real path fits `glob`. */
  firstSkipped(glob = '*'): Seen | undefined {
    const found = this.met.find(({ file, reason }) => reason && fnmatch(file, glob));
    return found && this.shown(found);
  }

  private shown(met: Met): Seen {
    return met.gap ? { file: this.shownPath(met.gap), root: met.root, reason: met.reason } : met;
  }

  private get seen(): Seen[] {
    return this.met.map((met) => this.shown(met));
  }

  /** `unanswered` names the functions that had no answer. */
  covered(unanswered: readonly string[]): Covered {
    const { context, walk, seen, doubted } = this;
    const parts: unknown[] = [walk.states, doubted.size, ...doubted, unanswered.length, ...unanswered];
    for (const { file, root, reason } of seen) parts.push(file, root, reason);
    const make = (): Covered => this.sorted(seen, unanswered);
    return context.store?.derived('coverage', parts, make, () => seen.length * SEEN_SIZE) ?? make();
  }

  private sorted(seen: readonly Seen[], unanswered: readonly string[]): Covered {
    const [checked, inPart, skipped]: Seen[][] = [[], [], []];
    const listed = new Set<string>();
    // A template that several states use counts as skipped if one of them could not render it.
    for (const { file, root, reason } of seen.toSorted((a, b) => Number(!a.reason) - Number(!b.reason))) {
      const key = `${root} ${file}`;
      if (listed.has(key)) continue;
      listed.add(key);
      if (reason) skipped.push({ file, root, reason });
      else (this.doubted.has(key) ? inPart : checked).push({ file, root });
    }
    return { states: this.walk.states, checked, in_part: inPart, skipped, unanswered };
  }

  /** The error for a run with no state. There is none if its SLS files were seen whole, and simply declare none. */
  nothingChecked(): Finding[] {
    const { context, walk } = this;
    if (walk.states > 0) return [];
    const { skipped, in_part: inPart } = this.sorted(this.seen, []);
    const hidden = [...skipped, ...inPart].find(({ root }) => root === 'states');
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

function filesMet({ journal }: RenderContext, { visits, files, faults }: Walk): Met[] {
  const faultIn = (path: string, inPillar: boolean): Fault | undefined =>
    faults.find(({ place, chain }) => (chain[0] ?? place)?.file === path && !!place?.inPillar === inPillar);
  const seen: Met[] = [];
  for (const { file, rendered } of visits) {
    if (!file) continue;
    const reason = rendered ? undefined : reasonFor(faultIn(file.path, false));
    seen.push({ file: file.path, root: 'states', reason });
  }
  for (const deployed of files.values()) {
    for (const { template, draft, fault } of deployed) {
      if (template === undefined) continue;
      const reason = fault ? reasonFor(fault) : 'it is binary, or its context is known only to the minion';
      seen.push({ file: template, root: 'states', reason: draft === undefined ? reason : undefined });
    }
  }
  for (const [file, isSeen] of journal.pillarFiles) {
    // A pillar file that only Salt can render is no fault, since it is a call with no answer.
    const why = (): string => (faultIn(file, true) ? 'it does not render' : 'only Salt can render it');
    seen.push({ file, root: 'pillar', reason: isSeen ? undefined : why() });
  }
  for (const gap of journal.gaps) {
    const { path: file, root, reason } = gap;
    // An encrypted file is in the roots, so its path is no secret.
    seen.push({ file, root, reason: WHY_ELSEWHERE[reason], gap: reason === 'encrypted' ? undefined : gap });
  }
  return seen;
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
