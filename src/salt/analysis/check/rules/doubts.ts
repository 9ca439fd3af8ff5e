import type { Dict } from '../../../../semantics/values/dict.js';
import type { RenderContext } from '../../../context/render-context.js';
import { placeOf, textOrNothing } from '../../../files/faults.js';
import type { Visit } from '../../../states/visits.js';

/** The states whose arguments may be others on the minion. */
export interface Doubts {
  /** Equal only for doubts of the same states. */
  readonly key: string;
  has(chunk: Dict): boolean;
}

export const ALL_DOUBTED: Doubts = { key: 'all', has: () => true };
const NO_DOUBTS: Doubts = { key: 'none', has: () => false };

/**
 * A state's arguments may be others after a branch on an unknown
 * value in its own file, in one that this imports or in the pillar, and if a file that we saw only in part extends states.
 * Call it before the managed templates render, since their branches change no argument.
 */
export function doubtsOf({ journal, trace }: RenderContext, visits: readonly Visit[]): Doubts {
  const imports = trace?.imported ?? [];
  const places = journal.warnings.filter(({ code }) => code === 'unknown_branch').map(({ place }) => place);
  if (places.length === 0 && visits.every(({ file, rendered }) => rendered || !file)) return NO_DOUBTS;
  const branched = new Set(places.map((place) => place?.file));
  const doubted = new Set(branched);
  for (const { file, by } of imports) if (branched.has(file)) doubted.add(by);
  const ofStates = new Set<string | undefined>([
    ...visits.map(({ file }) => file?.path),
    ...imports.map(({ file }) => file),
  ]);
  const everywhere =
    places.some((place) => place?.inPillar) ||
    [...branched].some((path) => !ofStates.has(path)) ||
    visits.some(
      ({ file, rendered }) =>
        file && (!rendered || doubted.has(file.path)) && /\bextend\b/.test(textOrNothing(file)),
    );
  if (everywhere) return ALL_DOUBTED;
  if (doubted.size === 0) return NO_DOUBTS;
  const pathsOfSls = new Map(visits.map(({ sls, file }) => [sls, file?.path]));
  const names = [...pathsOfSls].flatMap(([sls, path]) => (doubted.has(path ?? '') ? sls : []));
  return {
    key: JSON.stringify([names, ...doubted]),
    has: (chunk) =>
      names.includes(String(chunk.get('__sls__'))) ||
      chunk.keys().some((key) => doubted.has(placeOf(chunk, key)?.file ?? '')),
  };
}
