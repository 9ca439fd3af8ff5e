/** `check --fix`: writes the sure fixes into the checkout's files. */

import { randomUUID } from 'node:crypto';
import {
  access,
  chmod,
  chown,
  constants,
  readFile,
  realpath,
  rename,
  rm,
  stat,
  writeFile,
} from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { groupBy } from '../../base/groups.js';
import { Lines } from '../../base/lines.js';
import { Checkout } from '../../config/checkout.js';
import { misuse, type Project } from '../project.js';
import { plainText, Sources } from '../sources.js';
import { useView } from '../view.js';
import { checkProject } from './check.js';
import type { CheckQuestion } from './question.js';
import type { CheckReport, FleetFinding } from './report.js';

/** One mistake may hide the next, as the first unknown filter of a file does. */
const MOST_ROUNDS = 5;

export interface FixReport extends CheckReport {
  /** The findings that were mended, as they stood before. */
  fixed: Fixable[];
}

type Fixable = FleetFinding & Required<Pick<FleetFinding, 'fix' | 'path' | 'file'>>;

/** A file from git has no path. */
export function isFixable(finding: FleetFinding): finding is Fixable {
  return Boolean(finding.fix?.sure && finding.path);
}

/** Checks, applies what is sure, and checks again. A file that cannot be changed keeps its findings, with a note. */
export async function fixProject(given: Project, question: CheckQuestion): Promise<FixReport> {
  const { folder } = given;
  if (folder === undefined) throw misuse('only the files of a folder can be fixed');
  const notes = new Set<string>();
  const onNote = (note: string): void => {
    if (!notes.has(note)) given.onNote?.(note);
    notes.add(note);
  };
  const project = { ...given, folder, onNote };
  const fixed: Fixable[] = [];
  for (let round = 0; ; round++) {
    const before = fixed.length;
    const report = await useView(project, question.scope, async (view) => {
      const found = await checkProject(project, question);
      if (round < MOST_ROUNDS) fixed.push(...(await applyFixes(project, new Sources(view), found.data)));
      return found;
    });
    if (fixed.length === before) return { ...report, notes: [...notes], fixed };
    await project.roots.refresh();
  }
}

/** Gives the findings that it mended. */
async function applyFixes(
  { folder, onNote }: Project & { folder: string },
  sources: Sources,
  findings: readonly FleetFinding[],
): Promise<Fixable[]> {
  const checkout = Checkout.around(folder);
  const sure = findings.filter(isFixable);
  const fixed: Fixable[] = [];
  for (const path of new Set(sure.map((finding) => finding.path))) {
    const own = withoutClashes(sure.filter((finding) => finding.path === path));
    if (own.length === 0) continue;
    const checked = sources.textOf(own[0].file, own[0].root === 'pillar', own[0].saltenv);
    const obstacle = await mend(checkout, resolve(folder, path), checked, own);
    if (obstacle) onNote?.(`${path} was not fixed, since ${obstacle}`);
    else fixed.push(...own);
  }
  return fixed;
}

/** One finding for each span, and none where two fixes disagree. */
function withoutClashes(findings: readonly Fixable[]): Fixable[] {
  const bySpan = groupBy(findings, ({ fix }) => `${fix.line}:${fix.column}`);
  const agree = ([{ fix }, ...others]: Fixable[]): boolean =>
    others.every(
      (other) => other.fix.replacement === fix.replacement && other.fix.end_column === fix.end_column,
    );
  return [...bySpan.values()].filter(agree).map(([first]) => first);
}

/** Gives the reason if it left the file alone. `checked` is the text that the findings' spans count in. */
async function mend(
  checkout: Checkout,
  path: string,
  checked: string | undefined,
  findings: readonly Fixable[],
): Promise<string | undefined> {
  try {
    const real = await realpath(path);
    if (!checkout.holds(real)) return 'it lies outside the checkout';
    await access(real, constants.W_OK);
    const text = await readFile(real, 'utf8');
    if (plainText(text) !== checked) return 'it is not the file that was checked';
    await replaceFile(real, withFixes(text, findings));
    return undefined;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === undefined) throw error;
    return `it cannot be written (${code})`;
  }
}

function withFixes(text: string, findings: readonly Fixable[]): string {
  const lines = new Lines(text);
  const edits = findings.map(({ fix }) => ({
    start: lines.startOf(fix.line) + fix.column - 1,
    end: lines.startOf(fix.end_line) + fix.end_column - 1,
    replacement: fix.replacement,
  }));
  let mended = text;
  // From the end, so that no edit moves another.
  for (const { start, end, replacement } of edits.sort((a, b) => b.start - a.start))
    mended = mended.slice(0, start) + replacement + mended.slice(end);
  return mended;
}

/** Through a new file, so that a full disk or a crash leaves the old one whole. */
async function replaceFile(path: string, text: string): Promise<void> {
  const { mode, uid, gid } = await stat(path);
  const fresh = join(dirname(path), `.saltern-${randomUUID()}`);
  try {
    await writeFile(fresh, text, { flag: 'wx', mode: 0o600, flush: true });
    await chown(fresh, uid, gid);
    await chmod(fresh, mode);
    await rename(fresh, path);
  } finally {
    await rm(fresh, { force: true });
  }
}
