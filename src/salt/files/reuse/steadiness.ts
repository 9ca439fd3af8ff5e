import { detached } from './detached.js';

const MOST_NAMES = 10_000;
/** Renders. */
const LONGEST_WAIT = 32;

interface Standing {
  /** How many more shared renders it needs to count as steady. */
  wait: number;
  /** What `wait` becomes at its next unshared one. */
  setback: number;
}

/**
 * Which SLS names, or which states, have lately given results that many minions share. It is a guess at what is worth keeping
 * together, and no result depends on it.
 */
export class Steadiness<Name = string> {
  private readonly standings = new Map<Name, Standing>();

  knows(name: Name): boolean {
    return this.standings.has(name);
  }

  isSteady(name: Name): boolean {
    return this.standings.get(name)?.wait === 0;
  }

  /** A new or edited file is unshared once, and soon steady again. One that keeps differing waits ever longer. */
  note(name: Name, wasShared: boolean): void {
    let standing = this.standings.get(name);
    if (!standing) {
      if (this.standings.size >= MOST_NAMES) this.standings.clear();
      standing = { wait: 1, setback: 1 };
      this.standings.set(detached(name), standing);
    }
    if (wasShared) standing.wait = Math.max(0, standing.wait - 1);
    else {
      standing.wait = standing.setback;
      standing.setback = Math.min(2 * standing.setback, LONGEST_WAIT);
    }
  }
}
