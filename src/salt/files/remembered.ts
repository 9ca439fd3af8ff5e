import { detached } from './reuse/detached.js';

const MOST_NAMES = 2000;
export const LONGEST_NAME = 200;

/** `make`, run once for each of a tree's names and paths. Every render asks for the same few. All callers share a result. */
export function remembered<T>(make: (name: string) => T): (name: string) => T {
  const results = new Map<string, T>();
  return (name) => {
    const known = results.get(name);
    if (known !== undefined) return known;
    if (name.length > LONGEST_NAME) return make(name);
    if (results.size >= MOST_NAMES) results.clear();
    const own = detached(name);
    const result = make(own);
    results.set(own, result);
    return result;
  };
}
