/** Minions that stand for the targets of the top files, so that each entry is reached. */
import { Fault } from '../../base/fault.js';
import { findSls } from '../../salt/files/sls.js';
import { expandNodegroup } from '../../salt/match/nodegroups.js';
import type { Subject } from '../../salt/match/target.js';
import { encodeReply } from '../../semantics/json/index.js';
import { str } from '../../semantics/operations/print.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Workspace } from '../workspace.js';
import { type NameForm, nameForms } from './computed-names.js';
import type { Choice, Reason, Unreached } from './discovery.js';
import { dataAt, type Setting, samplesFor, spelledIds } from './samples.js';
import { alternativesOf, type Term } from './targets.js';
import { matchedBy, readTops, type TopEntry } from './top-entries.js';

/** Hosts with a file of their own are many and alike. The lines of the others are still read and forced. */
const MOST_BY_FILES = 25;
const NEEDS_MINION = ['data', 'range', 'cache'];

type Given = Omit<Setting, 'knownIds' | 'spelledIds'>;

export interface MadeUp {
  readonly minions: Choice<Dict>[];
  readonly unreached: Unreached[];
  readonly notes: string[];
}

/** `listed` are the minions of a roster. They come first, and only what they do not reach gets a made-up one. */
export function makeUpMinions(
  workspaces: readonly Workspace[],
  request: Dict,
  setting: Given,
  listed: readonly Choice<Dict>[],
): MadeUp {
  const makers = workspaces.map((workspace) => new Maker(workspace, request, setting, listed));
  const made = makers.flatMap((maker) => maker.make());
  const last = makers[makers.length - 1];
  const groups = makers.reduce((all, maker) => all.update(maker.madeUpGroups), new Dict());
  const distinct = new Map<string, Choice<Dict>>();
  for (const one of made)
    if (!distinct.has(encodeReply(one.value))) distinct.set(encodeReply(one.value), one);
  const minions = [...distinct.values()].map(({ value, reason }) => ({
    value: withGroups(value, groups),
    reason,
  }));
  const onGroups = `no config defines the nodegroups ${groups.keys().join(', ')}, so each gets a minion of its own name; give --master for the real ones`;
  return {
    minions,
    unreached: last.unreached,
    notes: [...(groups.size > 0 ? [onGroups] : []), ...last.notes],
  };
}

function withGroups(minion: Dict, nodegroups: Dict): Dict {
  if (nodegroups.size === 0) return minion;
  const opts = minion.get('opts');
  return minion.copy().set('opts', Dict.of({ nodegroups }).update(opts instanceof Dict ? opts : new Dict()));
}

/** For one revision of the tree. */
class Maker {
  readonly unreached: Unreached[] = [];
  readonly notes: string[] = [];
  readonly madeUpGroups = new Dict();
  private readonly minions: Choice<Dict>[];
  private readonly probe: Dict;
  private readonly entries: readonly TopEntry[];
  private readonly forms: readonly NameForm[];
  private readonly setting: Setting;
  private readonly groups: Dict;

  constructor(
    private readonly workspace: Workspace,
    request: Dict,
    setting: Given,
    private readonly listed: readonly Choice<Dict>[],
  ) {
    const { usualId: id, platforms } = setting;
    this.probe = request.copy().update(Dict.of({ id, platform: platforms[0], on_unanswered: 'unknown' }));
    const tops = readTops(workspace, this.probe);
    this.forms = nameForms(workspace, this.probe, tops);
    // A target that is the probe's own id takes in any minion.
    this.entries = tops.entries.filter(
      ({ pattern }) => pattern !== id || new RegExp(`^\\W*${id}\\W*$`, 'm').test(tops.text),
    );
    const knownIds = this.forms.flatMap(({ grain, values }) => (grain === undefined ? values : []));
    const terms = this.entries.flatMap((entry) => alternativesOf(entry, () => []).flat());
    this.setting = { ...setting, knownIds: [...new Set(knownIds)], spelledIds: spelledIds(terms) };
    const opts = request.get('opts');
    const groups = (opts instanceof Dict && opts.get('nodegroups')) || workspace.site.opts.get('nodegroups');
    this.groups = groups instanceof Dict && groups.size > 0 ? groups : this.madeUpGroups;
    this.minions = [...listed];
  }

  make(): Choice<Dict>[] {
    const { entries, listed, setting } = this;
    if (listed.length + setting.knownIds.length === 0)
      this.minions.push({
        value: Dict.of({ id: setting.usualId }),
        reason: { sign: 'default', text: 'it stands for any minion' },
      });
    const wishes = new Map(
      entries.map((entry) => [entry, alternativesOf(entry, (name) => this.wordsOf(name))]),
    );
    const readsPillar = (entry: TopEntry): boolean => wishes.get(entry)?.flat().some(isOfPillar) ?? false;
    const [late, early] = [entries.filter(readsPillar), entries.filter((entry) => !readsPillar(entry))];
    this.addByFiles();
    for (const entry of this.notReachedBy(listed, early, false))
      this.reach(entry, wishes.get(entry) ?? [], false);
    // A minion whose own pillar meets the target is better than one that is told to.
    for (const entry of this.notReachedBy(this.minions, late, true))
      this.reach(entry, wishes.get(entry) ?? [], true);
    return this.minions;
  }

  private notReachedBy(
    minions: readonly Choice<Dict>[],
    entries: readonly TopEntry[],
    withPillar: boolean,
  ): readonly TopEntry[] {
    let left = entries;
    for (const { value } of minions) {
      const reached = new Set(left.length > 0 ? this.matched(value, left, withPillar) : []);
      left = left.filter((entry) => !reached.has(entry));
    }
    return left;
  }

  /** Adds a minion for each alternative of its target. */
  private reach(entry: TopEntry, alternatives: readonly Term[][], withPillar: boolean): void {
    const { root, pattern: target } = entry;
    const reason: Reason = { sign: 'top_file', text: `the top file of the ${root} targets '${target}'` };
    const tried = alternatives.map((terms) => this.samples(terms));
    const found = tried.flatMap(
      (samples) => samples.find((one) => this.matched(one, [entry], withPillar).length > 0) ?? [],
    );
    for (const minion of found) this.minions.push({ value: this.withOwnFiles(minion), reason });
    if (found.length === 0)
      this.unreached.push({ target, root, why: this.whyNot(entry, alternatives, tried.flat()) });
  }

  private samples(terms: readonly Term[]): Dict[] {
    try {
      return samplesFor(terms, this.setting);
    } catch (error) {
      // The run reports a regex that cannot be read.
      if (error instanceof Fault) return [];
      throw error;
    }
  }

  private whyNot({ root }: TopEntry, alternatives: readonly Term[][], samples: readonly Dict[]): string {
    const terms = alternatives.flat();
    if (alternatives.length === 0) return 'it names a nodegroup that the config lacks, or cannot be parsed';
    if (terms.some(({ matcher }) => NEEDS_MINION.includes(matcher)))
      return 'only a real minion or master can judge it';
    if (root === 'pillar' && terms.some(isOfPillar)) return "the pillar's top file cannot see the pillar";
    const asksSystem = samples.length === 0 && terms.some(({ pattern }) => /^(os|kernel|lsb)/.test(pattern));
    if (!asksSystem) return 'no minion was found that matches it';
    return this.setting.isFixed ? 'it asks for another platform' : 'no platform has those grains';
  }

  /** A minion for each id and grain that has a file which the top file would name. */
  private addByFiles(): void {
    const { knownIds, usualId } = this.setting;
    const taken = new Set(this.listed.map(({ value }) => value.get('id')));
    for (const form of this.forms) {
      const { grain, root } = form;
      const values = form.values.filter((value) => grain !== undefined || !taken.has(value));
      const step = Math.ceil(values.length / MOST_BY_FILES);
      const chosen = values.filter((_, index) => index % step === 0);
      for (const value of chosen) {
        const id = grain === undefined ? value : (knownIds[0] ?? `${grain.replaceAll(':', '-')}-${value}`);
        const minion = Dict.of({
          id: id || usualId,
          grains: grain === undefined ? undefined : dataAt(grain.split(':'), value),
        });
        const text = `the top file of the ${root} gives it ${form.nameFor(value)}`;
        this.minions.push({ value: this.withOwnFiles(minion), reason: { sign: 'top_file', text } });
      }
      if (step > 1)
        this.notes.push(
          `${chosen.length} minions stand for the ${values.length} files ${form.nameFor('*')} of the ${root}`,
        );
    }
  }

  /** No tree has a file for an id that we made up, so it gets an empty one. */
  private withOwnFiles(minion: Dict): Dict {
    const { snapshot, fileRoots } = this.workspace;
    for (const form of this.forms.filter(({ grain }) => grain === undefined)) {
      const name = form.nameFor(str(minion.get('id') ?? null));
      const [field, roots] =
        form.root === 'pillar' ? ['pillar_files', snapshot.pillarRoots] : ['files', fileRoots];
      const tree = roots.tree(form.saltenv);
      if (!tree || findSls(tree, name) || /[*?[]/.test(name)) continue;
      minion.set(
        field,
        ((minion.get(field) ?? new Dict()) as Dict).set(`${name.replaceAll('.', '/')}.sls`, ''),
      );
    }
    return minion;
  }

  private matched(minion: Dict, entries: readonly TopEntry[], withPillar: boolean): TopEntry[] {
    const request = this.probe.copy().update(withGroups(minion, this.madeUpGroups));
    return matchedBy(this.workspace, request, entries, withPillar);
  }

  /** With no nodegroups at all, the master's config is elsewhere. Each group then holds one minion of its own name. */
  private wordsOf(name: string): string[] {
    const { groups, madeUpGroups } = this;
    if (groups === madeUpGroups && /^[\w.-]+$/.test(name)) madeUpGroups.set(name, `L@${name}`);
    const subject = { minion: { opts: Dict.of({ nodegroups: groups }) } } as Subject;
    return expandNodegroup(subject, name);
  }
}

function isOfPillar({ matcher }: Term): boolean {
  return matcher.startsWith('pillar');
}
