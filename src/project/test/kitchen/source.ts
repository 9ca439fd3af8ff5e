/**
 * A formula's kitchen.yml as tests: each suite on each of its platforms.
 *
 *   machine.ts      the platform, the release of Salt and the host name of an instance
 *   sandbox.ts      the files that kitchen-salt would copy to it
 *   references.ts   the reference file that the formula's InSpec control would choose
 *   judge.ts        holds the run to that, in a render process
 */
import { basename, dirname } from 'node:path';
import { textsIn } from '../../../salt/data/texts.js';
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
  type Provisioner,
  provisionerOf,
  settingsOf,
} from '../../discover/kitchen.js';
import { Survey } from '../../discover/survey.js';
import { misuse, type Project, tell } from '../../project.js';
import { Sources } from '../../sources.js';
import type { Case } from '../case.js';
import type { TestSpan } from '../report.js';
import type { Search } from '../search.js';
import type { CaseSource } from '../sources.js';
import { CannotRun, machineOf } from './machine.js';
import { type Reference, References } from './references.js';
import { Sandbox } from './sandbox.js';

export const kitchenSuites: CaseSource = {
  async find(project, view, search) {
    return foldersOf(project, search).flatMap((folder) => {
      const survey = new NotedSurvey(folder, search);
      const kitchen = findKitchen(survey);
      for (const { value, reason } of survey.leftOut)
        throw misuse(`${search.shown(survey.absolute(value))}: ${reason.text}`);
      if (!kitchen) return [];
      const matrix = new Matrix(kitchen, survey, search, new Sources(view));
      const cases = matrix.cases();
      tell(project, [...matrix.notes]);
      return cases;
    });
  },
};

/** A vendored formula's kitchen runs only if it is named. */
function foldersOf({ config }: Project, { folder, paths }: Search): string[] {
  if (paths.length === 0) return [config.layout?.folder ?? folder];
  return [...new Set(paths.map((path) => (KITCHEN_FILES.includes(basename(path)) ? dirname(path) : path)))];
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

class Matrix {
  readonly notes = new Set<string>();
  private readonly sandbox: Sandbox;
  private readonly references: References;

  constructor(
    private readonly kitchen: Kitchen,
    private readonly survey: Survey,
    private readonly search: Search,
    sources: Sources,
  ) {
    this.sandbox = new Sandbox(survey, sources, (path) => this.shown(path));
    this.references = new References(survey);
  }

  cases(): Case[] {
    const { kitchen } = this;
    const instances = kitchen.suites.flatMap((suite) => {
      const at = this.spanOf(suite);
      if (suite.platforms.length === 0)
        return skipped(suite.name, '', at, `${kitchen.file} has none of the suite's platforms`);
      return suite.platforms.flatMap((platform) => this.casesOf(suite, platform, at));
    });
    const unused = this.references.unused().map((path) => {
      const at = { path: this.shown(dirname(path)), line: 1 };
      const why = `no instance of ${kitchen.file} that can be run is held to it`;
      return skipped(`reference of ${path.split('/')[2]}`, basename(path), at, why);
    });
    return [...instances, ...unused];
  }

  private casesOf(suite: KitchenSuite, platform: KitchenPlatform, at: TestSpan): Case[] {
    const { kitchen } = this;
    try {
      if (kitchen.hasErbChoice || isFromErb([suite.name, platform.name]))
        throw new CannotRun(`it is chosen by ERB in ${kitchen.file}, which is never run`);
      const provisioner = provisionerOf(kitchen, suite, platform);
      const machine = machineOf(platform.name, settingsOf('driver', kitchen, suite, platform), provisioner);
      const { files, opts, pillarTree } = this.sandbox.of(provisioner);
      if (machine.note) this.notes.add(machine.note);
      const fields = machine.fields.update(Dict.of({ files, opts }));
      const downloaded = provisioner.dependencies.flatMap(({ name, path }) =>
        path === undefined ? name : [],
      );
      const compiles = pack(fromPlain({ downloaded, standsFor: machine.standsFor }));
      const ofStates: Case = {
        name: suite.name,
        variant: platform.name,
        at,
        fields: pack(fields),
        pillarTree,
        expect: [{ kind: 'compiles', at, fields: compiles }],
      };
      const verifier = settingsOf('verifier', kitchen, suite, platform);
      const references = this.references.of(suite.name, verifier, machine.platform);
      const ofMap = pack(fields.update(Dict.of({ sls: dumpingSls(provisioner) })));
      return [ofStates, ...references.map((one) => this.mapCase({ ...ofStates, fields: ofMap }, one))];
    } catch (error) {
      if (error instanceof CannotRun) return [skipped(suite.name, platform.name, at, error.message)];
      throw error;
    }
  }

  /** A case of its own, since the map can often be judged where the other states cannot. */
  private mapCase(instance: Case, { path: given, ...reference }: Reference): Case {
    const [name, path] = [`map of ${instance.name}`, this.shown(given)];
    if (reference.text === undefined)
      return skipped(name, instance.variant, instance.at, `there is no ${path}`);
    const fields = pack(fromPlain({ ...reference, path }));
    return { ...instance, name, expect: [{ kind: 'mapdata', at: { path, line: 1 }, fields }] };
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

/** Nothing if the top file does not name it, so that the whole highstate is taken. */
function dumpingSls({ stateTop }: Provisioner): string[] | undefined {
  const names = textsIn(stateTop ?? null).filter((name) => name.endsWith('_mapdata'));
  return names.length === 1 ? names : undefined;
}

function skipped(name: string, variant: string, at: TestSpan, skip: string): Case {
  return { name, variant, at, fields: pack(new Dict()), expect: [], skip };
}
