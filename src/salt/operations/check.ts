import { Dict } from '../../python/values/dict.js';
import { type Finding, sift } from '../analysis/check/findings.js';
import { checkTree } from '../analysis/check/tree.js';
import type { Operation } from '../session/session.js';
import { findingOf } from './problem.js';

/** These say how complete the check was, and nothing about the code. */
const ABOUT_THE_CHECK = new Set(['unanswered', 'unknown_branch']);

/** `POST /check`: the findings, among them the renderer's warnings about the code. */
export const check: Operation = (session) => {
  const findings: Finding[] = checkTree(session, session.fields.get('sls') as string[] | undefined);
  for (const warning of session.journal.warnings.splice(0)) {
    if (ABOUT_THE_CHECK.has(warning.code)) session.journal.warnings.push(warning);
    else findings.push({ ...warning, severity: 'warning' });
  }
  const rules = [session.fields.get('ignore'), session.site.opts.get('saltern_check_ignore')];
  return Dict.of({ data: sift(findings, rules).map((finding) => findingOf(finding, session.mask)) });
};
