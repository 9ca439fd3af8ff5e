import type { Place } from '../../../base/fault.js';
import { say } from '../../../base/message.js';
import { isOneSlip } from '../../../base/near.js';
import type { Tree } from '../../files/site.js';
import type { Finding } from '../check/findings.js';
import type { Declared, Wanted } from './links.js';

/** A template that a state names. */
export interface TemplateUse {
  /** Absent for an `extend`, whose context may go to any template. */
  readonly file?: string;
  /** The variables that the state gives it. Absent if it may give any. */
  readonly given?: readonly string[];
}

/** What the forced runs of one file have found. */
export class Harvest {
  readonly findings: Finding[] = [];
  /** Each holds only if no SLS of the tree extends the state with that ID. */
  readonly unlessExtended: { readonly id: string; readonly finding: Finding }[] = [];
  /** The IDs to which an `extend` or a `use_in` gives arguments. */
  readonly extended = new Set<string>();
  readonly templates: TemplateUse[] = [];
  /** The paths of the SLS files that any path includes. */
  readonly includes = new Set<string>();
  /** The other files that the runs loaded, and whether each has macros. */
  readonly loaded = new Map<string, boolean>();
  /** Whether the file may declare states that no run saw. */
  isOpen = false;
  private readonly names = new Map<string, Declared>();
  private readonly targets = new Map<string, Wanted>();

  constructor(readonly tree: Tree) {}

  get declared(): Declared[] {
    return [...this.names.values()];
  }

  get wanted(): Wanted[] {
    return [...this.targets.values()];
  }

  declare(all: readonly Declared[]): void {
    for (const declared of all) this.names.set(declared.join('\0'), declared);
  }

  want(wanted: Wanted): void {
    const { source: _source, ...place }: Place = wanted.place;
    const key = `${place.file}:${place.line}:${place.column}`;
    if (this.targets.get(key)?.isUnsure ?? true) this.targets.set(key, { ...wanted, place });
  }

  lacks(path: string, name: string, finding: Finding): void {
    this.findings.push(...lacking(this.tree, path, name, finding));
  }
}

/**
 * What to report if `tree` lacks `path`. A master often serves more than one checkout. So where the tree has nothing
 * of that top folder, there is a finding only if the name looks like a slip.
 */
export function lacking(tree: Tree, path: string, name: string, finding: Finding): Finding[] {
  const folder = `${path.split('/')[0]}/`;
  const isSlip = finding.detail.suggestions.some((near) => isOneSlip(name, near));
  const hasFolder = tree.paths().some((other) => other.startsWith(folder));
  if (isSlip && hasFolder) return [finding];
  return isSlip || hasFolder ? [unlessServed(finding)] : [];
}

export function unlessServed(finding: Finding): Finding {
  const detail = say`${finding.detail} (unless the master serves it from elsewhere)`;
  return { ...finding, severity: 'warning', detail };
}
