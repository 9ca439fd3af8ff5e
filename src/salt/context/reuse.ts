/**
 * The cache by path and context. A file's result is kept with what its render really read, in order. It is used again
 * wherever the same reads give the same values, so a file that never reads the host's name serves a whole fleet.
 *
 * Its parts are in files/reuse/:
 *
 *   inputs.ts     makes a read, and spells its value out for comparing
 *   recording.ts  notes the reads of a running render, and whether it changed what it read
 *   variants.ts   finds the result that fits, and store.ts bounds how many are kept
 *   frozen.ts     keeps a result out of the templates' reach
 *
 * Work that spans many files is kept by the same rule, on top of those files' own results: a minion's pillar
 * (pillar/kept.ts), its top file's names (top/kept.ts), stretches of its highstate (states/stretches.ts), its low chunks
 * (states/stencil.ts), and what is done for each of them (states/each-chunk.ts).
 *
 * test/salt/reuse*.test.ts hold every reply to the one that `cache: false` gives.
 */

import { Fault } from '../../base/fault.js';
import { spend, stepsSpent } from '../../base/limits.js';
import type { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { unwatched, watching } from '../../semantics/values/watch.js';
import { type FileRead, isNotingReads, noteRead, notingReads } from '../files/reads.js';
import { detached } from '../files/reuse/detached.js';
import { Frozen } from '../files/reuse/frozen.js';
import { unseenAmong } from '../files/reuse/inputs.js';
import { Recording } from '../files/reuse/recording.js';
import type { SharedStore, Store } from '../files/reuse/store.js';
import { inputsOf } from '../releases/watched.js';
import { JournalMark, type KeptWarnings } from './kept-warnings.js';
import { distinct, type Lookup } from './lookups.js';
import type { Reached } from './reached.js';
import type { RenderContext } from './render-context.js';
import type { Imported } from './trace.js';
import { watches } from './watcher.js';

/** What some work gave. `rest` must never change, and must hold nothing of the request. */
export interface Outcome<Rest> {
  readonly values: readonly Value[];
  readonly rest: Rest;
  /** Whether it must not be kept, although the work around it may be. */
  readonly isOnce?: boolean;
  /** Whether it comes from the store, so that the work did not run. */
  readonly wasKept?: boolean;
}

export interface Reusable<Rest> {
  /** All that the work depends on, beside what it reads of `roots` and of the context. */
  readonly key: string;
  readonly roots: readonly object[];
  run(): Outcome<Rest>;
  /** `rest` as it may be kept, if not as it is. */
  keep?(rest: Rest): Rest;
  /** Bytes, roughly. */
  sizeOf(values: Frozen, rest: Rest): number;
}

/** Bytes, roughly. */
const REACHED_SIZE = 100;

interface Kept<Rest> {
  readonly values: Frozen;
  readonly rest: Rest;
  readonly logs: readonly Dict[];
  readonly warnings: KeptWarnings | undefined;
  readonly reached: readonly Reached[];
  readonly lookups: readonly Lookup[];
  readonly imported: readonly Imported[];
  /** Empty unless a preview was listening. */
  readonly files: readonly FileRead[];
  readonly failures: number;
  readonly steps: number;
}

/** The store for work that spans many files. There is none with a tree's own renderers, since no Look tells which a minion has. */
export function storeForMany(context: RenderContext): SharedStore | undefined {
  return context.store && !context.site.python?.hasRenderers(context) ? context.store : undefined;
}

/** The outcome of `work`, from `store` if an earlier run read the same values. */
export function reuse<Rest>(
  context: RenderContext,
  store: Store,
  work: Reusable<Rest>,
  ofRelease: readonly object[] = [],
): Outcome<Rest> {
  // This may compile the pillar, and what that leaves in the journal is no part of the work.
  const ofContext = context.inputs();
  const mark = new JournalMark(context.journal);
  const roots = [...ofContext, ...work.roots, ...ofRelease, mark];
  const spent = stepsSpent();
  const key = keyOf(work, roots, mark);
  const found = withoutFaults(() => store.find<Kept<Rest>>(key, roots));
  if (found === 'full') return work.run();
  if (!found) return record(context, store, { ...work, key }, new Recording(roots, store.lasts), mark);
  const { result: kept, inputs } = found;
  const { watcher } = context.journal;
  if (watcher && (kept.failures > 0 || kept.reached.some((one) => watches(watcher, one)))) return work.run();
  for (const entry of kept.logs) context.journal.addLog(entry.lazyCopy());
  kept.warnings?.tell(context.journal);
  for (const reached of kept.reached) context.journal.reached.push(reached);
  for (const lookup of kept.lookups) context.journal.lookups.push(lookup);
  for (const imported of kept.imported) context.trace?.imported.push(imported);
  for (const file of kept.files) noteRead(file);
  context.journal.failures += kept.failures;
  const values = kept.values.thaw(inputs);
  // So the limit on steps holds alike, whatever was kept.
  spend(kept.steps - (stepsSpent() - spent));
  return { values, rest: kept.rest, wasKept: true };
}

/**
 * `reuse` for a key that starts with the `setting`, and not the `situation`. The result serves each release that agrees on all that
 * the work read of its own.
 */
export function reuseInAnyRelease<Rest>(
  context: RenderContext,
  store: Store,
  work: Reusable<Rest>,
): Outcome<Rest> {
  return reuse(context, store, work, inputsOf(context.release));
}

/**
 * Only a preview pays for the list of files, so its results are kept apart. The pillar may have met an unknown value
 * since the work's own key was made.
 */
function keyOf({ key }: Reusable<unknown>, roots: readonly object[], { unknown }: JournalMark): string {
  return `${isNotingReads() ? 'noted ' : ''}${unknown ? '?' : ''}${unseenAmong(roots)}${key}`;
}

/** A read that fails is left to the work itself, which knows its place. */
function withoutFaults<T>(find: () => T): T | undefined {
  try {
    return find();
  } catch (error) {
    if (error instanceof Fault && error.code !== 'limit') return undefined;
    throw error;
  }
}

function sizeOfLogs(logs: readonly Dict[]): number {
  return logs.reduce((sum, entry) => sum + 300 + (entry.get('message') as string).length, 0);
}

function record<Rest>(
  { journal, trace }: RenderContext,
  store: Store,
  work: Reusable<Rest>,
  recording: Recording,
  mark: JournalMark,
): Outcome<Rest> {
  const [firstLog, firstLookup, firstStep] = [journal.logs.length, journal.lookups.length, stepsSpent()];
  const [firstReached, firstImported] = [journal.reached.length, trace?.imported.length];
  const earlierFailures = journal.failures;
  const reads = isNotingReads() ? new Set<FileRead>() : undefined;
  const outcome = watching(recording, () => (reads ? notingReads(reads, () => work.run()) : work.run()));
  if (outcome.isOnce || mark.hadOtherEffects || !recording.isSound()) return outcome;
  const steps = stepsSpent() - firstStep;
  const copyText = store.lasts ? detached : undefined;
  const values = unwatched(() => Frozen.of(outcome.values, recording.inputs, copyText));
  const rest = values && work.keep ? work.keep(outcome.rest) : outcome.rest;
  const warnings = unwatched(() => mark.left());
  spend(firstStep + steps - stepsSpent());
  if (!values) return outcome;
  if (warnings || values.holdsUnknown) unwatched(() => recording.saw(mark, JournalMark.PAST, null));
  const logs = journal.logs
    .slice(firstLog)
    .map((entry) => (copyText ? entry.copy(copyText) : entry).lazyCopy());
  const reached = journal.reached.slice(firstReached);
  const lookups = distinct(journal.lookups.slice(firstLookup));
  const imported = trace?.imported.slice(firstImported) ?? [];
  const files = [...(reads ?? [])].map(({ path, hash }) => ({ path: detached(path), hash }));
  store.add<Kept<Rest>>(
    work.key,
    recording,
    {
      values,
      rest,
      logs,
      warnings,
      reached,
      lookups,
      imported,
      files,
      failures: journal.failures - earlierFailures,
      steps,
    },
    () =>
      work.sizeOf(values, rest) +
      sizeOfLogs(logs) +
      (warnings?.size ?? 0) +
      (reached.length + 3 * lookups.length + imported.length + files.length) * REACHED_SIZE,
  );
  return outcome;
}
