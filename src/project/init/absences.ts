/** What a check missed, and whether the repository shows that it lives elsewhere. Without such a sign, the user decides. */
import { posix } from 'node:path';
import { groupBy } from '../../base/groups.js';
import { Checkout } from '../../config/checkout.js';
import { remembered } from '../../salt/files/remembered.js';
import { slsNameOf } from '../../salt/files/sls.js';
import { moduleOf } from '../check/causes/causes.js';
import { filesThatSet, pillarKeyOf, setsKey } from '../check/causes/data.js';
import { absentFolders, type Missing, missingOf } from '../check/causes/files.js';
import type { CheckReport, FleetFinding } from '../check/report.js';
import type { Layout } from '../discover/discovery.js';
import { Survey } from '../discover/survey.js';
import type { Project } from '../project.js';
import { Sources } from '../sources.js';
import { useView } from '../view.js';
import { readSigns, type Signs } from './signs.js';

export const LISTS = ['private_files', 'private_pillar', 'modules'] as const;

/** An entry for one of the settings that say what lives elsewhere. */
export interface Absence {
  readonly setting: (typeof LISTS)[number];
  readonly value: string;
  /** How many errors it stands for. */
  readonly errors: number;
  /** A clause that can follow "since". Absent if nothing shows that it lives elsewhere. */
  readonly evidence?: string;
}

type Entry = Omit<Absence, 'errors'>;

/** A `file` such as `data.example.yaml`, in the place of the `path` `data.yaml`. */
interface Sample {
  readonly path: string;
  readonly file: string;
}

/** So many different functions of one module, or failed lookups in the pillar, are no slip. */
const MANY = 3;
const SAMPLE = /[._-](example|sample|dist)(?=\.|$)/;

export function findAbsences(
  project: Project,
  folder: string,
  { data: findings, causes }: CheckReport,
): Promise<Absence[]> {
  return useView(project, {}, async (view) => {
    const survey = new Survey(folder, Checkout.around(folder));
    const judge = new Judge(new Sources(view), survey, findings, project.config.layout?.absentRoots ?? {});
    const found = new Map<string, Absence>();
    const keys = new Map(
      causes.flatMap(({ kind, subject, findings: own }) =>
        kind === 'pillar' ? own.map((index) => [index, subject]) : [],
      ),
    );
    for (const [index, finding] of findings.entries()) {
      const lacked = keys.get(index) ?? pillarKeyOf(finding);
      for (const entry of lacked === undefined ? judge.entriesFor(finding) : judge.forPillar(lacked)) {
        const key = `${entry.setting} ${entry.value}`;
        const { errors = 0, evidence = entry.evidence } = found.get(key) ?? {};
        found.set(key, { ...entry, evidence, errors: errors + Number(finding.severity === 'error') });
      }
    }
    return [...found.values()].filter(({ errors, evidence }) => errors > 0 || evidence !== undefined);
  });
}

class Judge {
  private readonly absentFolder: (missing: Missing) => string | undefined;
  private readonly samples: Record<'states' | 'pillar', readonly Sample[]>;
  private readonly pythonFiles: readonly string[];
  /** By its name, a finding for each function of a module that no release of Salt has. */
  private readonly ownCalls: ReadonlyMap<string | undefined, readonly FleetFinding[]>;
  private readonly failedLookups: number;
  private readonly configured = new Map<string, string | undefined>();
  private signs?: Signs;

  constructor(
    private readonly sources: Sources,
    private readonly survey: Survey,
    findings: readonly FleetFinding[],
    private readonly absentRoots: Layout['absentRoots'],
  ) {
    this.absentFolder = absentFolders(sources);
    const paths = sources.pathsOf(false);
    this.samples = { states: samplesAmong(paths), pillar: samplesAmong(sources.pathsOf(true)) };
    this.pythonFiles = paths.filter((path) => path.startsWith('_') && path.endsWith('.py'));
    const calls = findings.filter(({ module, suggestions }) => module === undefined && !suggestions);
    this.ownCalls = groupBy(new Map(calls.map((call) => [call.callee, call])).values(), moduleOf);
    this.failedLookups = findings.filter((finding) => pillarKeyOf(finding) !== undefined).length;
  }

  entriesFor(finding: FleetFinding): Entry[] {
    const missing = missingOf(finding);
    const sample = missing && this.sampleOf(missing);
    if (missing && sample)
      return [entryOf(missing, sample.path, `the repository has only its sample, ${sample.file}`)];
    // With a near name, a slip is likelier than anything that the repository says.
    if (finding.suggestions) return [];
    if (missing) return [this.forFile(missing, finding)];
    const module = moduleOf(finding);
    if (!finding.callee || module === undefined) return [];
    const { modules, collection } = this.signsOfFormulas();
    if (this.pythonFiles.some((path) => path.endsWith(`/${module}.py`))) return [];
    // What another release of Salt has is gone from this one, whatever the master serves.
    const evidence =
      modules.get(module) ??
      (finding.module === undefined ? (collection ?? this.ofOwnModule(module)) : undefined);
    return [{ setting: 'modules', value: finding.callee, evidence }];
  }

  readonly forPillar = remembered((key) => this.entriesForKey(key));

  /** With no top file of the pillar, a key that it lacks shows that the real pillar may be elsewhere. */
  private entriesForKey(key: string): Entry[] {
    const paths = this.sources.pathsOf(true);
    if (paths.includes('top.sls') || this.sources.snapshot.extPillar.length > 0) return [];
    const entry = { setting: 'private_pillar', value: 'top' } as const;
    if (paths.some((path) => path.endsWith('.sls')))
      return [{ ...entry, evidence: 'the pillar has files, and no top file that gives them out' }];
    const [setter] = filesThatSet(this.survey, key);
    if (setter)
      return [
        { ...entry, evidence: `the states need a pillar, and only samples such as ${setter} are here` },
      ];
    const isDeployed = this.failedLookups >= MANY && this.sources.pathsOf(false).includes('top.sls');
    return [
      {
        ...entry,
        evidence: isDeployed ? "the top file's states need a pillar, and none is here" : undefined,
      },
    ];
  }

  /** A site's or a vendor's own module, which no release of Salt has. */
  private ofOwnModule(module: string): string | undefined {
    const size = this.ownCalls.get(module)?.length ?? 0;
    return size >= MANY
      ? `the tree calls ${size} functions of ${module}, a module that Salt lacks`
      : undefined;
  }

  private ofConfigured(folder: string): string | undefined {
    if (!this.configured.has(folder)) this.configured.set(folder, this.unreadSettings(folder));
    return this.configured.get(folder);
  }

  /** A formula takes its settings from the key with its name. */
  private unreadSettings(folder: string): string | undefined {
    const { sources } = this;
    const setter = sources.pathsOf(true).find((path) => setsKey(sources.textOf(path, true), folder));
    if (!setter) return undefined;
    const lookups = [`pillar.${folder}`, `('${folder}`, `("${folder}`, `['${folder}`, `["${folder}`];
    const reads = (path: string): boolean =>
      lookups.some((one) => sources.textOf(path, false)?.includes(one));
    if (sources.pathsOf(false).some(reads)) return undefined;
    return `the pillar's ${setter} has settings for it, which no state here reads`;
  }

  private forFile(missing: Missing, { sls }: FleetFinding): Entry {
    const folder = this.absentFolder(missing);
    const [path] = missing.paths;
    const { file_roots: ofRoot, pillar_roots: ofPillarRoot } = this.absentRoots;
    if (missing.inPillar) return entryOf(missing, path, ofPillarRoot);
    const { named, served, collection } = this.signsOfFormulas();
    // The master lays the tree's own folder over the formula's.
    if (folder === undefined || folder.includes('/'))
      return entryOf(missing, folder ?? path, served.get(path.replace(/\/.*|\.sls$/, '')) ?? ofRoot);
    // A lone source is no formula, whichever the master serves.
    const ofFormula = sls === undefined ? undefined : (collection ?? this.ofConfigured(folder));
    return entryOf(missing, folder, named.get(folder) ?? ofFormula ?? this.ofOwnModule(folder) ?? ofRoot);
  }

  private sampleOf({ inPillar, paths }: Missing): Sample | undefined {
    return this.samples[inPillar ? 'pillar' : 'states'].find(({ path }) => paths.includes(path));
  }

  private signsOfFormulas(): Signs {
    this.signs ??= readSigns(this.survey);
    return this.signs;
  }
}

function samplesAmong(files: readonly string[]): Sample[] {
  return files.flatMap((file) => {
    const path = posix.join(posix.dirname(file), posix.basename(file).replace(SAMPLE, ''));
    return path === file ? [] : { path, file };
  });
}

function entryOf({ inPillar }: Missing, path: string, evidence?: string): Entry {
  const literal = (name: string): string => name.replace(/[*?[]/g, '[$&]');
  return inPillar
    ? { setting: 'private_pillar', value: literal(slsNameOf(path)), evidence }
    : { setting: 'private_files', value: literal(path), evidence };
}
