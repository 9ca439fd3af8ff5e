/**
 * Lets a cache learn what some work read. Whatever holds an input calls `tell` as it is read, with a Look
 * by which the same read can be made again later. A render is synchronous, so one list of watchers serves all layers.
 */
import type { Value } from './object.js';

/** One way to read a subject, such as "the value of this key". */
export interface Look<Subject extends object = never> {
  observe(subject: Subject, key: Value): Value | undefined;
  /** Whether the read takes in all that a dict holds, at any depth. */
  readonly whole?: boolean;
  /** Whether the work only decides by what it gives, so that none of that can show in a result. */
  readonly onlyDecides?: boolean;
}

export interface Watcher {
  saw(subject: object, look: Look, key: Value): void;
  /** The work depends on something that no Look can check. */
  spoil(): void;
}

const NOBODY: readonly Watcher[] = [];

let watchers = NOBODY;

export function tell<Subject extends object>(subject: Subject, look: Look<Subject>, key: Value = null): void {
  const listening = watchers;
  if (listening === NOBODY) return;
  // A watcher reads the subject itself, and nobody must hear of that.
  watchers = NOBODY;
  try {
    for (const watcher of listening) watcher.saw(subject, look, key);
  } finally {
    watchers = listening;
  }
}

export function isWatched(): boolean {
  return watchers !== NOBODY;
}

export function spoilWatchers(): void {
  for (const watcher of watchers) watcher.spoil();
}

/** Runs `work` with one more watcher. */
export function watching<T>(watcher: Watcher, work: () => T): T {
  return heardBy([...watchers, watcher], work);
}

/** For work whose result the caller has reported by a Look of its own. */
export function unwatched<T>(work: () => T): T {
  return watchers === NOBODY ? work() : heardBy(NOBODY, work);
}

function heardBy<T>(listening: readonly Watcher[], work: () => T): T {
  const outer = watchers;
  watchers = listening;
  try {
    return work();
  } finally {
    watchers = outer;
  }
}
