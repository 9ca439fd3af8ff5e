import { Fault } from '../base/fault.js';
import type { Item, Runner, Shared } from './runner.js';
import type { Output, TaskName } from './tasks.js';

/** An item's output, or the Fault that it ended with, such as a limit that cost its process its life. */
export type Finished<N extends TaskName> = { readonly item: Item<N> } & (
  | { readonly output: Output<N> }
  | { readonly fault: Fault }
);

const LARGEST_CHUNK = 64;
/** Milliseconds that no turn is shorter than. */
const SHORT_TURN = 20;
/** Chunks under way for each process: one that runs, and one that is ready for it. */
const CHUNKS_PER_PROCESS = 2;
/** The same while the reader waits for a slow one, as for a process that has yet to compile the templates. */
const MOST_PER_PROCESS = 8;
/** Milliseconds. While single items take longer, one process is left free for other callers. */
const SLOW_ITEM = 2000;

/** The size to try after a chunk of `size` fitted into a turn, and came back in `took` milliseconds. */
function grown(size: number, took: number): number {
  return Math.min(LARGEST_CHUNK, Math.ceil(size * Math.max(1.5, SHORT_TURN / took)));
}

/**
 * Runs a task for each of `items` on all of the runner's processes, and yields the results in order, a chunk at
 * a time. It works only a few chunks ahead of its reader, and starts no more once the reader stops or `signal` aborts.
 */
export async function* fanOut<N extends TaskName>(
  runner: Runner,
  name: N,
  shared: Shared<N>,
  items: readonly Item<N>[],
  signal?: AbortSignal,
): AsyncGenerator<Finished<N>[]> {
  let chunkSize = 1;
  let slow = false;
  let stopped = false;
  const going = (): boolean => !stopped && !signal?.aborted;

  async function runChunk(chunk: readonly Item<N>[]): Promise<Finished<N>[]> {
    const finished: Finished<N>[] = [];
    let most = chunk.length;
    while (finished.length < chunk.length && going()) {
      const rest = chunk.slice(finished.length, finished.length + most);
      const started = performance.now();
      try {
        const outputs = await runner.runSome(name, shared, rest, () => !going());
        finished.push(...outputs.map((output, index) => ({ item: rest[index], output })));
        // A chunk should fill about one turn, so that the cost of a message is shared among its items.
        if (outputs.length < rest.length) chunkSize = outputs.length;
        else if (outputs.length >= chunkSize) chunkSize = grown(chunkSize, performance.now() - started);
      } catch (error) {
        if (!(error instanceof Fault)) throw error;
        // Only by running them one at a time can we tell which item it was.
        if (rest.length === 1) finished.push({ item: rest[0], fault: error });
        most = 1;
      }
      slow = performance.now() - started > SLOW_ITEM;
    }
    return finished;
  }

  const underWay: Promise<Finished<N>[]>[] = [];
  let [next, running, isAwaited] = [0, 0, false];

  function startMore(): void {
    const width = slow ? Math.max(1, runner.size - 1) : runner.size * CHUNKS_PER_PROCESS;
    const ahead = isAwaited && !slow ? runner.size * MOST_PER_PROCESS : width;
    while (going() && next < items.length && running < width && underWay.length < ahead) {
      const chunk = items.slice(next, next + chunkSize);
      next += chunk.length;
      running++;
      const finished = runChunk(chunk);
      // Its failure is thrown when its turn comes, and is of no interest after the reader has left.
      finished.then(
        () => {
          running--;
          if (isAwaited && finished !== underWay[0]) startMore();
        },
        () => {},
      );
      underWay.push(finished);
    }
  }

  try {
    while (going() && (next < items.length || underWay.length > 0)) {
      startMore();
      isAwaited = true;
      const chunk = await underWay[0];
      isAwaited = false;
      underWay.shift();
      yield chunk;
    }
  } finally {
    stopped = true;
  }
}
