/** The sightings of all minions, each once, with the minions that have it. */
import type { Reached } from '../../salt/context/reached.js';
import type { Host } from '../../service/host.js';
import type { Minion } from '../check/plan.js';
import type { Run } from '../check/result.js';
import { hasTopFile, stateNames } from '../discover/entry-points.js';
import { type Project, run, runEach } from '../project.js';
import type { View } from '../view.js';
import { Workspace } from '../workspace.js';
import { bearsOn } from './bearing.js';
import { type Fact, LEADING, type Subject } from './model.js';
import { sight } from './sightings.js';

/** Minions are given by their places in the fleet's list. */
export interface Seen {
  readonly facts: readonly { readonly fact: Fact; readonly minions: ReadonlySet<number> }[];
  /** By root and path, and then by the arms that they entered. */
  readonly reached: ReadonlyMap<string, ReadonlyMap<string, ReadonlySet<number>>>;
  /** What the runs did not get to, as sentences. */
  readonly notes: readonly string[];
}

export interface Fleet {
  readonly view: View;
  readonly minions: readonly Minion[];
}

interface Sighted {
  readonly facts: readonly Fact[];
  readonly reached: readonly Reached[];
  readonly failed: readonly string[];
  readonly unseenPillars: readonly string[];
}

const MOST_NAMED = 3;

/** With no subject, the facts that tell what is in use: the pillar's keys, and the files and keys that were read. */
export function sightRun(
  { view, subject, item }: { view: View; subject?: Subject; item: Run },
  host: Host,
): Sighted | undefined {
  return sight(Workspace.of(view, host), item, (sightings) => {
    const keys = !subject || subject.kind === 'pillar' ? sightings.keys(subject?.name) : [];
    const isWanted = (fact: Fact): boolean =>
      subject ? bearsOn(fact, subject) : fact.kind === 'pillar' || LEADING.includes(fact.kind);
    return {
      facts: [...keys, ...sightings.facts().filter(isWanted)],
      reached: sightings.reached(),
      failed: sightings.failed(),
      unseenPillars: sightings.unseenPillars(),
    };
  });
}

/** With no top file, the SLS files that are each run alone. */
export function listAlone(
  { view, minion }: { view: View; minion: Minion },
  host: Host,
): string[] | undefined {
  const workspace = Workspace.of(view, host);
  const request = workspace.requestOf(minion);
  return request.has('sls') || hasTopFile(workspace, request) ? undefined : stateNames(workspace);
}

export async function runsOf(project: Project, { view, minions }: Fleet): Promise<Run[]> {
  const alone = await run(project, 'listAlone', { view, minion: minions[0] });
  return minions.flatMap((minion) => alone?.map((sls) => ({ minion, sls: [sls] })) ?? { minion });
}

export async function sightFleet(project: Project, fleet: Fleet, subject?: Subject): Promise<Seen> {
  const facts = new Map<string, { fact: Fact; minions: Set<number> }>();
  const reached = new Map<string, Map<string, Set<number>>>();
  const [failed, unseenPillars, stopped] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const items = await runsOf(project, fleet);
  const numbers = new Map(fleet.minions.map((minion, number) => [minion, number]));
  const work = {
    label: 'indexing',
    shared: { view: fleet.view, subject },
    items,
    pastLimit: () => undefined,
  };
  await runEach(project, 'sightRun', work, (sighted, index) => {
    const { minion } = items[index];
    const number = numbers.get(minion) as number;
    if (!sighted) return void stopped.add(minion.name);
    for (const fact of sighted.facts)
      entryOf(facts, JSON.stringify(fact), { fact, minions: new Set() }).minions.add(number);
    for (const { root, file, entered } of sighted.reached)
      entryOf(entryOf(reached, `${root} ${file}`, new Map()), entered, new Set()).add(number);
    for (const file of sighted.failed) failed.add(file);
    for (const source of sighted.unseenPillars) unseenPillars.add(source);
  });
  const notes = [
    ...noteOn(failed, 'a render stops in these files, so what the rest of them computes is not known'),
    ...noteOn(stopped, 'the runs of these minions were not finished'),
    ...noteOn(unseenPillars, 'these sources of the pillar were not run, and may name files or keys'),
  ];
  return { facts: [...facts.values()], reached, notes };
}

function entryOf<T>(map: Map<string, T>, key: string, fresh: T): T {
  if (!map.has(key)) map.set(key, fresh);
  return map.get(key) as T;
}

/** A sentence that names the first few. None if there are none. */
export function noteOn(names: Iterable<string>, text: string): string[] {
  const all = [...new Set(names)].sort();
  const more = all.length > MOST_NAMED ? ` and ${all.length - MOST_NAMED} more` : '';
  return all.length > 0 ? [`${text}: ${all.slice(0, MOST_NAMED).join(', ')}${more}`] : [];
}
