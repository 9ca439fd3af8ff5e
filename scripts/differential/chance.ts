import { Random } from '../../dist/semantics/library/random.js';

/** Seeded choices for the generators. `randint`, `choice` and `shuffle` come from Random. */
export class Chance extends Random {
  /** True with the probability `odds`. */
  maybe(odds = 0.5): boolean {
    return this.random() < odds;
  }

  /** From `least` to `most` results of `make`. */
  some<Item>(least: number, most: number, make: () => Item): Item[] {
    return Array.from({ length: this.randint(least, most) }, make);
  }

  /** The result of one of `makers`. */
  oneOf<Item>(...makers: (() => Item)[]): Item {
    return this.choice(makers)();
  }

  /** Up to `most` of `pieces`, joined. */
  text(pieces: ArrayLike<string>, most: number): string {
    return this.some(0, most, () => this.choice(pieces)).join('');
  }
}
