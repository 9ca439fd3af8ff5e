/** Which arms of which files a minion's renders entered. */
import type { Arms } from '../../jinja/tracing/arms.js';

export interface Reached {
  readonly root: 'states' | 'pillar';
  readonly file: string;
  /** One digit for each of the file's arms, in their order: `1` if it was entered, else `0`. */
  readonly entered: string;
  /** The same for whether the test of an `if` or `elif` was false. Absent if none was. */
  readonly passed?: string;
}

export function reachedBy({ entered, passed }: Arms, inPillar: boolean): Reached[] {
  const root = inPillar ? 'pillar' : 'states';
  return [...entered].map(([template, marks]) => ({
    root,
    file: template.file,
    entered: marks.join(''),
    passed: passed.get(template)?.join(''),
  }));
}

/** The union of many renders, with one entry for each file. */
export class Reach {
  private readonly files = new Map<string, Reached>();

  add(all: readonly Reached[]): this {
    for (const reached of all) {
      const key = `${reached.root} ${reached.file}`;
      const known = this.files.get(key);
      if (known === undefined) this.files.set(key, reached);
      else if (known.entered !== reached.entered || known.passed !== reached.passed)
        this.files.set(key, {
          ...reached,
          entered: union(known.entered, reached.entered),
          passed: known.passed ? union(known.passed, reached.passed ?? '') : reached.passed,
        });
    }
    return this;
  }

  of(root: Reached['root'], file: string): string | undefined {
    return this.get(root, file)?.entered;
  }

  get(root: Reached['root'], file: string): Reached | undefined {
    return this.files.get(`${root} ${file}`);
  }

  list(): Reached[] {
    return [...this.files.values()];
  }
}

function union(known: string, more: string): string {
  return known.replace(/0/g, (_, index: number) => more[index] ?? '0');
}
