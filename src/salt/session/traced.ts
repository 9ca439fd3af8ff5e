import type { Dict } from '../../semantics/values/dict.js';
import type { Environments } from '../files/site.js';
import { Scope, type Shared } from './scope.js';

/** Goes on with a plain request, but traced. What that has rendered so far has no places. */
export class TracedScope extends Scope {
  readonly secretFiles = false;

  constructor(
    shared: Shared,
    opts: Dict,
    fileRoots: Environments,
    readonly pillar: Dict,
  ) {
    super({ ...shared, mode: 'again' }, opts, fileRoots);
  }

  compilePillar(): void {
    // Its pillar is given.
  }
}
