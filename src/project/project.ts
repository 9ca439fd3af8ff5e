/**
 * The project layer: what the command, the routes and programs ask of a whole repository.
 *
 *   Project     the roots of a folder or of a server, and the pool that renders them (this file, and open.ts)
 *   Scope       which minions are meant, and what is laid over the roots: unsaved texts, a pillar, an inventory
 *   View        a Scope on one snapshot. It is plain data, so that it can go to a render process (view.ts)
 *   Sources     a View's files, in any process; a Workspace is a View that can render, in a render process
 *   task        a function that runs there (tasks.ts)
 *
 * It prints nothing, and reads neither the current folder nor the environment. Its own process never renders, so a
 * render that passes a limit costs only a render process.
 */
import { Fault } from '../base/fault.js';
import type { Roots } from '../roots/roots.js';
import { fanOut } from '../service/fan-out.js';
import type { Item, Runner, Shared } from '../service/runner.js';
import type { Input, Output, TaskName } from '../service/tasks.js';
import type { FoundConfig } from './discover/layout.js';

export interface Progress {
  show(done: number): void;
  clear(): void;
}

/** Copy it with other members for one question, such as its own `signal`. */
export interface Project {
  readonly config: FoundConfig;
  readonly roots: Roots;
  readonly runner: Runner;
  readonly mayReadPillar: boolean;
  /** Where paths are given from. A server has none, since it never shows where its files lie. */
  readonly folder?: string;
  readonly signal?: AbortSignal;
  /** Told what was assumed or passed over, as soon as it is known. */
  readonly onNote?: (note: string) => void;
  readonly progress?: (label: string, total: number) => Progress;
}

/** A task for each of `items`. */
export interface Work<N extends TaskName> {
  /** Names it in the progress bar. */
  readonly label: string;
  readonly shared: Shared<N>;
  readonly items: readonly Item<N>[];
  /** The result for an item that cost its process its life, or passed another limit. */
  pastLimit(fault: Fault, item: Item<N>): Output<N>;
}

/** The first items tell nothing of the pace, since the cache still learns. That lasts for so many, but within these milliseconds. */
const WARM_UP = { items: 64, atLeast: 250, atMost: 2000 };
/** Milliseconds after that in which the pace is measured. */
const TRIAL = 150;
/** Milliseconds of work that must be left for each process. A new one needs some of that to start and warm up. */
const WORTH_A_PROCESS = 750;
const FEWEST_ITEMS = 16;

export function misuse(detail: string, suggestions: string[] = []): Fault {
  return new Fault('bad_request', detail, { suggestions });
}

export function tell({ onNote }: Project, notes: readonly string[]): void {
  for (const note of notes) onNote?.(note);
}

export function run<N extends TaskName>(
  { runner, signal }: Project,
  name: N,
  input: Input<N>,
): Promise<Output<N>> {
  return runner.run(name, input, () => signal?.aborted === true);
}

/** Gives each item's result to `take`, in order, on as many cores as pay. Fails as the first item that fails. */
export async function runEach<N extends TaskName>(
  project: Project,
  name: N,
  { label, shared, items, pastLimit }: Work<N>,
  take: (result: Output<N>, index: number) => void,
): Promise<void> {
  const { runner, signal, progress } = project;
  const bar = progress?.(label, items.length);
  let began: number | undefined;
  let done = 0;
  let warm: { at: number; done: number } | undefined;
  try {
    for await (const chunk of fanOut(runner, name, shared, items, signal)) {
      for (const one of chunk) {
        if ('fault' in one && one.fault.code !== 'limit') throw one.fault;
        take('fault' in one ? pastLimit(one.fault, one.item) : one.output, done++);
        bar?.show(done);
      }
      began ??= performance.now();
      const [now, left] = [performance.now(), items.length - done];
      if (now - began > (done < WARM_UP.items ? WARM_UP.atMost : WARM_UP.atLeast)) warm ??= { at: now, done };
      if (warm && now - warm.at > TRIAL && left >= FEWEST_ITEMS) {
        const pace = (now - warm.at) / (done - warm.done);
        runner.grow(Math.floor((left * pace) / WORTH_A_PROCESS));
      }
    }
  } finally {
    bar?.clear();
  }
  // A part must never pass for the whole.
  if (done < items.length) throw new Fault('overloaded', 'the caller has left');
}
