/** A render depends on its release only through the fields that it reads. So those are reads like any other for the file cache. */
import { type Look, tell, unwatched } from '../../semantics/values/watch.js';
import { identityOf } from '../files/reuse/identity.js';
import type { JinjaRules, Release } from './release.js';

const FIELD: Look<Record<string, unknown>> = {
  observe(fields, name) {
    const value = fields[name as string];
    return value instanceof Object ? identityOf(value) : (value as string | number | boolean | undefined);
  },
};

const WHOLE: Look<Release> = { observe: (release) => identityOf(release) };
const SHIPS: Look<Release> = {
  observe: (release, fun) => unwatched(() => release.tables.has('modules', fun as string)),
};

const views = new WeakMap<Release, Release>();
const originals = new WeakMap<Release, Release>();
/** For each watched record, the fields that anything in this process has read. */
const everRead = new WeakMap<object, Set<string>>();

/** `release`, telling of each field that is read, also of one that is added later. It is always the same object. */
export function watchedRelease(release: Release): Release {
  const known = views.get(release);
  if (known) return known;
  const view = watched<Release>(release, { jinja: watched<JinjaRules>(release.jinja) });
  views.set(release, view).set(view, view);
  originals.set(view, release);
  return view;
}

/** `release`, telling of no read. */
export function unwatchedRelease(release: Release): Release {
  return originals.get(release) ?? release;
}

/** The objects that tell of those reads. `release` must be a watched one. */
export function inputsOf(release: Release): object[] {
  return [release, release.jinja];
}

/** For the key of what is kept for one release alone. A render that uses such a result depends on all of the release. */
export function releaseKey(release: Release): number {
  tell(release, WHOLE);
  return identityOf(release);
}

/** Whether it has the execution function `fun`. A render then depends on that, and not on all of the tables. */
export function ships(release: Release, fun: string): boolean {
  tell(release, SHIPS, fun);
  return SHIPS.observe(release, fun) as boolean;
}

/** If not, then nothing that has run so far under the watched `release` depends on that field. */
export function wasRead(release: Release, field: string): boolean {
  return inputsOf(release).some((record) => everRead.get(record)?.has(field));
}

/** The type refuses an optional field, which would go unwatched in a release that lacks it. */
function watched<T extends object>(record: Required<T>, parts: Partial<T> = {}): T {
  const view = { ...parts } as Record<string, unknown>;
  const read = new Set<string>();
  everRead.set(view, read);
  for (const name of Object.keys(record).filter((key) => !(key in parts))) {
    const get = (): unknown => {
      read.add(name);
      tell(view, FIELD, name);
      return record[name as keyof T];
    };
    Object.defineProperty(view, name, { get, enumerable: true });
  }
  return view as T;
}
