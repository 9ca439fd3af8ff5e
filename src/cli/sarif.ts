/** A check's findings as a SARIF 2.1.0 log, which code scanning services and editors read. */
import { readFileSync } from 'node:fs';
import type { Dict } from '../semantics/values/dict.js';
import { someOf } from '../service/wording.js';
import { checkoutPath, checkoutTop } from './annotations.js';

const SCHEMA = 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json';
const MOST_NAMED_MINIONS = 5;

/** `notes` say how much was seen. A finding names its minions unless all `fleetSize` have it. */
export async function sarifOf(
  findings: readonly Dict[],
  notes: readonly string[],
  fleetSize: number,
): Promise<string> {
  const { version } = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8'));
  const top = await checkoutTop();
  const codes = [...new Set(findings.map((finding) => finding.get('code')))];
  const results = findings.map((finding) => {
    const minions = finding.get('minions') as string[];
    const whom = minions.length < fleetSize ? ` (for ${someOf(minions, MOST_NAMED_MINIONS)})` : '';
    return {
      ruleId: finding.get('code'),
      ruleIndex: codes.indexOf(finding.get('code')),
      level: finding.get('severity'),
      message: messageOf(finding.get('detail') + whom),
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
function locationOf(finding: Dict, top: string): object {
  const path = checkoutPath(finding, top) ?? ((finding.get('file') ?? '.') as string);
  return {
    artifactLocation: { uri: path.split('/').map(encodeURIComponent).join('/') },
    region: { startLine: finding.get('line') ?? 1 },
  };
}
