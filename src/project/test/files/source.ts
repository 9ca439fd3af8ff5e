/**
 * Test files, as a source of cases.
 *
 *   find.ts       finds them, document.ts loads one, and parse.ts checks it against schema.ts
 *   source.ts     makes a case for each platform, minion and release of a test
 */
import { withLimits } from '../../../base/limits.js';
import { update } from '../../../salt/data/merge.js';
import { readOverlay } from '../../../salt/files/overlay.js';
import { str } from '../../../semantics/operations/print.js';
import { deepCopy } from '../../../semantics/values/copy.js';
import { Dict } from '../../../semantics/values/dict.js';
import type { Value } from '../../../semantics/values/object.js';
import { textOf } from '../../../semantics/values/types.js';
import { pack } from '../../../service/pack.js';
import { type Project, run } from '../../project.js';
import type { View } from '../../view.js';
import type { Case, PillarTree } from '../case.js';
import type { Found, Search } from '../search.js';
import type { CaseSource } from '../sources.js';
import { TestDocument } from './document.js';
import { findTestFiles } from './find.js';
import type { Test } from './parse.js';
import { pillarFrom } from './pillar-from.js';

/** The fields that no request has. */
const OF_TESTS = ['platforms', 'releases', 'target', 'pillar_from', 'skip'];

const CASE_SIZE = 1000;
/** A short file can ask for a large pillar on many minions and releases, many times over. */
const MOST_SIZE = 256 * 1024 * 1024;

export const testFiles: CaseSource = {
  async find(project, view, search) {
    const reader = new Reader(project, view, search);
    const cases: Case[][] = [];
    for (const found of findTestFiles(search)) cases.push(await reader.casesIn(found));
    return cases.flat();
  },
};

class Reader {
  /** Bytes, roughly, of all cases so far. */
  private size = 0;
  private readonly targets = new Map<string, readonly string[]>();
  private readonly pillars = new Map<string, PillarTree>();

  constructor(
    private readonly project: Project,
    private readonly view: View,
    private readonly search: Search,
  ) {}

  async casesIn(found: Found): Promise<Case[]> {
    const { search, project } = this;
    // Its schema brings in most of the Salt layer, which a formula with only a kitchen.yml can do without.
    const { testsIn } = await import('./parse.js');
    const source = search.unsaved.get(found.path) ?? search.read(found);
    const [document, tests] = withLimits(project.config.limits, () => {
      const loaded = new TestDocument(search.shown(found.path), source);
      return [loaded, testsIn(loaded)] as const;
    });
    const cases: Case[][] = [];
    for (const test of tests) {
      const target = textOf(test.fields.get('target'));
      const minions = await this.minionsOf(target).catch((error) => {
        throw document.placed(error, test.spanOf('target'));
      });
      for (const field of ['files', 'pillar_files'])
        document.about(test.spanOf(field), () =>
          readOverlay((test.fields.get(field) as Dict) ?? new Dict(), field),
        );
      const pillarTree = document.about(test.spanOf('pillar_from'), () => this.pillarOf(found, test));
      const own: Case[] = [];
      for (const one of casesOf(test, minions, pillarTree)) {
        this.size += CASE_SIZE + one.fields.length;
        if (this.size > MOST_SIZE)
          throw document.fault(
            'there are too many cases, or too large ones: run fewer files at a time',
            test.at,
          );
        own.push(one);
      }
      cases.push(own);
    }
    return cases.flat();
  }

  private async minionsOf(target: string | undefined): Promise<readonly string[] | undefined> {
    if (target === undefined) return undefined;
    const ids =
      this.targets.get(target) ?? (await run(this.project, 'listTargeted', { view: this.view, target }));
    this.targets.set(target, ids);
    return ids;
  }

  private pillarOf(found: Found, { fields }: Test): PillarTree | undefined {
    const names = [fields.get('pillar_from') ?? []].flat() as string[];
    if (names.length === 0) return undefined;
    const key = JSON.stringify([found.path, names]);
    const tree =
      this.pillars.get(key) ??
      withLimits(this.project.config.limits, () => pillarFrom(this.project, this.search, found, names));
    this.pillars.set(key, tree);
    return tree;
  }
}

function* casesOf(
  test: Test,
  minions: readonly string[] | undefined,
  pillarTree: PillarTree | undefined,
): Generator<Case> {
  const { name, at, expect, fields } = test;
  const each = (key: string): (string | undefined)[] =>
    fields.has(key)
      ? [...new Set(([fields.get(key)].flat() as Value[]).map((item) => str(item)))]
      : [undefined];
  const platforms = each(fields.has('platform') ? 'platform' : 'platforms');
  const profiles = new Set(each('releases').map((release) => release?.replace(/^\d/, 'salt-$&')));
  const request = requestOf(fields, pillarTree);
  const skip = textOf(fields.get('skip'));
  for (const minion of minions ?? [undefined]) {
    for (const platform of platforms) {
      for (const profile of profiles) {
        const variant = [minion, platform, profile].filter(Boolean).join(', ');
        const own = pack(request.copy().update(Dict.of({ platform, profile })));
        yield { name, variant, at, fields: own, minion, pillarTree, expect, skip };
      }
    }
  }
}

function requestOf(fields: Dict, pillarTree: PillarTree | undefined): Dict {
  const request = fields.copy();
  for (const key of OF_TESTS) request.delete(key);
  const [sls, pillar] = [fields.get('sls'), fields.get('pillar')];
  if (typeof sls === 'string') request.set('sls', [sls]);
  if (!pillarTree || !pillar) return request;
  // In a request, `pillar` would take the place of the files.
  request.delete('pillar');
  return request.set(
    'pillar_override',
    update(deepCopy(pillar), fields.get('pillar_override') ?? new Dict()),
  );
}
