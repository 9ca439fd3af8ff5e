/** GitHub's workflow commands, which put a finding beside its line in a pull request. */
import { realpathSync } from 'node:fs';
import { basename, dirname, join, relative, sep } from 'node:path';
import { findCheckout } from '../roots/git/checkout.js';
import type { Dict } from '../semantics/values/dict.js';
import { visible } from '../service/wording.js';

/** Each finding's `path` is from the current folder. */
export async function annotationsOf(findings: readonly Dict[]): Promise<string> {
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
export function checkoutPath(finding: Dict, top: string): string | undefined {
  const path = finding.get('path') as string | undefined;
  const file = path && relative(top, join(realpathSync(dirname(path)), basename(path))).replaceAll(sep, '/');
  return file?.startsWith('../') ? undefined : file;
}

function annotationOf(finding: Dict, top: string): string {
  const file = checkoutPath(finding, top);
  const inside = file !== undefined;
  const properties = Object.entries({
    ...(inside && { file, line: finding.get('line') }),
    title: finding.get('code'),
  })
    .map(([name, value]) => `${name}=${escaped(String(value), /[%:,\p{Cc}]/gu)}`)
    .join(',');
  const place = inside || !finding.has('file') ? '' : `${finding.get('file')}:${finding.get('line')}: `;
  return `::${finding.get('severity')} ${properties}::${escaped(place + finding.get('detail'), /[%\r\n]/g)}`;
}

function escaped(text: string, special: RegExp): string {
  return visible(text.replace(special, encodeURIComponent));
}
