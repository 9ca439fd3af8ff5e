import { itemOrigins } from '../../base/origin.js';
import { toList } from '../../semantics/operations/iterate.js';
import { str } from '../../semantics/operations/print.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { targetsOf } from './file.js';

/** Each saltenv's top file, then the files that it includes. */
export type Tops = Map<string, Dict[]>;

/** Targets with their entries, by saltenv. */
export type Top = Map<string, Dict>;

type Admits = (section: string) => boolean;
type Combine = (older: Value, newer: Value) => Value;

/** Joins top files by `top_file_merging_strategy`. An unknown strategy is `merge`, as in Salt. */
export function mergeTops(tops: Tops, strategy: Value, defaultTop: string): Top {
  const top: Top = new Map();
  if (strategy === 'merge_all') {
    for (const files of tops.values()) addSections(top, files, () => true, joinEntries);
  } else if (strategy === 'same') {
    for (const [saltenv, files] of tops) {
      const chosen = files.some((file) => file.size > 0) ? files : (tops.get(defaultTop) ?? []);
      addSections(top, chosen, (section) => section === saltenv);
    }
  } else {
    addSections(top, tops.get('base') ?? [], () => true);
    for (const [saltenv, files] of tops) {
      addSections(top, files, (section) => section === saltenv && !top.has(section));
    }
  }
  return top;
}

function addSections(top: Top, files: readonly Dict[], admits: Admits, combine?: Combine): void {
  for (const file of files) {
    for (const key of file.keys()) {
      const saltenv = str(key);
      if (saltenv === 'include' || !admits(saltenv)) continue;
      const targets = targetsOf(file, key);
      targets.each((entries, target) => {
        const section = top.get(saltenv) ?? new Dict();
        const older = section.get(target);
        section.adopt(targets, target, combine && older !== undefined ? combine(older, entries) : entries);
        top.set(saltenv, section);
      });
    }
  }
}

/** `merge_all` keeps the last mapping, which it takes for the matcher, and the names of both lists. */
function joinEntries(older: Value, newer: Value): Value {
  const earlier = toList(older);
  const later = toList(newer);
  const all = [...earlier, ...later];
  const option = all.findLast((entry) => entry instanceof Dict);
  const names = all.filter(
    (entry, index) => typeof entry === 'string' && (index < earlier.length || !earlier.includes(entry)),
  );
  const joined = option === undefined ? names : [option, ...names];
  const originIn = (list: Value, entry: Value) =>
    Array.isArray(list) ? itemOrigins.get(list)?.[list.indexOf(entry)] : undefined;
  itemOrigins.set(
    joined,
    joined.map((entry) => originIn(older, entry) ?? originIn(newer, entry)),
  );
  return joined;
}
