/** GitHub's workflow commands, which put a finding beside its line in a pull request. */
import { realpathSync } from 'node:fs';
import { basename, dirname, join, relative, sep } from 'node:path';
import type { FleetFinding } from '../project/check/report.js';
import { findCheckout } from '../roots/git/checkout.js';
import { visible } from '../service/wording.js';

/** Each finding's `path` is from the current folder. */
export async function annotationsOf(findings: readonly FleetFinding[]): Promise<string> {
  const top = await checkoutTop();
  return findings.map((finding) => `${annotationOf(finding, top)}\n`).join('');
}

/** The top of the checkout, or else the current folder. */
export function checkoutTop(): Promise<string> {
  return findCheckout('.').then(
    ({ url }) => url,
    () => process.cwd(),
  );
}

/** The path of a finding's file from `top`. Nothing for one that lies elsewhere. */
export function checkoutPath(finding: FleetFinding, top: string): string | undefined {
  const path = finding.path;
  const file = path && relative(top, join(realpathSync(dirname(path)), basename(path))).replaceAll(sep, '/');
  return file?.startsWith('../') ? undefined : file;
}

function annotationOf(finding: FleetFinding, top: string): string {
  const file = checkoutPath(finding, top);
  const inside = file !== undefined;
  const properties = Object.entries({
    ...(inside && { file, ...spanOf(finding) }),
    title: finding.code,
  })
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}=${escaped(String(value), /[%:,\p{Cc}]/gu)}`)
    .join(',');
  const place = inside || finding.file === undefined ? '' : `${finding.file}:${finding.line}: `;
  return `::${finding.severity} ${properties}::${escaped(place + (finding.detail_by_key ?? finding.detail), /[%\r\n]/g)}`;
}

/** GitHub takes columns only within one line. */
function spanOf({ line, column, end_line, end_column }: FleetFinding): Record<string, number | undefined> {
  if (end_line !== undefined && end_line !== line) return { line, endLine: end_line };
  return { line, col: column, endColumn: end_column };
}

function escaped(text: string, special: RegExp): string {
  return visible(text.replace(special, encodeURIComponent));
}
