import { LRUCache } from 'lru-cache';
import type { Fault } from '../../../base/fault.js';
import { spend } from '../../../base/limits.js';
import { say } from '../../../base/message.js';
import { UndefinedFault } from '../../../jinja/undefined.js';
import { fnmatch } from '../../../semantics/library/fnmatch.js';
import { isComputed } from '../../../semantics/values/types.js';
import { fileOf, type Journal, type Warning } from '../../context/journal.js';
import { textOrNothing } from '../../files/faults.js';
import type { Visit } from '../../states/visits.js';
import { type Declared, declaredIn } from './declarations.js';
import type { Finding } from './findings.js';

/** A file whose states we saw only in part, or not at all. */
interface Unseen {
  readonly sls?: string;
  readonly text: string;
  /** The line from which we are blind. */
  readonly from?: number;
  /** Whether it may be any file at all. */
  readonly isAny?: boolean;
}

/**
 * Where states may hide: in an SLS that failed, or behind a branch on an unknown value. A requisite
 * that names nothing is not reported if the text of such a file looks like declaring its target.
 */
export class BlindSpots {
  private readonly unseen: Unseen[] = [];
  /** Whether states may come from a file that lives elsewhere: an SLS, or the macros of one that branched. */
  private readonly hasGap: boolean;
  private open: boolean | undefined = undefined;

  constructor(
    visits: readonly Visit[],
    faults: readonly Fault[],
    private readonly journal: Journal,
  ) {
    const malformed = new Set(faults.filter(({ place }) => !place?.inPillar).map(({ place }) => place?.file));
    const branches = new Map<string, { line: number; text: string }>();
    for (const { code, place } of journal.warnings) {
      if (code !== 'unknown_branch' || place?.inPillar) continue;
      // A target has no place. Like a branch in the top file, it may bring in any SLS.
      if (!place || place.file === 'top.sls') this.unseen.push({ text: '', isAny: true });
      if (!place) continue;
      const line = Math.min(place.line, branches.get(place.file)?.line ?? place.line);
      branches.set(place.file, { line, text: place.source ?? '' });
    }
    for (const { sls, file, rendered } of visits) {
      const branch = file && branches.get(file.path);
      if (!file) this.unseen.push({ sls, text: '', isAny: true });
      else if (!rendered || branch || malformed.has(file.path))
        this.unseen.push({ sls, text: textOrNothing(file), from: rendered ? branch?.line : 0 });
    }
    this.hasGap =
      visits.some(({ unknown }) => unknown === 'elsewhere') ||
      journal.warnings.some(
        ({ detail, place }) => detail.facts.function === 'state_file' && branches.has(place?.file ?? ''),
      );
    // Macros in imported files write states too.
    for (const { file } of visits) if (file) branches.delete(file.path);
    for (const { text } of branches.values()) this.unseen.push({ text });
  }

  private get isOpen(): boolean {
    this.open ??= this.unseen.some(isOpen);
    return this.open;
  }

  /** `finding` says that `state: target` is missing. Gives it as it is, as a warning, or not at all. */
  weigh(finding: Finding, state: string, target: string): Finding[] {
    if (
      isComputed(target, this.journal.unknown) ||
      this.unseen.some((file) => mayDeclare(file, state, target))
    )
      return [];
    // With a near name among the states that we saw, a slip is the likelier cause.
    if (this.hasGap && finding.detail.suggestions.length === 0) return [];
    if (!this.hasGap && !this.isOpen) return [finding];
    return [
      {
        ...finding,
        severity: 'warning',
        detail: say`${finding.detail} (an SLS that was not seen may have it)`,
      },
    ];
  }
}

/** Whether it may also include files that we never reached. */
function isOpen({ text, from = Number.POSITIVE_INFINITY, isAny }: Unseen): boolean {
  if (isAny || text.startsWith('#!py')) return true;
  const lines = text.split(/\r?\n/);
  const start = lines.findIndex((line) => line.startsWith('include:'));
  const end = lines.findIndex((line, index) => index > start && /^(\w|['"/]|\{\{)/.test(line));
  return start >= 0 && from <= (end < 0 ? lines.length : end);
}

/** By a file's text, since each minion of a fleet asks about the same few. Its size counts in characters. */
const declarations = new LRUCache<string, readonly Declared[]>({
  maxSize: 1024 * 1024,
  sizeCalculation: (_, text) => text.length + 1,
  memoMethod: (text) => declaredIn(text.split(/\r?\n/)),
});

function mayDeclare({ sls, text }: Unseen, state: string, target: string): boolean {
  if (state === 'sls') return sls !== undefined && (fnmatch(sls, target) || fnmatch(target, sls));
  const isMentioned = text.includes(` ${state}.`) || text.includes(`  ${state}:`);
  return declarations.memo(text).some(({ names, modules }) => {
    spend(names.length);
    // Under an ID that is written out, a macro from another file may give any module.
    const mayBeAny = isMentioned || names.includes(target);
    const fits = modules.length > 0 ? modules.some((module) => fnmatch(state, module)) : mayBeAny;
    return (state === 'id' || fits) && names.some((name) => fnmatch(target, name) || fnmatch(name, target));
  });
}

/** A name may be undefined only because we took an unknown condition for false, earlier in that file. */
export function followsUnknownBranch(fault: Fault, warnings: readonly Warning[]): boolean {
  if (fault.code !== 'undefined' && fault.code !== 'runtime') return false;
  // A map can hand an undefined value on, which then fails in another file.
  const steps = [fault.place, ...fault.chain, fault instanceof UndefinedFault ? fault.madeAt : undefined];
  return warnings.some(
    ({ code, place }) =>
      code === 'unknown_branch' &&
      steps.some((step) => step && place && fileOf(place) === fileOf(step) && place.line <= step.line),
  );
}
