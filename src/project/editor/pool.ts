import { Fault } from '../../base/fault.js';
import { Pool } from '../../service/pool/pool.js';
import type { IsAbandoned, Item, Shared } from '../../service/runner.js';
import type { Input, Output, TaskName } from '../../service/tasks.js';

/**
 * It lets a task end that nobody waits for any more. Each key abandons a check, and a new process would have lost
 * the warm caches that make the next one quick. The limits still end a runaway.
 */
export class PatientPool extends Pool {
  override async run<N extends TaskName>(
    name: N,
    input: Input<N>,
    isAbandoned?: IsAbandoned,
  ): Promise<Output<N>> {
    refuseIf(isAbandoned);
    return super.run(name, input);
  }

  override async runSome<N extends TaskName>(
    name: N,
    shared: Shared<N>,
    items: readonly Item<N>[],
    isAbandoned?: IsAbandoned,
  ): Promise<Output<N>[]> {
    refuseIf(isAbandoned);
    return super.runSome(name, shared, items);
  }
}

function refuseIf(isAbandoned: IsAbandoned | undefined): void {
  if (isAbandoned?.()) throw new Fault('overloaded', 'the caller has left');
}
