import type { Limits } from '../base/limits.js';
import type { Config } from '../config/load.js';
import { type Packed, pack } from './pack.js';
import type { Shapes } from './schemas.js';

/** All that a render process is told. It has no token, no remote and no path of the config. */
export interface Setup {
  readonly opts: Packed;
  readonly limits: Limits;
  readonly shapes: Shapes;
}

export async function setupOf({ opts, limits }: Config): Promise<Setup> {
  // TypeBox is slow to load, so the render processes are started first.
  const { SCHEMAS } = await import('./schemas.js');
  return { opts: pack(opts), limits, shapes: JSON.parse(JSON.stringify(SCHEMAS)) };
}
