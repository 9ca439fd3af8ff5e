/** An expected error, and an expected finding of any severity. */
import { ALL_CODES } from '../../../base/codes.js';
import type { Finding } from '../../../salt/analysis/check/findings.js';
import { choice, flag, integer, name } from '../../../salt/operations/schema.js';
import { fnmatch } from '../../../semantics/library/fnmatch.js';
import type { Subject } from '../subject.js';
import { unlessDoubted } from './alone.js';
import { kind, type Mismatch } from './kind.js';

const WHERE = {
  'in?': name("The finding's file in the roots, or a glob."),
  'line?': { ...integer("The finding's line."), minimum: 1, maximum: 1e9 },
};

const MOST_SHOWN = 10;

function isAt({ place }: Finding, where: { in?: string; line?: number }): boolean {
  return fnmatch(place?.file ?? '', where.in ?? '*') && (where.line ?? place?.line) === place?.line;
}

/** Those that are `found` no longer fail the test. `others` are shown if there is none. */
function expectSome(
  subject: Subject,
  found: readonly Finding[],
  what: string,
  others: readonly Finding[],
): Mismatch[] {
  for (const finding of found) subject.expected.add(finding);
  if (found.length > 0) return [];
  const lines = others.slice(0, MOST_SHOWN).map(({ code, detail, place }) => {
    const where = place ? `${place.file}:${place.line}: ` : '';
    return `${where}${subject.session.mask.message(code, detail, place)} [${code}]\n`;
  });
  return [{ detail: `the check finds no such ${what}`, got: lines.length > 0 ? lines.join('') : undefined }];
}

export const error = kind(
  { error: name("The error's code, or a part of its message."), ...WHERE },
  {
    name: 'error',
    description: 'The check finds this error, which then does not fail the test.',
    judge(subject, input) {
      const isMeant = (finding: Finding): boolean =>
        finding.severity === 'error' &&
        (finding.code === input.error || String(finding.detail).includes(input.error)) &&
        isAt(finding, input);
      return expectSome(subject, subject.run.findings.filter(isMeant), 'error', []);
    },
  },
);

export const finding = kind(
  {
    finding: choice(ALL_CODES, "The finding's code."),
    'contains?': name('A part of its message.'),
    'absent?': flag('`true`: there is no such finding.'),
    ...WHERE,
  },
  {
    name: 'finding',
    description: 'The check has this warning or error, which then does not fail the test.',
    judge(subject, input) {
      // The journal keeps the warnings that say how complete the check was.
      const ofCheck = subject.session.journal.warnings.map(
        (one): Finding => ({ ...one, severity: 'warning' }),
      );
      const findings = [...subject.run.findings, ...ofCheck];
      const found = findings.filter(
        (one) =>
          one.code === input.finding && String(one.detail).includes(input.contains ?? '') && isAt(one, input),
      );
      const warnings = findings.filter(({ severity }) => severity === 'warning');
      if (!input.absent) return expectSome(subject, found, 'finding', warnings);
      if (found.length === 0) return whyUnchecked(subject, input.in);
      return found.map(({ code, detail, place }) => ({
        key: 'absent',
        detail: `the check finds: ${subject.session.mask.message(code, detail, place)}`,
        place,
      }));
    },
  },
);

/** That nothing was found says nothing of what the check did not see. */
function whyUnchecked(subject: Subject, glob = '*'): Mismatch[] {
  const { journal, trace } = subject.session;
  const unseen = subject.run.coverage.firstSkipped(glob);
  if (unseen && !subject.takesUnseen)
    return [{ key: 'absent', detail: `${unseen.file} was not checked, since ${unseen.reason}` }];
  const read = [
    ...journal.renders.map(({ path }) => path),
    // A kept pillar tells of its imports only here.
    ...journal.reached.map(({ file }) => file),
    ...journal.pillarFiles.keys(),
    ...(trace?.imported ?? []).map(({ file }) => file),
    ...subject.run.visits.flatMap(({ file }) => file?.path ?? []),
    ...subject.files.flatMap(({ source }) => source ?? []),
  ];
  if (!read.some((path) => fnmatch(path, glob)))
    return [{ key: 'in', detail: `the check read no file that matches '${glob}'` }];
  return unlessDoubted(subject, []);
}
