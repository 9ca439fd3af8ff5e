/** `check --since`: which findings an earlier revision did not have. Line numbers play no part. */

import { Lines } from '../../base/lines.js';
import { note } from '../../cli/terminal.js';
import { NOTHING_CHECKED } from '../../salt/analysis/check/coverage.js';
import { expandSls } from '../../salt/files/globs.js';
import { findSls } from '../../salt/files/sls.js';
import type { Dict } from '../../semantics/values/dict.js';
import { listed, someOf } from '../../service/wording.js';
import { sourceOf } from '../sources.js';
import type { Workspace } from '../workspace.js';
import type { Checker } from './checker.js';
import { checkFleet, type Plan } from './fleet.js';

const MOST_NAMED_FILES = 20;

interface Found {
  readonly workspace: Workspace;
  /** Each with its `minions`. */
  readonly findings: readonly Dict[];
}

/** One minion's share of a finding. */
interface Share {
  readonly finding: Dict;
  readonly minion: string;
  /** The minion, and what is wrong. */
  readonly what: string;
  readonly file: string;
  /** The text of its line. */
  readonly text: string;
}

/** Those of `checker`'s findings that the same `plan` does not give in `then`. */
export async function findingsSince(then: Workspace, plan: Plan, checker: Checker): Promise<Dict[]> {
  const { workspace, coverage } = checker;
  const findings = checker.findings();
  noteUncheckedEdits(workspace, then, listed(coverage.toDict(), 'skipped'));
  // An old error that hides every SLS would hide each new one too.
  if (!plan.minions.some(({ minion }) => coverage.hasSls(minion))) return findings;
  const affected = new Set(findings.flatMap((finding) => finding.get('minions') as string[]));
  const { tree } = then;
  const given = plan.given.filter(
    (pattern) => tree && expandSls(tree, pattern).some((sls) => findSls(tree, sls)),
  );
  if (given.length === 0 && plan.given.length > 0) return findings;
  const minions = plan.minions.filter(({ minion }) => affected.has(minion));
  const old = (await checkFleet(then, { ...plan, minions, given })).checker
    .findings()
    .filter((finding) => coverage.states > 0 || finding.get('code') !== NOTHING_CHECKED);
  return newFindings({ workspace, findings }, { workspace: then, findings: old });
}

/** Among many skipped files, those that the change touches are the ones to know of. */
function noteUncheckedEdits(now: Workspace, then: Workspace, skipped: readonly Dict[]): void {
  const edited = skipped.filter((entry) => fileOf(now, entry) !== fileOf(then, entry));
  const names = edited.map((entry) => entry.get('file') as string);
  if (names.length > 0) note(`changed, but skipped: ${someOf(names, MOST_NAMED_FILES)}`);
}

/** The findings of `now`, each with only the minions that did not have it `then`. One old finding excuses one new. */
function newFindings(now: Found, then: Found): Dict[] {
  let [fresh, old] = [sharesOf(now), sharesOf(then)];
  const pairOff = (keyOf: (share: Share) => string, mayPair = (_old: Share) => true): void => {
    const waiting = new Map<string, Share[]>();
    for (const share of old.filter(mayPair))
      if (!waiting.get(keyOf(share))?.push(share)) waiting.set(keyOf(share), [share]);
    const paired = new Set<Share>();
    fresh = fresh.filter((share) => {
      const match = waiting.get(keyOf(share))?.pop();
      return !(match && paired.add(match));
    });
    old = old.filter((share) => !paired.has(share));
  };
  const isGone = ({ finding }: Share): boolean => fileOf(now.workspace, finding) === undefined;
  // The same line, wherever it moved; then a line that was edited; then the same line in a file that was renamed.
  pairOff(({ what, file, text }) => `${what}\0${file}\0${text}`);
  pairOff(({ what, file }) => `${what}\0${file}`);
  pairOff(({ what, text }) => `${what}\0${text}`, isGone);

  const minions = new Map<Dict, string[]>();
  for (const { finding, minion } of fresh)
    if (!minions.get(finding)?.push(minion)) minions.set(finding, [minion]);
  return [...minions].map(([finding, own]) => finding.copy().set('minions', own));
}

function sharesOf({ workspace, findings }: Found): Share[] {
  return findings.flatMap((finding) => {
    const detail = finding.get('gist') ?? finding.get('detail');
    const what = `${finding.get('severity')} ${finding.get('code')} ${detail}`;
    const file = `${finding.get('root')} ${finding.get('file')}`;
    const text = new Lines(fileOf(workspace, finding) ?? '')
      .line((finding.get('line') ?? 1) as number)
      .trim();
    const minions = finding.get('minions') as string[];
    return minions.map((minion) => ({ finding, minion, what: `${minion}\0${what}`, file, text }));
  });
}

function fileOf(workspace: Workspace, finding: Dict): string | undefined {
  const file = finding.get('file');
  return typeof file === 'string' ? sourceOf(workspace, file, finding.get('root') === 'pillar') : undefined;
}
