import type { Input, Output, TaskName } from './tasks.js';

/** A task that is run over many items takes each as its input's `item`. */
export type Item<N extends TaskName> = Input<N> extends { item: infer I } ? I : never;
export type Shared<N extends TaskName> = Omit<Input<N>, 'item'>;

/** Whether nobody waits for a task any more. It is asked, since an AbortSignal would cost every request. */
export type IsAbandoned = () => boolean;

/** Where tasks run: the pool of render processes. */
export interface Runner {
  /** How many tasks run at once. */
  readonly size: number;
  /** An abandoned task fails with `overloaded`, unless it ends soon. */
  run<N extends TaskName>(name: N, input: Input<N>, isAbandoned?: IsAbandoned): Promise<Output<N>>;
  /** Runs a task for the first of `items` and as many more as fit in one short turn. It gives way to `run`. */
  runSome<N extends TaskName>(
    name: N,
    shared: Shared<N>,
    items: readonly Item<N>[],
    isAbandoned?: IsAbandoned,
  ): Promise<Output<N>[]>;
  /** Starts processes until there are `size`, or as many as the settings allow. */
  grow(size: number): void;
  /**
   * For a series of tasks that goes on beside the others. A command runs them all in its second process, so that each
   * of the two reads and compiles only what its own part needs.
   */
  aside(): Runner;
  close(): Promise<void>;
}
