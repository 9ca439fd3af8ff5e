/** `check --since`: which findings an earlier revision did not have. Line numbers play no part. */

import { Lines } from '../../base/lines.js';
import { NOTHING_CHECKED } from '../../salt/analysis/check/coverage.js';
import { expandSls } from '../../salt/files/globs.js';
import { findSls } from '../../salt/files/sls.js';
import { someOf } from '../../service/wording.js';
import type { Project } from '../project.js';
import { Sources } from '../sources.js';
import type { View } from '../view.js';
import type { Checker } from './checker.js';
import { checkFleet, type Plan } from './fleet.js';
import { beginPass, passOverFiles } from './lines/pass.js';
import type { Finding, FleetFinding } from './report.js';

const MOST_NAMED_FILES = 20;

type Located = Pick<Finding, 'file' | 'root' | 'saltenv'>;

interface Found {
  readonly sources: Sources;
  readonly findings: readonly FleetFinding[];
}

/** One minion's share of a finding, or all of one that was found with no minion. */
interface Share {
  readonly finding: FleetFinding;
  readonly minion?: string;
  /** The minion, and what is wrong. */
  readonly what: string;
  readonly file: string;
  /** The text of its line. */
  readonly text: string;
}

/** Those of `checker`'s findings that the same `plan` does not give in `view`. */
export async function findingsSince(
  project: Project,
  view: View,
  plan: Plan,
  checker: Checker,
): Promise<FleetFinding[]> {
  const { sources, coverage } = checker;
  const then = new Sources(view);
  const findings = checker.findings();
  noteUncheckedEdits(project, sources, then, coverage.joined().skipped);
  // An old error that hides every SLS would hide each new one too.
  if (!plan.minions.some(({ name }) => coverage.hasSls(name))) return findings;
  const affected = new Set(findings.flatMap((finding) => finding.minions));
  const { tree } = then;
  const given = plan.given.filter(
    (pattern) => tree && expandSls(tree, pattern).some((sls) => findSls(tree, sls)),
  );
  if (given.length === 0 && plan.given.length > 0) return findings;
  const minions = plan.minions.filter(({ name }) => affected.has(name));
  const earlier = (await checkFleet(project, view, { ...plan, minions, given })).checker;
  if (findings.some((finding) => finding.minions.length === 0)) {
    const setting = { view, minion: plan.minions[0], ignore: plan.ignore, mask: plan.mask };
    await passOverFiles(project, setting, { given }, earlier, await beginPass(project, setting, given));
  }
  const old = earlier.findings().filter((finding) => coverage.states > 0 || finding.code !== NOTHING_CHECKED);
  return newFindings({ sources, findings }, { sources: then, findings: old });
}

/** Among many skipped files, those that the change touches are the ones to know of. */
function noteUncheckedEdits(
  { onNote }: Project,
  now: Sources,
  then: Sources,
  skipped: readonly Located[],
): void {
  const edited = skipped.filter((entry) => fileOf(now, entry) !== fileOf(then, entry));
  const names = edited.map((entry) => entry.file as string);
  if (names.length > 0) onNote?.(`changed, but skipped: ${someOf(names, MOST_NAMED_FILES)}`);
}

/** The findings of `now`, each with only the minions that did not have it `then`. One old finding excuses one new. */
function newFindings(now: Found, then: Found): FleetFinding[] {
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
  const isGone = ({ finding }: Share): boolean => fileOf(now.sources, finding) === undefined;
  // The same line, wherever it moved; then a line that was edited; then the same line in a file that was renamed.
  pairOff(({ what, file, text }) => `${what}\0${file}\0${text}`);
  pairOff(({ what, file }) => `${what}\0${file}`);
  pairOff(({ what, text }) => `${what}\0${text}`, isGone);
  // A line that a minion ran then, and that none runs now, has no new mistake.
  const lineOf = ({ finding, file, text }: Share): string => `${finding.code}\0${file}\0${text}`;
  const oldLines = new Set(old.map(lineOf));
  fresh = fresh.filter((share) => share.minion !== undefined || !oldLines.has(lineOf(share)));

  const minions = new Map<FleetFinding, string[]>();
  for (const { finding, minion } of fresh) {
    const own = minions.get(finding) ?? [];
    minions.set(finding, own);
    if (minion !== undefined) own.push(minion);
  }
  return [...minions].map(([finding, own]) => ({ ...finding, minions: own }));
}

function sharesOf({ sources, findings }: Found): Share[] {
  return findings.flatMap((finding) => {
    const what = `${finding.severity} ${finding.code} ${finding.gist ?? finding.detail}`;
    const file = `${finding.root} ${finding.saltenv} ${finding.file}`;
    const text = new Lines(fileOf(sources, finding) ?? '').line(finding.line ?? 1).trim();
    const minions = finding.minions.length > 0 ? finding.minions : [undefined];
    return minions.map((minion) => ({ finding, minion, what: `${minion ?? ''}\0${what}`, file, text }));
  });
}

function fileOf(sources: Sources, { file, root, saltenv }: Located): string | undefined {
  return file === undefined ? undefined : sources.textOf(file, root === 'pillar', saltenv);
}
