import { effect, type Signal, signal } from '@preact/signals';
import { BASE } from '../server/connection.js';

/** The names of the values that the browser would not keep, as when its storage is full. */
export const unsaved = signal<readonly string[]>([]);

/** A signal that outlives a reload. In `localStorage` it also outlives the tab, and follows other tabs. */
export function stored<T>(storage: Storage, name: string, initial: T): Signal<T> {
  const key = `saltern ${BASE.pathname} ${name}`;
  const read = (): T => JSON.parse(storage.getItem(key) ?? 'null') ?? initial;
  const value = signal(read());
  effect(() => {
    const json = JSON.stringify(value.value);
    const others = unsaved.peek().filter((other) => other !== name);
    try {
      storage.setItem(key, json);
      unsaved.value = others;
    } catch {
      unsaved.value = [...others, name];
    }
  });
  addEventListener('storage', (event) => {
    if (event.key === key && event.storageArea === storage) value.value = read();
  });
  return value;
}
