/** A check's findings as a SARIF 2.1.0 log, which code scanning services and editors read. */
import { readFileSync } from 'node:fs';
import type { FleetFinding } from '../project/check/report.js';
import { someOf } from '../service/wording.js';
import { checkoutPath, checkoutTop } from './annotations.js';

const SCHEMA = 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json';
const MOST_NAMED_MINIONS = 5;

/** `notes` say how much was seen. A finding names its minions unless all `fleetSize` have it. */
export async function sarifOf(
  findings: readonly FleetFinding[],
  notes: readonly string[],
  fleetSize: number,
): Promise<string> {
  const { version } = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8'));
  const top = await checkoutTop();
  const codes = [...new Set(findings.map((finding) => finding.code))];
  const results = findings.map((finding) => {
    const minions = finding.minions;
    const whom = minions.length < fleetSize ? ` (for ${someOf(minions, MOST_NAMED_MINIONS)})` : '';
    return {
      ruleId: finding.code,
      ruleIndex: codes.indexOf(finding.code),
      level: finding.severity,
      message: messageOf(finding.detail + whom),
      locations: [{ physicalLocation: locationOf(finding, top) }],
      properties: { minions },
    };
  });
  const run = {
    tool: { driver: { name: 'saltern', version, rules: codes.map((id) => ({ id })) } },
    invocations: [
      {
        executionSuccessful: true,
        toolExecutionNotifications: notes.map((text) => ({ level: 'note', message: messageOf(text) })),
      },
    ],
    results,
  };
  return `${JSON.stringify({ $schema: SCHEMA, version: '2.1.0', runs: [run] }, undefined, 2)}\n`;
}

/** SARIF reads `[text](target)` as a link, and `{0}` as a placeholder. */
function messageOf(text: string): { text: string } {
  return { text: text.replace(/\](?=\()/g, '\\]').replace(/\{\d+\}/g, '{$&}') };
}

/** A file from outside the checkout keeps its path in the roots. GitHub refuses a result with no file at all. */
function locationOf(finding: FleetFinding, top: string): object {
  const path = checkoutPath(finding, top) ?? finding.file ?? '.';
  return {
    artifactLocation: { uri: path.split('/').map(encodeURIComponent).join('/') },
    region: { startLine: finding.line ?? 1 },
  };
}
