/**
 * With no key, a secret is `<computed>` on both sides, however its ciphertext changed. So each side is compiled once
 * more, with a stand-in for each ciphertext. What differs only then is a change, whose values stay `<computed>`.
 */
import { Dict } from '../../../semantics/values/dict.js';
import type { Value } from '../../../semantics/values/object.js';
import { Unknown } from '../../../semantics/values/types.js';
import { STAND_IN } from '../../renderers/ciphertexts.js';
import { GPG_CALL } from '../../renderers/gpg.js';

/** Adds to `changes` the states, arguments and files that only `withStandIns`' changes have. */
export function addSealedChanges(changes: Dict[], withStandIns: readonly Dict[]): void {
  const keyOf = (change: Dict): string =>
    ['id', 'state', 'name'].map((key) => shown(change.get(key))).join('\n');
  const known = new Map(changes.map((change) => [keyOf(change), change]));
  for (const found of withStandIns) {
    let change = known.get(keyOf(found));
    if (!change) {
      change = found.copy((value) => (Array.isArray(value) ? [] : shown(value)));
      change.delete('by_key');
      changes.push(change);
    }
    for (const part of ['arguments', 'files']) {
      const entries = change.get(part) as Dict[];
      for (const entry of found.get(part) as Dict[]) {
        const name = shown(entry.get('name'));
        if (entries.some((other) => other.get('name') === name)) continue;
        for (const form of [change, change.get('by_key')])
          if (form instanceof Dict) (form.get(part) as Dict[]).push(blanked(part, name, entry));
      }
    }
  }
}

/** For a tree that does not compile with stand-ins, as when a whole file is one ciphertext. */
export function unplacedChange(
  from: ReadonlySet<string> = new Set(),
  to: ReadonlySet<string> = new Set(),
): Dict[] {
  if (from.size === to.size && [...from].every((ciphertext) => to.has(ciphertext))) return [];
  const { text } = Unknown;
  const ciphertext = Dict.of({ name: 'ciphertext', from: text, to: text });
  return [
    Dict.of({
      id: text,
      sls: text,
      kind: 'changed',
      state: GPG_CALL,
      name: text,
      arguments: [ciphertext],
      files: [],
    }),
  ];
}

/** A template may have hashed a stand-in, so no value that was made with one is shown. */
function blanked(part: string, name: string, entry: Dict): Dict {
  if (part === 'files') return Dict.of({ name, note: 'differs in a secret that cannot be decrypted here' });
  return entry.copy(() => Unknown.text).set('name', name);
}

function shown(label: Value | undefined): string {
  return String(label).replace(STAND_IN, Unknown.text);
}
