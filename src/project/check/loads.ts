/** Which SLS files of a run lead to which files. With that, one file can be looked at without the whole highstate. */

import { placeOf } from '../../salt/files/faults.js';
import type { Session } from '../../salt/session/session.js';
import { textOf } from '../../semantics/values/types.js';
import { keyOf } from './lines/located.js';

/** By `keyOf` a file. The top file's name is empty. A file of the pillar needs none, and one with `undefined` the whole run. */
export type Loads = ReadonlyMap<string, readonly string[] | undefined>;

export function loadsOf({ journal, trace }: Session): Loads {
  const names = new Map<string, Set<string>>();
  const add = (path: string, more: Iterable<string>): void =>
    void names.set(path, new Set([...(names.get(path) ?? []), ...more]));
  for (const render of journal.renders) {
    const { path, chunk } = render;
    if (!chunk) add(path, [textOf(render.job.variables.get('sls')) ?? '']);
    else {
      // Another SLS may have given the state its variables, by `extend`.
      const extenders = ['context', 'defaults'].flatMap((key) => [
        ...(names.get(placeOf(chunk, key)?.file ?? '') ?? []),
      ]);
      add(path, [textOf(chunk.get('__sls__')) ?? '', ...extenders]);
    }
  }
  for (const { file, by } of trace?.imported ?? []) if (names.has(by)) add(file, names.get(by) ?? []);

  const loads = new Map<string, readonly string[] | undefined>();
  for (const reached of journal.reached)
    loads.set(keyOf(reached), reached.root === 'pillar' ? [] : undefined);
  for (const file of journal.pillarFiles.keys()) loads.set(keyOf({ root: 'pillar', file }), []);
  for (const [file, sls] of names) loads.set(keyOf({ root: 'states', file }), [...sls]);
  return loads;
}
