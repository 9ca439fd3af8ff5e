/** A script that builds an image or starts a test often adds keys to the pillar first. */
import { posix } from 'node:path';
import { Checkout } from '../../../config/checkout.js';
import { Survey } from '../../discover/survey.js';
import type { Project } from '../../project.js';
import { pillarKeyOf } from '../causes/data.js';
import type { FleetFinding } from '../report.js';
import { asWarning } from './trial.js';

const SCRIPT = /\.(sh|bash|ps1)$/;
/** A line such as `echo "key: $VALUE" >> "$PILLAR/base.sls"`. */
const KEY = /^[^#"']*["']([\w-]+): /;
const REDIRECT = />|Add-Content|Out-File/;

/** For the findings of made-up minions. A real minion's pillar is as it was given. */
export function withScriptsNamed({ folder }: Project, findings: FleetFinding[]): FleetFinding[] {
  const keyOf = (finding: FleetFinding): string | undefined =>
    finding.severity === 'error' ? pillarKeyOf(finding) : undefined;
  if (folder === undefined || !findings.some(keyOf)) return findings;
  const writers = keysWritten(new Survey(folder, Checkout.around(folder)));
  return findings.map((finding) => {
    const script = writers.get(keyOf(finding) ?? '');
    return script ? asWarning(finding, `${script} writes that key: give its value with --pillar`) : finding;
  });
}

/** Each with a script that writes it. */
function keysWritten(survey: Survey): Map<string, string> {
  const scripts = survey
    .folders()
    .flatMap((folder) => survey.filesIn(folder).map((name) => posix.join(folder, name)))
    .filter((path) => SCRIPT.test(path));
  const written = new Map<string, string>();
  for (const path of scripts)
    for (const line of survey.text(path).split('\n')) {
      const key = line.includes('.sls') && REDIRECT.test(line) ? KEY.exec(line)?.[1] : undefined;
      if (key) written.set(key, path);
    }
  return written;
}
