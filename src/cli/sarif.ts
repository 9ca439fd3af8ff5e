/** A check's findings as a SARIF 2.1.0 log, which code scanning services and editors read. */
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { textOfCode } from '../base/codes.js';
import type { FleetFinding } from '../project/check/report.js';
import { someOf } from '../service/wording.js';
import { checkoutPath, checkoutTop } from './annotations.js';

const SCHEMA = 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json';
const MOST_NAMED_MINIONS = 5;

/** `notes` say how much was seen. */
export async function sarifOf(
  findings: readonly FleetFinding[],
  notes: readonly string[],
  fleetSize: number,
): Promise<string> {
  const { version } = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8'));
  const top = await checkoutTop();
  const codes = [...new Set(findings.map((finding) => finding.code))];
  const fingerprints = fingerprintsOf(findings);
  const results = findings.map((finding, index) => {
    return {
      ruleId: finding.code,
      ruleIndex: codes.indexOf(finding.code),
      level: finding.severity,
      message: messageOf(withMinions(finding, fleetSize)),
      locations: [
        { physicalLocation: { artifactLocation: artifactOf(finding, top), region: regionOf(finding) } },
      ],
      fixes: fixesOf(finding, top),
      // GitHub reads a fingerprint only under this name.
      partialFingerprints: { primaryLocationLineHash: fingerprints[index] },
      properties: { minions: finding.minions },
    };
  });
  const run = {
    tool: { driver: { name: 'saltern', version, rules: codes.map(ruleOf) } },
    columnKind: 'utf16CodeUnits',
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

/** The finding's message, which names its minions unless all `fleetSize` have it. */
export function withMinions(finding: FleetFinding, fleetSize: number): string {
  const { minions, detail_by_key: detail = finding.detail } = finding;
  const isOfSome = minions.length > 0 && minions.length < fleetSize;
  return isOfSome ? `${detail} (for ${someOf(minions, MOST_NAMED_MINIONS)})` : detail;
}

function ruleOf(id: string): object {
  const { title, meaning, help } = textOfCode(id);
  return {
    id,
    shortDescription: { text: title },
    fullDescription: { text: meaning },
    help: { text: help, markdown: help },
  };
}

/** A fingerprint holds no line, so a finding keeps it when lines move. Equal findings of one file are numbered. */
export function fingerprintsOf(findings: readonly FleetFinding[]): string[] {
  const counts = new Map<string, number>();
  return findings.map(({ code, root, file, gist, detail }) => {
    const identity = JSON.stringify([code, root, file, gist ?? detail]);
    const count = (counts.get(identity) ?? 0) + 1;
    counts.set(identity, count);
    return `${createHash('sha256').update(identity).digest('hex').slice(0, 16)}:${count}`;
  });
}

/** SARIF reads `[text](target)` as a link, and `{0}` as a placeholder. */
function messageOf(text: string): { text: string } {
  return { text: text.replace(/\](?=\()/g, '\\]').replace(/\{\d+\}/g, '{$&}') };
}

/** A file from outside the checkout keeps its path in the roots. GitHub refuses a result with no file at all. */
function artifactOf(finding: FleetFinding, top: string): object {
  const path = checkoutPath(finding, top) ?? finding.file ?? '.';
  return { uri: path.split('/').map(encodeURIComponent).join('/') };
}

function fixesOf(finding: FleetFinding, top: string): object[] | undefined {
  const { fix } = finding;
  if (!fix) return undefined;
  const replacement = { deletedRegion: regionOf(fix), insertedContent: { text: fix.replacement } };
  return [
    {
      description: messageOf(`Write ${fix.replacement}`),
      artifactChanges: [{ artifactLocation: artifactOf(finding, top), replacements: [replacement] }],
      properties: { sure: fix.sure },
    },
  ];
}

function regionOf(span: Pick<FleetFinding, 'line' | 'column' | 'end_line' | 'end_column'>): object {
  return {
    startLine: span.line ?? 1,
    startColumn: span.column,
    endLine: span.end_line,
    endColumn: span.end_column,
  };
}
