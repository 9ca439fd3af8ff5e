/** What each lookup and each import of a render came to. It holds names and places, and never a value. */
import type { Place } from '../../base/fault.js';
import type { Origin } from '../../base/origin.js';
import { detached } from '../files/reuse/detached.js';

export interface Lookup {
  readonly place: Place;
  /** A `file` is a key that a file has set, such as a map's. */
  readonly source: Origin['source'] | 'import';
  /** The colon path in the pillar, the grains or the options, or the path of the imported file. */
  readonly key?: string;
  /** The keys in files that set the value, or that the pillar overrode. The latest comes first. */
  readonly origins: readonly Place[];
}

/** The part of a Journal that it needs. */
interface Notes {
  readonly lookups: Lookup[];
  readonly running: { place(): Place | undefined } | undefined;
}

export function noteLookup({ lookups, running }: Notes, origin: Origin | undefined): void {
  const place = origin && running?.place();
  if (!origin || !place) return;
  // A kept render outlives a move of the pillar's lines, so it must know the pillar's keys by name alone.
  const origins = placesOf(origin).filter(({ inPillar }) => !inPillar || (place.inPillar && !origin.key));
  lookups.push({ place: bare(place), source: origin.source, key: detached(origin.key), origins });
}

export function noteImport({ lookups }: Notes, from: Place, path: string): void {
  lookups.push({ place: bare(from), source: 'import', key: detached(path), origins: [] });
}

/** Where an entry was set, and then where those were that it replaced. */
export function placesOf(origin: Origin | undefined): Place[] {
  const places: Place[] = [];
  for (let step = origin; step; step = step.overrode) if (step.place) places.push(bare(step.place));
  return places;
}

/** Without its file's text. */
export function bare({ file, line, column, endLine, endColumn, literal, inPillar }: Place): Place {
  return { file, line, column, endLine, endColumn, literal, inPillar: inPillar === true };
}

/** A loop makes the same lookup many times. */
export function distinct(lookups: Lookup[]): Lookup[] {
  if (lookups.length < 2) return lookups;
  const spot = (place?: Place): string => `${place?.file}:${place?.line}:${place?.column}`;
  const keyOf = ({ place, source, key, origins }: Lookup): string =>
    `${spot(place)} ${source} ${key} ${spot(origins[0])}`;
  // Of two alike, the later has the origins.
  return [...new Map(lookups.map((lookup) => [keyOf(lookup), lookup])).values()];
}
