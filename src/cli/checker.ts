import { relative } from 'node:path';
import { Fault } from '../base/fault.js';
import { encodeReply } from '../python/json/index.js';
import { compareText } from '../python/text/strings.js';
import { Dict } from '../python/values/dict.js';
import { excerptOf } from '../salt/operations/problem.js';
import { listed, placeIn } from '../service/wording.js';
import { stateNames } from './entry-points.js';
import { readText } from './inputs.js';
import type { Workspace } from './workspace.js';

/** What an SLS checked alone may lack only because it is meant to be applied beside others. */
const NEEDS_COMPANY = ['missing_requisite', 'missing_extend'];

export interface Run {
  readonly minion: string;
  readonly request: Dict;
}

/** The problem reply of a request that could not be checked. */
export class Unchecked extends Error {
  constructor(readonly problem: Dict) {
    super();
  }
}

/** Runs checks, and keeps each finding once, with the minions that have it. */
export class Checker {
  readonly warnings = new Map<string, Dict>();
  private readonly found = new Map<string, { finding: Dict; minions: Set<string> }>();

  constructor(readonly workspace: Workspace) {}

  add({ minion, request }: Run, alone: boolean): void {
    const reply = this.ask(request);
    for (const warning of listed(reply, 'warnings')) this.warnings.set(encodeReply(warning), warning);
    const findings = alone ? this.inCompany(listed(reply, 'data'), request) : listed(reply, 'data');
    for (const finding of findings) {
      const key = encodeReply(finding);
      const known = this.found.get(key) ?? {
        finding: this.placed(this.excused(finding)),
        minions: new Set(),
      };
      this.found.set(key, known);
      known.minions.add(minion);
    }
  }

  /** Sorted by file and line. */
  findings(): Dict[] {
    const file = (finding: Dict): string => (finding.get('path') ?? finding.get('file') ?? '') as string;
    const line = (finding: Dict): number => (finding.get('line') ?? 0) as number;
    return [...this.found.values()]
      .map(({ finding, minions }) => finding.set('minions', [...minions]))
      .sort((a, b) => compareText(file(a), file(b)) || line(a) - line(b));
  }

  private ask(request: Dict): Dict {
    const { status, body } = this.workspace.ask('check', request);
    if (status !== 200) throw new Unchecked(body);
    return body;
  }

  private findingsWith(request: Dict, sls: string[]): Dict[] {
    return listed(this.ask(request.copy().set('sls', sls)), 'data');
  }

  /**
   * An add-on such as `nginx.extra` may count on `nginx` being applied too. If it needs any other SLS that
   * it does not include, that is a warning. The formula's own name must stand alone.
   */
  private inCompany(findings: Dict[], request: Dict): Dict[] {
    const [sls] = request.get('sls') as string[];
    const isLonely = (finding: Dict): boolean => NEEDS_COMPANY.includes(finding.get('code') as string);
    if (!sls.includes('.') || !findings.some(isLonely)) return findings;
    const solvedBy = (company: string[]): ((finding: Dict) => boolean) => {
      const left = new Set(
        this.findingsWith(request, [sls, ...company])
          .filter(isLonely)
          .map(placeIn),
      );
      return (finding) => isLonely(finding) && !left.has(placeIn(finding));
    };
    const names = stateNames(this.workspace);
    const byParents = solvedBy(names.filter((name) => sls.startsWith(`${name}.`)));
    const byOthers = solvedBy(names);
    return findings
      .filter((finding) => !byParents(finding))
      .map((finding) =>
        byOthers(finding) ? asWarning(finding, `${sls} must be applied with another SLS`) : finding,
      );
  }

  /** A `pillar.example` names files that the formula's users are to bring. */
  private excused(finding: Dict): Dict {
    const { pillarFile, site } = this.workspace;
    if (!pillarFile || !site.samplePillar || finding.get('code') !== 'missing_source') return finding;
    const [named] = /salt:\/\/\S+/.exec(finding.get('detail') as string) ?? [];
    return named && readText(pillarFile).includes(named)
      ? asWarning(finding, 'pillar.example names it')
      : finding;
  }

  /** Adds the file's `path` from the current folder, and for a state file an `excerpt`. */
  private placed(finding: Dict): Dict {
    const [file, line] = [finding.get('file'), finding.get('line') as number];
    if (typeof file !== 'string') return finding;
    const inPillar = finding.get('root') === 'pillar';
    const located = this.workspace.locate(file, inPillar);
    const excerpt = inPillar ? undefined : excerptOf({ file, line, source: this.sourceOf(file) });
    return finding.copy().update(Dict.of({ path: located && relative('.', located), excerpt }));
  }

  private sourceOf(file: string): string | undefined {
    try {
      return this.workspace.tree
        ?.file(file)
        ?.text()
        .replace(/^\ufeff|\r(?=\n)/g, '');
    } catch (error) {
      if (error instanceof Fault) return undefined;
      throw error;
    }
  }
}

function asWarning(finding: Dict, reason: string): Dict {
  return finding
    .copy()
    .set('severity', 'warning')
    .set('detail', `${finding.get('detail')} (${reason})`);
}
