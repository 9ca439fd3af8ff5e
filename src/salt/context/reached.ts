/** Which arms of which files a minion's renders entered. */
import type { Arms } from '../../jinja/tracing/arms.js';

export interface Reached {
  readonly root: 'states' | 'pillar';
  readonly file: string;
  /** One digit for each of the file's arms, in their order: `1` if it was entered, else `0`. */
  readonly entered: string;
}

export function reachedBy({ entered }: Arms, inPillar: boolean): Reached[] {
  const root = inPillar ? 'pillar' : 'states';
  return [...entered].map(([{ file }, marks]) => ({ root, file, entered: marks.join('') }));
}

/** The union of many renders, with one entry for each file. */
export class Reach {
  private readonly files = new Map<string, Reached>();

  add(all: readonly Reached[]): this {
    for (const reached of all) {
      const key = `${reached.root} ${reached.file}`;
      const known = this.files.get(key)?.entered;
      if (known === undefined) this.files.set(key, reached);
      else if (known !== reached.entered)
        this.files.set(key, { ...reached, entered: union(known, reached.entered) });
    }
    return this;
  }

  of(root: Reached['root'], file: string): string | undefined {
    return this.files.get(`${root} ${file}`)?.entered;
  }

  list(): Reached[] {
    return [...this.files.values()];
  }
}

function union(known: string, more: string): string {
  return known.replace(/0/g, (_, index: number) => more[index] ?? '0');
}
