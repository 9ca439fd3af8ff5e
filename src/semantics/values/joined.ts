import { Dict } from './dict.js';

/**
 * The entries of several dicts in a row, for a reply, which can then copy the bytes that it has kept of any part.
 * No part may change afterwards. Reading it gives copies, so a container that stood in two places becomes two.
 */
export class JoinedDict extends Dict {
  /** The keys of `parts` must be strings, and each in only one of them. */
  constructor(readonly parts: readonly Dict[]) {
    super();
    this.borrow(parts);
  }
}
