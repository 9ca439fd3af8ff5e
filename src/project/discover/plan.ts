import { Fault } from '../../base/fault.js';
import type { Input, Output } from '../../service/tasks.js';
import { type Project, run } from '../project.js';

type Planner = 'planCheck' | 'planPreview';

/** Runs a task that finds the minions. A top file that costs it its process is left to the runs, which then report it. */
export async function discover<N extends Planner>(
  project: Project,
  name: N,
  input: Input<N>,
): Promise<Output<N>> {
  try {
    return await run(project, name, input);
  } catch (error) {
    if (!(error instanceof Fault && error.code === 'limit')) throw error;
    return run(project, name, { ...input, withoutTopFiles: true });
  }
}
