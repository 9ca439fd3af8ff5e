/** Findings that have one cause are printed as that cause. */
import type { Cause, FleetFinding } from '../project/check/report.js';
import { placeOf, someOf, visible } from '../service/wording.js';
import { stdout } from './terminal.js';

const MOST_PLACES = 3;

export function unexplained(findings: readonly FleetFinding[], causes: readonly Cause[]): FleetFinding[] {
  const explained = new Set(causes.flatMap((cause) => cause.findings));
  return findings.filter((_, index) => !explained.has(index));
}

export function causeLines(cause: Cause, findings: readonly FleetFinding[]): string[] {
  const { bold, dim, red, yellow } = stdout.colors;
  const own = cause.findings.map((index) => findings[index]);
  const [{ severity, detail }] = own;
  const color = severity === 'error' ? red : yellow;
  const codes = [...new Set(own.map(({ code }) => code))].join(', ');
  const places = own.map(({ path, file, line }) => placeOf({ file: path ?? file, line })).filter(Boolean);
  return [
    `${bold(color(`${severity}:`))} ${bold(visible(cause.detail))} ${dim(`[${codes}]`)}`,
    `  ${visible(cause.remedy)}`,
    dim(`  the first: ${visible(detail)}`),
    dim(`  at ${someOf([...new Set(places)], MOST_PLACES)}; --all lists each`),
  ];
}
