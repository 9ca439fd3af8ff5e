import type { Extent } from '../../base/lines.js';
import type { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { loadYaml } from '../../yaml/load.js';

interface Entry {
  readonly key: Extent;
  readonly value: Extent;
}

/** A YAML document, and where each entry of its mappings and lists stands. */
export class Positions {
  readonly value: Value;
  private readonly entries = new Map<Dict | Value[], Map<Value, Entry>>();

  /** Fails as `loadYaml` does. */
  constructor(text: string) {
    const entry = (container: Dict | Value[], name: Value, key: Extent, value: Extent): void => {
      const own = this.entries.get(container) ?? new Map<Value, Entry>();
      this.entries.set(container, own.set(name, { key, value }));
    };
    this.value = loadYaml(text, { observer: { entry, scalar() {} } });
  }

  /** A list's key is the index. */
  of(container: Dict | Value[], key: Value): Entry | undefined {
    return this.entries.get(container)?.get(key);
  }
}
