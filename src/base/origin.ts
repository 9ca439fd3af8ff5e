import type { Place } from './fault.js';
import type { Extent } from './lines.js';

/** What set a dict's entry or a list's item. Only a traced render records origins. */
export interface Origin {
  readonly source: 'file' | 'pillar' | 'grains' | 'opts' | 'context';
  /** For a file: the entry's key, or the list's item. */
  readonly place?: Place;
  /** The entry's value, for loaded text. Few are ever asked for, so it is found only then. */
  readonly valuePlace?: () => Place | undefined;
  /** For loaded text: all of it, and where the entry's key and value stand there. */
  readonly written?: { readonly text: string; readonly key: Extent; readonly value: Extent };
  /** For the others: the colon path. */
  readonly key?: string;
  /** What this entry replaced. */
  readonly overrode?: Origin;
}

const ORIGINS = Symbol('origins');

type WithOrigins = readonly unknown[] & { [ORIGINS]?: (Origin | undefined)[] };

/**
 * The origins of a list's items, by their index when the list was loaded. The list holds them itself, since a WeakMap
 * would keep each render's source map alive until V8's next full collection.
 */
export const itemOrigins = {
  get: (list: WithOrigins): (Origin | undefined)[] | undefined => list[ORIGINS],
  set(list: WithOrigins, origins: (Origin | undefined)[]): void {
    list[ORIGINS] = origins;
  },
};

/** `origin`, with other fields. A spread would lose those that a class works out on demand. */
export function amended(origin: Origin | undefined, fields: Partial<Origin>): Origin {
  const { source = 'file', place, valuePlace, written, key, overrode } = origin ?? {};
  return { source, place, valuePlace, written, key, overrode, ...fields };
}

/** The history `newer`, followed by what `older` adds to it. */
export function overriding(newer: Origin, older: Origin | undefined): Origin {
  const history: Origin[] = [];
  for (const start of [newer, older]) {
    for (let step = start; step; step = step.overrode) {
      const { source, place, valuePlace, written, key } = step;
      const known = history.some(
        (seen) =>
          seen.source === source &&
          seen.key === key &&
          seen.place?.file === place?.file &&
          seen.place?.line === place?.line,
      );
      if (!known) history.push({ source, place, valuePlace, written, key });
    }
  }
  return history.reduceRight((overrode, step) => ({ ...step, overrode }));
}
