/**
 * A formula's kitchen.yml as tests: each suite on each of its platforms.
 *
 *   machine.ts      the platform, the release of Salt and the host name of an instance
 *   sandbox.ts      the files that kitchen-salt would copy to it
 *   references.ts   the reference file that the formula's InSpec control would choose
 *   judge.ts        holds the run to that, in a render process
 */
import { basename, dirname, resolve } from 'node:path';
import { realPlace } from '../../../roots/volumes/folders.js';
import { textsIn } from '../../../salt/data/texts.js';
import { str } from '../../../semantics/operations/print.js';
import { Dict } from '../../../semantics/values/dict.js';
import { fromPlain } from '../../../semantics/values/plain.js';
import { pack } from '../../../service/pack.js';
import {
  findKitchen,
  isFromErb,
  KITCHEN_FILES,
  type Kitchen,
  type KitchenPlatform,
  type KitchenSuite,
  LOCAL_KITCHEN_FILE,
  type Provisioner,
  provisionerOf,
  settingsOf,
} from '../../discover/kitchen.js';
import { Survey } from '../../discover/survey.js';
import { exactPlatform } from '../../discover/systems.js';
import { locate } from '../../paths.js';
import { misuse, type Project, tell } from '../../project.js';
import { Sources } from '../../sources.js';
import type { Case, Expectation } from '../case.js';
import { isSitesPillar } from '../files/pillar-from.js';
import type { TestSpan } from '../report.js';
import type { Search } from '../search.js';
import type { CaseSource } from '../sources.js';
import { CannotRun, type Machine, machineOf, masterOf } from './machine.js';
import { type Reference, References } from './references.js';
import { type Contents, Sandbox } from './sandbox.js';

/** The one that Test Kitchen lays over its file unasked. */
const OWN_LOCAL = /^\.?kitchen\.local\.yml$/;

export const kitchenSuites: CaseSource = {
  async find(project, view, search) {
    return kitchensOf(project, search).flatMap(({ folder, named }) => {
      const survey = new NotedSurvey(folder, search);
      const locals = survey.filesIn('.').filter((name) => LOCAL_KITCHEN_FILE.test(name));
      const kitchen = findKitchen(survey, named ?? locals.find((name) => OWN_LOCAL.test(name)));
      for (const { value, reason } of survey.leftOut)
        throw misuse(`${search.shown(survey.absolute(value))}: ${reason.text}`);
      if (!kitchen) return [];
      const sources = new Sources(view);
      const sandbox = new Sandbox(survey, {
        isServed: (path, name) => isServed(project, sources, survey.absolute(path), name),
        shown: (path) => search.shown(survey.absolute(path)),
        isSecret: (path) => isSitesPillar(project, survey.absolute(path), search.checkoutOf(folder)),
      });
      const matrix = new Matrix(kitchen, survey, search, sandbox);
      const cases = named ? matrix.instances() : [...matrix.instances(), ...matrix.spareCases()];
      const unread = search.paths.length > 0 ? [] : locals.filter((name) => !OWN_LOCAL.test(name));
      const shown = unread.map((name) => search.shown(survey.absolute(name)));
      tell(project, [...matrix.notes, ...shown.map((path) => `${path} is not run unless you name it`)]);
      return cases;
    });
  },
};

/** A vendored formula's kitchen runs only if it is named. `named` is a file to lay over it. */
function kitchensOf({ config }: Project, { folder, paths }: Search): { folder: string; named?: string }[] {
  if (paths.length === 0) return [{ folder: config.layout?.folder ?? folder }];
  const distinct = new Set(
    paths.map((path) => (KITCHEN_FILES.includes(basename(path)) ? dirname(path) : path)),
  );
  return [...distinct].map((path) =>
    LOCAL_KITCHEN_FILE.test(basename(path))
      ? { folder: dirname(path), named: basename(path) }
      : { folder: path },
  );
}

/** The roots may have another file of that name, as where each suite has states of its own. */
function isServed(project: Project, sources: Sources, path: string, name: string): boolean {
  const served = sources.fileAt(name, false) && locate(project, sources.view, name, false);
  if (served === undefined) return false;
  const full = resolve(project.folder ?? '', served);
  return full === path || realPlace(full) === realPlace(path);
}

/** Tells a watch of what it reads, since that may lie outside the roots. */
class NotedSurvey extends Survey {
  constructor(
    folder: string,
    private readonly search: Search,
  ) {
    super(folder, search.checkoutOf(folder));
  }

  override bytes(path: string): Buffer | undefined {
    this.search.wanted.add(this.absolute(path));
    return super.bytes(path);
  }

  override filesIn(folder: string): string[] {
    this.search.wanted.add(this.absolute(folder));
    return super.filesIn(folder);
  }
}

/** What the instances of a suite share, unless a platform has settings of its own. */
interface Setup {
  readonly provisioner: Provisioner;
  readonly profiles: readonly string[];
}

interface Instance {
  readonly machine: Machine;
  readonly provisioner: Provisioner;
  /** Those of its request. */
  readonly fields: Dict;
  readonly trees: Pick<Contents, 'pillarTree' | 'filePaths'>;
  readonly references: readonly Reference[];
}

class Matrix {
  readonly notes = new Set<string>();
  private readonly references: References;
  private readonly master: number;
  private readonly setups = new Map<string, Setup>();
  /** A system's releases of Salt are all held to one file. */
  private readonly expectations = new Map<Reference, Expectation>();

  constructor(
    private readonly kitchen: Kitchen,
    private readonly survey: Survey,
    private readonly search: Search,
    private readonly sandbox: Sandbox,
  ) {
    this.master = masterOf(kitchen);
    this.references = new References(survey);
  }

  instances(): Case[] {
    const { kitchen } = this;
    return kitchen.suites.flatMap((suite) => {
      const at = this.spanOf(suite);
      if (suite.platforms.length === 0)
        return skipped(suite.name, '', at, `${kitchen.file} has none of the suite's platforms`);
      return suite.platforms.flatMap((platform) => this.casesOf(suite, platform, at));
    });
  }

  /** Call it after `instances`. */
  spareCases(): Case[] {
    return this.references.unused().map((path) => this.spareCase(path));
  }

  private casesOf(suite: KitchenSuite, platform: KitchenPlatform, at: TestSpan): Case[] {
    try {
      const { machine, provisioner, fields, trees, references } = this.instanceOf(suite, platform);
      for (const note of machine.notes ?? []) this.notes.add(note);
      const downloaded = provisioner.dependencies.flatMap(({ name, path }) =>
        path === undefined ? name : [],
      );
      const compiles = pack(fromPlain({ downloaded, standsFor: machine.standsFor }));
      const ofStates: Case = {
        name: suite.name,
        variant: platform.name,
        at,
        fields: pack(fields),
        ...trees,
        isOfMatrix: true,
        expect: [{ kind: 'compiles', at, fields: compiles }],
      };
      // A case of its own, since the map can often be judged where the other states cannot.
      const ofMap = { ...ofStates, name: `map of ${suite.name}` };
      return [ofStates, ...references.map((one) => this.heldTo(ofMap, one, false))];
    } catch (error) {
      if (error instanceof CannotRun) return [skipped(suite.name, platform.name, at, error.message)];
      throw error;
    }
  }

  /** For a file that no instance is held to, as that of a retired system. The first suite that would choose it dumps the map. */
  private spareCase(path: string): Case {
    const [name, variant] = [`reference of ${path.split('/')[2]}`, basename(path)];
    const at = { path: this.shown(dirname(path)), line: 1 };
    const system = this.references.platformOf(path);
    if (system === undefined)
      return skipped(
        name,
        variant,
        at,
        'no instance is held to it, and saltern lacks the grains of its system',
      );
    const platform = {
      name: `${system} master`,
      driver: new Dict(),
      provisioner: new Dict(),
      verifier: new Dict(),
    };
    for (const suite of suitesFor(this.kitchen, system)) {
      try {
        const { provisioner, fields, trees, references } = this.instanceOf(suite, platform);
        const reference = references.find((one) => one.path === path);
        if (!reference) continue;
        const ofMap = pack(fields.update(Dict.of({ sls: dumpingSls(provisioner) })));
        return this.heldTo({ name, variant, at, fields: ofMap, ...trees, expect: [] }, reference, true);
      } catch (error) {
        if (!(error instanceof CannotRun)) throw error;
      }
    }
    return skipped(name, variant, at, `no suite of ${this.kitchen.file} that can be run is held to it`);
  }

  /** Fails with CannotRun. */
  private instanceOf(suite: KitchenSuite, platform: KitchenPlatform): Instance {
    const { kitchen } = this;
    if (kitchen.hasErbChoice || isFromErb([suite.name, platform.name]))
      throw new CannotRun(`it is chosen by ERB in ${kitchen.file}, which is never run`);
    const { provisioner, profiles } = this.setupOf(suite, platform);
    const driver = settingsOf('driver', kitchen, suite, platform);
    const machine = machineOf(platform.name, driver, provisioner, this.master);
    const { files, opts, ...trees } = this.sandbox.of(provisioner);
    const fields = machine.fields.update(Dict.of({ files, opts }));
    const references = profiles.map((profile) => this.references.of(profile, machine.platform));
    return { machine, provisioner, fields, trees, references };
  }

  private setupOf(suite: KitchenSuite, platform: KitchenPlatform): Setup {
    const { kitchen, references } = this;
    const key = str([kitchen.suites.indexOf(suite), platform.provisioner, platform.verifier]);
    const setup = this.setups.get(key) ?? {
      provisioner: provisionerOf(kitchen, suite, platform),
      profiles: references.profilesOf(suite.name, settingsOf('verifier', kitchen, suite, platform)),
    };
    this.setups.set(key, setup);
    return setup;
  }

  private heldTo(one: Case, reference: Reference, isSpare: boolean): Case {
    if (reference.text === undefined)
      return skipped(one.name, one.variant, one.at, `there is no ${this.shown(reference.path)}`);
    const expectation = this.expectations.get(reference) ?? this.expectationOf(reference, isSpare);
    this.expectations.set(reference, expectation);
    return { ...one, expect: [expectation] };
  }

  private expectationOf(reference: Reference, isSpare: boolean): Expectation {
    const path = this.shown(reference.path);
    return {
      kind: 'mapdata',
      at: { path, line: 1 },
      fields: pack(fromPlain({ ...reference, path, isSpare })),
    };
  }

  private spanOf({ name }: KitchenSuite): TestSpan {
    const { file } = this.kitchen;
    const lines = this.survey.text(file).split('\n');
    const start = lines.findIndex((line) => line.startsWith('suites:'));
    const nameOn = (line: string): string | undefined => /\bname:\s*['"]?([^\s'",}]+)/.exec(line)?.[1];
    const index = lines.findIndex((line, at) => at >= start && nameOn(line) === name);
    return { path: this.shown(file), line: Math.max(index, start, 0) + 1 };
  }

  private shown(path: string): string {
    return this.search.shown(this.survey.absolute(path));
  }
}

/** Those that run on another release of the system come first, since a suite's pillar is often for one system. */
function suitesFor({ suites }: Kitchen, system: string): KitchenSuite[] {
  const lineOf = (name: string): string | undefined => exactPlatform(name)?.split('-')[0];
  const fits = ({ platforms }: KitchenSuite): boolean =>
    platforms.some(({ name }) => lineOf(name) === lineOf(system));
  return [...suites.filter(fits), ...suites.filter((suite) => !fits(suite))];
}

/** Nothing if the top file does not name it, so that the whole highstate is taken. */
function dumpingSls({ stateTop }: Provisioner): string[] | undefined {
  const names = textsIn(stateTop ?? null).filter((name) => name.endsWith('_mapdata'));
  return names.length === 1 ? names : undefined;
}

function skipped(name: string, variant: string, at: TestSpan, skip: string): Case {
  return { name, variant, at, fields: pack(new Dict()), expect: [], skip };
}
