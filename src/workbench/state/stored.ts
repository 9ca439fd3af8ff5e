/**
 * What outlives a reload. In `localStorage` it also outlives the tab, and follows other tabs. A tab writes only what
 * was changed in it: what it read may be out of date already, and would undo another tab's typing.
 */
import { type ReadonlySignal, signal } from '@preact/signals';
import { BASE } from '../server/connection.js';

const PREFIX = `saltern ${BASE.pathname} `;

/** The keys of the values that the browser would not keep, as when its storage is full. */
export const unsaved = signal<readonly string[]>([]);

function read<T>(storage: Storage, key: string): T | undefined {
  return JSON.parse(storage.getItem(key) ?? 'null') ?? undefined;
}

function write(storage: Storage, key: string, value: unknown): void {
  const others = unsaved.peek().filter((other) => other !== key);
  try {
    if (value === undefined) storage.removeItem(key);
    else storage.setItem(key, JSON.stringify(value));
    unsaved.value = others;
  } catch {
    unsaved.value = [...others, key];
  }
}

export function stored<T>(storage: Storage, name: string, initial: T): { value: T } {
  const key = PREFIX + name;
  const current = signal(read<T>(storage, key) ?? initial);
  addEventListener('storage', (event) => {
    if (event.key === key && event.storageArea === storage) current.value = read(storage, key) ?? initial;
  });
  return {
    get value() {
      return current.value;
    },
    set value(next) {
      write(storage, key, next);
      current.value = next;
    },
  };
}

export interface Shelf<T> {
  readonly all: ReadonlySignal<Readonly<Record<string, T>>>;
  set(name: string, value: T | undefined): void;
}

/** Values by name. Each is stored by itself, so that two tabs which change different ones never write the same key. */
export function shelf<T>(storage: Storage, title: string): Shelf<T> {
  const start = `${PREFIX}${title} `;
  const all = signal<Readonly<Record<string, T>>>({});
  const show = (name: string, value: T | undefined): void => {
    const { [name]: _, ...others } = all.peek();
    all.value = value === undefined ? others : { ...others, [name]: value };
  };
  const load = (key: string | null): void => {
    if (key?.startsWith(start)) show(key.slice(start.length), read(storage, key));
  };
  const set = (name: string, value: T | undefined): void => {
    write(storage, start + name, value);
    show(name, value);
  };
  Object.keys(storage).forEach(load);
  addEventListener('storage', (event) => event.storageArea === storage && load(event.key));

  // Release 0.1.0 stored them all under the title. That is removed first, since both forms may not fit.
  const together = read<Record<string, T>>(storage, PREFIX + title) ?? {};
  storage.removeItem(PREFIX + title);
  for (const [name, value] of Object.entries(together)) set(name, value);
  return { all, set };
}
