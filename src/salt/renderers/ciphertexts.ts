/** Finds PGP messages, and tells those of the mounted pillar from those that a request brought. */

import { hash } from 'node:crypto';
import type { RenderContext } from '../context/render-context.js';
import { textOrNothing } from '../files/faults.js';
import { asMounted } from '../files/pillar-files.js';
import { unnoted } from '../files/reads.js';
import type { Tree } from '../files/site.js';

export const BEGIN = '-----BEGIN PGP MESSAGE-----';
const END = '-----END PGP MESSAGE-----';

export function* ciphertextsIn(text: string): Generator<{ index: number; ciphertext: string }> {
  for (let index = text.indexOf(BEGIN); index >= 0; ) {
    const end = text.indexOf(END, index + BEGIN.length);
    if (end < 0) return;
    yield { index, ciphertext: text.slice(index, end + END.length) };
    index = text.indexOf(BEGIN, end + END.length);
  }
}

/** The same for a message as a file spells it and as YAML or JSON loads it: indented, folded or escaped. */
export function essenceOf(ciphertext: string): string {
  return ciphertext.replace(/\s+|\\[nr]|\\/g, '');
}

/** Finds what `standInFor` gives, in any case. */
export const STAND_IN = /sealed[\da-f]{18}/gi;

/** A text in place of the plaintext, which differs as the ciphertexts do. */
export function standInFor(ciphertext: string): string {
  return `sealed${hash('sha256', ciphertext.replace(/\s+/g, ''), 'hex').slice(0, 18)}`;
}

const byTree = new WeakMap<Tree, ReadonlySet<string>>();

function essencesIn(tree: Tree): ReadonlySet<string> {
  let essences = byTree.get(tree);
  if (!essences) {
    const texts = unnoted(() => tree.paths().map((path) => textOrNothing(tree.file(path))));
    essences = new Set(
      texts.flatMap((text) => [...ciphertextsIn(text)].map((found) => essenceOf(found.ciphertext))),
    );
    byTree.set(tree, essences);
  }
  return essences;
}

/** The mounted trees that this request's pillar can come from. */
function pillarTrees({ site, opts }: RenderContext): Tree[] {
  const { pillarRoots, extPillar } = asMounted(site.snapshot);
  const asked = ['base', opts.get('saltenv'), opts.get('pillarenv')].filter(
    (name) => typeof name === 'string',
  );
  return [pillarRoots, ...extPillar.flatMap(({ roots }) => roots)].flatMap((roots) =>
    [...new Set([...asked, ...roots.names()])].flatMap((name) => roots.tree(name) ?? []),
  );
}

/**
 * Whether a file of the mounted pillar holds this message. A pillar template may print a grain or an answer, and
 * without this check a caller could have any message decrypted that way.
 */
export function isMounted(context: RenderContext, ciphertext: string): boolean {
  const essence = essenceOf(ciphertext);
  return context.once(pillarTrees).some((tree) => essencesIn(tree).has(essence));
}
