/** A check's findings as GitLab's Code Quality report, which a merge request shows. */
import type { FleetFinding } from '../project/check/report.js';
import { checkoutPath, checkoutTop } from './annotations.js';
import { fingerprintsOf, withMinions } from './sarif.js';

const SEVERITIES = { error: 'major', warning: 'minor' };

/** It has just the fields that GitLab reads. GitLab requires them all, also of a finding that has no place. */
export async function codeQualityOf(findings: readonly FleetFinding[], fleetSize: number): Promise<string> {
  const top = await checkoutTop();
  const fingerprints = fingerprintsOf(findings);
  const entries = findings.map((finding, index) => ({
    description: withMinions(finding, fleetSize),
    check_name: finding.code,
    fingerprint: fingerprints[index],
    severity: SEVERITIES[finding.severity],
    location: {
      path: checkoutPath(finding, top) ?? finding.file ?? '.',
      lines: { begin: finding.line ?? 1 },
    },
  }));
  return `${JSON.stringify(entries, undefined, 2)}\n`;
}
