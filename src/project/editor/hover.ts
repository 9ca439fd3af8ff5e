/** What there is to say of a place: an expression's values, and the signature or the meaning of a name. */
import type { Origin } from '../../base/origin.js';
import { unansweredCalls, type Warning } from '../../salt/context/journal.js';
import { traverse } from '../../salt/data/traverse.js';
import { FIXED_PROFILES } from '../../salt/releases/profiles.js';
import { OTHER_VARIABLES, PATH_VARIABLE_NAMES, PATH_VARIABLES } from '../../salt/releases/variables.js';
import { repr } from '../../semantics/operations/print.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Host } from '../../service/host.js';
import { type Project, run } from '../project.js';
import { mendedView } from './mended.js';
import {
  type Position,
  type PositionQuestion,
  type Range,
  type Reader,
  readersOf,
  type Span,
  waysOf,
} from './question.js';
import { holds, isInside, rangeOfPlace } from './ranges.js';
import { type Callable, callableAt } from './signatures.js';
import {
  enteredIn,
  givenToSls,
  isObserved,
  type Observation,
  observe,
  type Subject,
  subjectOf,
  targetIn,
  wordsOf,
} from './watch/observe.js';
import type { Sight } from './watch/sights.js';
import { inLines, shortened } from './watch/sketch.js';

/** The line that set a value, or where it came from if no file has it. */
export type Setter = Span | 'pillar' | 'grains' | 'opts';

export interface HoverValue {
  readonly type: string;
  /** As Python writes it, and masked. It may have several lines. */
  readonly text: string;
  /** What set it, and then what that replaced. */
  readonly setBy: readonly Setter[];
}

/** The minions, or the releases, for which an expression gives the same. */
export interface Group {
  readonly names: string[];
  /** Several in a loop or a macro, and none if they never get there. */
  readonly values: readonly HoverValue[];
  readonly hasMore: boolean;
  /** Whether there are no values since their render fails first. */
  readonly hasFailed: boolean;
}

export interface Hover {
  readonly range: Range;
  readonly callable?: Callable;
  /** For a variable that Salt gives. */
  readonly meaning?: string;
  /** That of the shown minion comes first. */
  readonly byMinion: readonly Group[];
  /** For a path variable on which Salt's releases do not agree. */
  readonly byRelease: readonly Group[];
  /** How many more minions get the file. */
  readonly untried: number;
  /** What was assumed. */
  readonly notes: readonly string[];
}

interface Input extends Subject {
  readonly position: Position;
  readonly readers: readonly Reader[];
  readonly patience: number;
}

interface Tried {
  readonly reader: Reader;
  readonly observation: Observation;
}

const LONGEST_VALUE = 4000;
const MOST_SETTERS = 4;
const MENDED = 'the file does not parse, so its broken tags were left out';

/** After `patience` milliseconds it renders the file for no further minion. Nothing if there is nothing to say. */
export async function hoverAt(
  project: Project,
  question: PositionQuestion,
  patience = 500,
): Promise<Hover | undefined> {
  const { position, leftOut = 0 } = question;
  const readers = readersOf(question);
  const hover = await run(project, 'findHover', { ...subjectOf(question), position, readers, patience });
  return hover && { ...hover, untried: hover.untried + leftOut };
}

/** For the first minion alone, by the first of its ways that loads the file. */
export function findOwnHover(question: PositionQuestion, host: Host): Hover | undefined {
  const [subject, ways] = [subjectOf(question), waysOf(question)];
  const serves = (way: Reader): boolean => {
    const observed = observe(subject, way, host);
    if (!observed.sights?.template) return false;
    // A template that was given no variables has no result to agree with, and its state may have them.
    const isBare = way.through !== undefined && !targetIn(way.through).context;
    return !(isBare && observed.faults.some(({ code }) => code === 'undefined'));
  };
  const reader = ways.find(serves) ?? ways[0];
  return findHover({ ...subject, position: question.position, readers: [reader], patience: 0 }, host);
}

export function findHover(input: Input, host: Host): Hover | undefined {
  const view = mendedView(input, input.readers[0].minion, host);
  const hover = hoverIn(view ? { ...input, view } : input, host);
  return view && hover?.byMinion.length ? { ...hover, notes: [...hover.notes, MENDED] } : hover;
}

function hoverIn(input: Input, host: Host): Hover | undefined {
  const { position, readers, patience } = input;
  const deadline = performance.now() + patience;
  const named = callableAt(input, readers[0].minion, position, host);
  const nothing = { byMinion: [], byRelease: [], untried: 0, notes: [] };
  if (named?.callable.kind === 'states') return { ...named, ...nothing };

  const tried: Tried[] = [];
  let untried = 0;
  for (const reader of readers) {
    if (reader !== readers[0] && performance.now() > deadline && !isObserved(input, reader)) untried++;
    else {
      const observation = observe(input, reader, host);
      if (observation.sights) tried.push({ reader, observation });
    }
  }
  const around = tried.flatMap(({ observation }) =>
    observation.sights.all.filter(({ range }) => holds(range, position)),
  );
  // A function is shown with what its call gave.
  const sight = innermost(named ? around.filter((one) => !isOnlyCallee(one)) : around);
  if (!sight) return named && { ...named, ...nothing };

  const { range, name = '' } = sight;
  const first = tried.find(({ observation }) => sightAt(observation, range)) ?? tried[0];
  const isGiven = sight.kind === 'read' && !isSetInFile(first.observation, name);
  return {
    range,
    callable: named?.callable,
    meaning: isGiven
      ? [...PATH_VARIABLES, ...OTHER_VARIABLES].find((one) => one.name === name)?.meaning
      : undefined,
    byMinion: grouped(
      tried.map(({ reader, observation }) => groupOf(reader.minion.name, observation, range)),
    ),
    byRelease: isGiven && PATH_VARIABLE_NAMES.includes(name) ? byRelease(input, first, sight, host) : [],
    untried,
    notes: notesOn(first.reader, first.observation, range),
  };
}

function innermost(sights: readonly Sight[]): Sight | undefined {
  return sights.reduce<Sight | undefined>(
    (inner, sight) => (!inner || isInside(sight.range, inner.range) ? sight : inner),
    undefined,
  );
}

function isOnlyCallee({ values }: Sight): boolean {
  return [...values.values()].every(({ sketch }) => 'word' in sketch && sketch.word === `<${sketch.type}>`);
}

function isSetInFile({ sights }: Observation, name: string): boolean {
  return sights.template?.program.names.includes(name) ?? false;
}

function sightAt({ sights }: Observation, range: Range): Sight | undefined {
  return sights.all.find((sight) => isInside(sight.range, range) && isInside(range, sight.range));
}

function groupOf(name: string, observation: Observation, range: Range): Group {
  const sight = sightAt(observation, range);
  const values = [...(sight?.values.values() ?? [])].map(({ sketch, scene, origin }) => ({
    type: sketch.type,
    text: shortened(inLines(sketch, observation.veils.of(scene)), LONGEST_VALUE),
    setBy: settersOf(observation, origin).slice(0, MOST_SETTERS),
  }));
  return {
    names: [name],
    values,
    hasMore: sight?.hasMore ?? false,
    hasFailed: !sight && enteredIn(observation) === undefined,
  };
}

/** By what is shown, so that two minions' secrets are not told apart. */
function grouped(groups: readonly Group[]): Group[] {
  const joined = new Map<string, Group>();
  for (const group of groups) {
    const key = JSON.stringify([group.values, group.hasMore, group.hasFailed]);
    if (!joined.get(key)?.names.push(...group.names)) joined.set(key, group);
  }
  return [...joined.values()];
}

function settersOf(observation: Observation, origin: Origin | undefined): Setter[] {
  const setters: Setter[] = [];
  const add = ({ place, source }: Origin): void => {
    if (place)
      setters.push({ root: place.inPillar ? 'pillar' : 'states', file: place.file, ...rangeOfPlace(place) });
    else if (source !== 'file' && source !== 'context') setters.push(source);
  };
  let hasPillar = false;
  for (let step = origin; step; step = step.overrode) {
    // A kept render outlives a move of the pillar's lines, so those are looked up afresh.
    const fresh = step.source === 'pillar' && step.key ? originInPillar(observation, step.key) : undefined;
    for (let own = fresh; own; own = own.overrode) add(own);
    if (!fresh && !(hasPillar && step.place?.inPillar)) add(step);
    hasPillar ||= fresh !== undefined;
  }
  return [...new Map(setters.map((setter) => [JSON.stringify(setter), setter])).values()];
}

function originInPillar({ session, sights }: Observation, path: string): Origin | undefined {
  if (sights.root === 'pillar') return undefined;
  const cut = path.lastIndexOf(':');
  const parent = cut < 0 ? session.pillar : traverse(session.pillar, path.slice(0, cut));
  return parent instanceof Dict ? parent.originOf(path.slice(cut + 1)) : undefined;
}

function byRelease(
  input: Input,
  { reader, observation }: Tried,
  { range, name = '' }: Sight,
  host: Host,
): Group[] {
  const jobs = [...(sightAt(observation, range)?.values.values() ?? [])].map(({ scene }) => scene.job);
  const own = jobs.length === 1 && jobs[0].file.path === input.file && !reader.through ? jobs[0] : undefined;
  const profiles = FIXED_PROFILES.filter((profile) => profile !== 'default');
  const groups = profiles.flatMap((profile) => {
    const release = profile.replace('salt-', '');
    const given = own && givenToSls(input, reader, own, { name, profile }, host);
    if (given !== undefined) {
      const values = [{ type: 'str', text: repr(given), setBy: [] }];
      return { names: [release], values, hasMore: false, hasFailed: false };
    }
    const observed = observe(input, reader, host, profile);
    const group = observed.sights && groupOf(release, observed, range);
    // A release that fails before it gets there says nothing of this variable.
    return group?.values.length ? group : [];
  });
  return grouped(groups);
}

function notesOn({ isAlone }: Reader, observation: Observation, range: Range): string[] {
  const { warnings, sights } = observation;
  const here = warnings.filter(
    ({ code, place }) =>
      ['stand_in', 'unanswered'].includes(code) &&
      place?.file === sights.file &&
      holds(range, rangeOfPlace(place).start),
  );
  // Only a warning gives a call's name masked.
  const calls = [...(sightAt(observation, range)?.values.values() ?? [])].map(({ sketch }) => sketch.call);
  const isCause = ({ detail }: Warning): boolean =>
    unansweredCalls([detail]).some((fun) => calls.includes(fun));
  const causes = here.length > 0 ? [] : warnings.filter(isCause);
  const unknown = here.length + causes.length === 0 && calls.some(Boolean) && !isAlone;
  return [
    ...new Set([...here, ...causes].map((warning) => wordsOf(observation, warning))),
    ...(unknown ? ['it rests on what only the real minion or master knows'] : []),
    ...(isAlone ? ['the file is rendered on its own, and not as a part of a run'] : []),
  ];
}
