/** A mistake that a minion's run has met is often found without a minion too, and is listed once. */
import type { Finding } from './report.js';

/** Python raises one TypeError for these, so a run knows them only as `runtime`. */
const OF_A_CALL = ['missing_argument', 'unknown_argument'];

/** By code and line, since runs down other paths word one mistake in other ways. */
export function spotOf({ code, root, saltenv, file, line }: Finding): string {
  return `${code} ${root} ${saltenv} ${file}:${line}`;
}

/** Those of `others` that `ofMinions` lack. A minion's own finding says more, and only gains the other's fix. */
export function withoutRepeats(ofMinions: readonly Finding[], others: readonly Finding[]): Finding[] {
  const bySpot = new Map<string, Finding[]>();
  for (const finding of ofMinions)
    if (!bySpot.get(spotOf(finding))?.push(finding)) bySpot.set(spotOf(finding), [finding]);
  const undefineds = ofMinions.filter(({ code }) => code === 'undefined');
  return others.filter((other) => {
    const same =
      bySpot.get(spotOf(other)) ??
      (OF_A_CALL.includes(other.code) ? bySpot.get(spotOf({ ...other, code: 'runtime' })) : undefined);
    for (const finding of same ?? []) finding.fix ??= other.fix;
    return !same && !(other.code === 'undefined' && undefineds.some((finding) => isLaterUse(finding, other)));
  });
}

/** A run fails where an undefined value is used. It then starts as the reading does, and goes on to cite its file. */
function isLaterUse(run: Finding, read: Finding): boolean {
  const [said, start] = [run.gist ?? run.detail, read.gist ?? read.detail];
  return run.root === read.root && said.startsWith(start) && said.includes(` ${read.file} `, start.length);
}
