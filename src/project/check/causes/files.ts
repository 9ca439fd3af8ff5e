/** Files that are missing together: they lie under another root, or in a folder that the roots lack. */
import { pathsOfSls } from '../../../salt/files/sls.js';
import { counted, someOf } from '../../../service/wording.js';
import { isAside } from '../../discover/survey.js';
import type { Sources } from '../../sources.js';
import type { Finding, FleetFinding } from '../report.js';
import { type Explainer, MOST_NAMED, type Scene } from './scene.js';

/** What a finding misses. */
export interface Missing {
  readonly inPillar: boolean;
  /** Each path from the roots that would do. */
  readonly paths: readonly string[];
}

/** Nothing for a name that is relative, on the minion's disk or masked. */
export function missingOf({ sls, template, source, root }: Finding): Missing | undefined {
  const name = sls ?? template ?? source?.replace(/^salt:\/\/|\?.*/gs, '');
  if (!name || /^[./]|\*|:\/\//.test(name)) return undefined;
  return { inPillar: root === 'pillar', paths: sls === undefined ? [name] : pathsOfSls(sls) };
}

/** Gives the first folder on the way to a missing file that the roots lack. Nothing if only the file is missing. */
export function absentFolders(sources: Sources): (missing: Missing) => string | undefined {
  const known = new Map<boolean, Set<string>>();
  return ({ inPillar, paths }) => {
    const folders = known.get(inPillar) ?? new Set(sources.pathsOf(inPillar).flatMap(foldersOnTheWay));
    known.set(inPillar, folders);
    // An SLS with no dot in its name stands for a folder, as a formula's does.
    const path = paths.find((one) => one.includes('/')) ?? paths[0];
    return foldersOnTheWay(path).find((folder) => !folders.has(folder));
  };
}

function foldersOnTheWay(path: string): string[] {
  const steps = path.split('/');
  return steps.slice(1).map((_, at) => steps.slice(0, at + 1).join('/'));
}

export function wrongRoot({ survey }: Scene): Explainer {
  return {
    kind: 'root',
    subjectOf(finding) {
      const missing = missingOf(finding);
      if (!survey || !missing || missing.inPillar) return undefined;
      const holds = (folder: string): boolean =>
        missing.paths.some((path) => survey.holdsFileUnder(folder, path));
      return survey.folders().find((folder) => !isAside(folder) && !/pillar/.test(folder) && holds(folder));
    },
    describe: (folder, { length }) => ({
      detail: `${length} files are not found, and they lie under '${folder}'`,
      remedy: `If the master serves ${folder}, add it to file_roots, or give it with --root beside the other roots.`,
    }),
  };
}

export function lackOfFiles({ sources }: Scene): Explainer {
  const absentFolder = absentFolders(sources);
  const folderOf = (finding: FleetFinding): string | undefined => {
    const missing = missingOf(finding);
    return missing && absentFolder(missing);
  };
  return {
    kind: 'files',
    subjectOf(finding) {
      const folder = folderOf(finding);
      // Folders at the top are mostly formulas, and all of those come from one place.
      return folder && `${finding.root} ${folder.includes('/') ? folder : ''}`;
    },
    describe(_, findings) {
      const folders = [...new Set(findings.flatMap((finding) => folderOf(finding) ?? []))].sort();
      const inPillar = findings[0].root === 'pillar';
      const [where, option, setting] = inPillar
        ? ['pillar roots', '--pillar-root', 'private_pillar']
        : ['roots', '--root', 'private_files'];
      const names = someOf(folders, MOST_NAMED, (folder) => `'${folder}'`);
      return {
        detail: `${findings.length} files are not found since the ${where} have no folder ${names}`,
        remedy: `If the master has them from elsewhere, add their root with ${option}, or list them in saltern.${setting}.`,
      };
    },
  };
}

/** A top file that names many pillar files which the master has from elsewhere, such as from an installer. */
export function lackOfPillarFiles(): Explainer {
  return {
    kind: 'files',
    subjectOf: (finding) =>
      finding.sls !== undefined && missingOf(finding)?.inPillar ? finding.file : undefined,
    describe: (file, findings) => ({
      detail: `the pillar's ${file} names ${counted(new Set(findings.map(({ sls }) => sls)).size, 'SLS file')} that the pillar roots lack`,
      remedy:
        'If the master has them from elsewhere, add their root with --pillar-root, or list them in saltern.private_pillar.',
    }),
  };
}
