/** The fleet, and which of its minions get which file, as the latest check saw. */
import { EventEmitter, once } from 'node:events';
import { keyOf } from '../check/lines/located.js';
import type { Minion } from '../check/plan.js';
import type { CheckListener } from '../check/question.js';
import type { Reader, RootFile } from './question.js';

/** By file, and then by the minion's name. */
type Readers = Map<string, Map<string, Reader>>;

/** Milliseconds from the opening, after which a question no longer waits for the first check to get to its file. */
const PATIENCE = 10_000;

export class Audience {
  minions: readonly Minion[] = [];
  private readers: Readers = new Map();
  private hasEnded = false;
  private readonly events = new EventEmitter().setMaxListeners(0);
  private readonly deadline = performance.now() + PATIENCE;

  /** For one check. What it finds counts at once if it is the first, and else when `end` is called. */
  listener(): CheckListener & { end(outcome: 'sound' | 'broken' | 'unfinished'): void } {
    const found: Readers = this.hasEnded ? new Map() : this.readers;
    return {
      planned: (minions) => {
        this.minions = minions;
        this.events.emit('news');
      },
      ran: ({ minion, sls: applied }, loads) => {
        for (const [key, sls = applied] of loads) {
          const readers = found.get(key) ?? new Map<string, Reader>();
          const earlier = readers.get(minion.name)?.sls ?? [];
          found.set(
            key,
            readers.set(minion.name, { minion, sls: sls && [...new Set([...earlier, ...sls])] }),
          );
        }
        this.events.emit('news');
      },
      end: (outcome) => {
        // While a file does not render, nobody gets to those that it loads. They keep their readers until it is mended.
        if (outcome === 'sound') this.readers = found;
        else if (outcome === 'broken') this.readers = new Map([...this.readers, ...found]);
        this.hasEnded = true;
        this.events.emit('news');
      },
    };
  }

  /** In the order of the fleet. */
  of({ root, file }: RootFile): Reader[] {
    return [...(this.readers.get(keyOf({ root, file }))?.values() ?? [])];
  }

  /** Resolves once the fleet is known and `isEnough` holds, or when no more is to come soon. */
  async known(isEnough: () => boolean): Promise<void> {
    const isLate = (): boolean => performance.now() > this.deadline;
    while (!this.hasEnded && (this.minions.length === 0 || !(isEnough() || isLate()))) {
      const timer = setTimeout(() => this.events.emit('news'), PATIENCE / 10);
      await once(this.events, 'news');
      clearTimeout(timer);
    }
  }
}
