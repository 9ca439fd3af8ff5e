/** What a check missed, and whether the repository shows that it lives elsewhere. Without such a sign, the user decides. */
import { posix } from 'node:path';
import { Checkout } from '../../config/checkout.js';
import { foldersOfFormula } from '../../roots/volumes/gaps.js';
import { slsNameOf } from '../../salt/files/sls.js';
import { moduleOf } from '../check/causes/causes.js';
import { absentFolders, type Missing, missingOf } from '../check/causes/files.js';
import type { FleetFinding } from '../check/report.js';
import { Survey } from '../discover/survey.js';
import type { Project } from '../project.js';
import { Sources } from '../sources.js';
import { useView } from '../view.js';

export const LISTS = ['private_files', 'private_pillar', 'modules'] as const;

/** An entry for one of the settings that say what lives elsewhere. */
export interface Absence {
  readonly setting: (typeof LISTS)[number];
  readonly value: string;
  /** How many errors it stands for. */
  errors: number;
  /** A clause that can follow "since". Absent if nothing shows that it lives elsewhere. */
  readonly evidence?: string;
}

type Entry = Omit<Absence, 'errors'>;

const FORMULA_NAME = /\bsalt-formula-[\w-]+|(?<![\w-])[\w-]+-formula\b/g;
/** An absolute folder that holds many formulas, in a list that follows `file_roots`. */
const FOLDER_OF_FORMULAS = /^[ \t]*- +(\/[\w./-]*formulas(?:\/states|\/\*)?)\/?$/m;
const LINES_OF_ROOTS = 12;
const SAMPLE = /[._-](example|sample|dist)(?=\.|$)/;
/** These tell of the past. */
const HISTORY = /^(change(log|s)|history|news|authors)/i;

export function findAbsences(
  project: Project,
  folder: string,
  findings: readonly FleetFinding[],
): Promise<Absence[]> {
  return useView(project, {}, async (view) => {
    const judge = new Judge(new Sources(view), new Survey(folder, Checkout.around(folder)));
    const found = new Map<string, Absence>();
    for (const finding of findings) {
      for (const entry of judge.entriesFor(finding)) {
        const key = `${entry.setting} ${entry.value}`;
        const absence = found.get(key) ?? { ...entry, errors: 0 };
        if (finding.severity === 'error') absence.errors++;
        found.set(key, absence);
      }
    }
    return [...found.values()].filter(({ errors, evidence }) => errors > 0 || evidence !== undefined);
  });
}

class Judge {
  private readonly absentFolder: (missing: Missing) => string | undefined;
  private signs?: Signs;

  constructor(
    private readonly sources: Sources,
    private readonly survey: Survey,
  ) {
    this.absentFolder = absentFolders(sources);
  }

  entriesFor(finding: FleetFinding): Entry[] {
    const missing = missingOf(finding);
    const sample = missing && this.sampleOf(missing);
    if (missing && sample)
      return [entryOf(missing, sample.path, `the repository has only its sample, ${sample.file}`)];
    // With a near name, a slip is likelier than anything that the repository says.
    if (finding.suggestions) return [];
    if (missing) return [this.forFile(missing, finding)];
    if (!finding.callee || moduleOf(finding) === undefined) return [];
    // What another release of Salt has is gone from this one, whatever the master serves.
    const evidence = finding.module === undefined ? this.signsOfFormulas().collection : undefined;
    return [{ setting: 'modules', value: finding.callee, evidence }];
  }

  private forFile(missing: Missing, { sls }: FleetFinding): Entry {
    const folder = this.absentFolder(missing);
    if (folder === undefined || missing.inPillar) return entryOf(missing, missing.paths[0]);
    const signs = folder.includes('/') ? undefined : this.signsOfFormulas();
    // A lone source is no formula, whichever the master serves.
    const evidence = signs?.named.get(folder) ?? (sls === undefined ? undefined : signs?.collection);
    return entryOf(missing, folder, evidence);
  }

  /** Such as `data.example.yaml` in the place of `data.yaml`. */
  private sampleOf({ inPillar, paths }: Missing): { path: string; file: string } | undefined {
    for (const file of this.sources.pathsOf(inPillar)) {
      const path = posix.join(posix.dirname(file), posix.basename(file).replace(SAMPLE, ''));
      if (path !== file && paths.includes(path)) return { path, file };
    }
    return undefined;
  }

  private signsOfFormulas(): Signs {
    this.signs ??= readSigns(this.survey);
    return this.signs;
  }
}

function entryOf({ inPillar }: Missing, path: string, evidence?: string): Entry {
  const literal = (name: string): string => name.replace(/[*?[]/g, '[$&]');
  return inPillar
    ? { setting: 'private_pillar', value: literal(slsNameOf(path)), evidence }
    : { setting: 'private_files', value: literal(path), evidence };
}

/** What the repository's scripts, configs and pillar say of formulas. */
interface Signs {
  /** The evidence for each folder of states. */
  readonly named: ReadonlyMap<string, string>;
  /** The evidence that the master serves formulas whose names the repository need not give. */
  readonly collection?: string;
}

function readSigns(survey: Survey): Signs {
  const named = new Map<string, string>();
  let collection: string | undefined;
  for (const folder of survey.folders()) {
    for (const name of survey.filesIn(folder).filter((one) => !HISTORY.test(one))) {
      const file = posix.join(folder, name);
      const lines = survey
        .text(file)
        .split('\n')
        .filter((line) => !/^\s*\{?#/.test(line));
      for (const formula of lines.flatMap(
        (line) => (line.includes('formula') && line.match(FORMULA_NAME)) || [],
      ))
        for (const states of foldersOfFormula(formula))
          if (!named.has(states)) named.set(states, `${file} names ${formula}`);
      const start = lines.findIndex((line) => line.trim() === 'file_roots:');
      const root =
        start >= 0 && FOLDER_OF_FORMULAS.exec(lines.slice(start, start + LINES_OF_ROOTS).join('\n'));
      if (root) collection ??= `${file} has the master serve ${root[1]}, which is not here`;
    }
  }
  return { named, collection };
}
