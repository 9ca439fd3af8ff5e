/** V8 keeps a shorter piece of a string as a copy, and a longer one as a view of the whole. */
const SHORTEST_VIEW = 13;

/** `value`, but a string as a copy of its own. A piece of a request's body keeps all of that alive, and is slow to compare. */
export function detached<T>(value: T): T {
  if (typeof value !== 'string' || value.length < SHORTEST_VIEW) return value;
  return [value[0], value.slice(1)].join('') as T;
}
