/** The keys that any pillar file spells out. The chosen minion may lack one, or its pillar may not compile. */
import { outlineOf } from '../../../salt/analysis/reading/outline.js';
import { GAP } from '../../../salt/analysis/reading/patterns.js';
import type { Entry } from '../../../salt/analysis/reading/skeleton.js';
import { loadingOf } from '../../../salt/analysis/reading/syntax.js';
import type { RenderContext } from '../../../salt/context/render-context.js';
import { textOrNothing } from '../../../salt/files/faults.js';
import { pillarTrees } from '../../../salt/files/pillar-files.js';
import type { Snapshot } from '../../../salt/files/site.js';
import { Dict } from '../../../semantics/values/dict.js';

const kept = new WeakMap<Snapshot, Dict>();

/** A pillar of nothing but mappings, which the caller may change. */
export function writtenPillar(context: RenderContext): Dict {
  const { snapshot, mayReadPillar } = context.site;
  if (!mayReadPillar) return new Dict();
  const pillar = kept.get(snapshot) ?? read(context);
  kept.set(snapshot, pillar);
  return pillar.lazyCopy();
}

function read(context: RenderContext): Dict {
  const pillar = new Dict();
  for (const tree of pillarTrees(context.site.snapshot)) {
    for (const path of tree.paths()) {
      const file = path.endsWith('.sls') && path !== 'top.sls' ? tree.file(path) : undefined;
      if (!file || /^$|^#!py/.test(textOrNothing(file))) continue;
      const outline = outlineOf(file, loadingOf(context, file, 'pillar'));
      if (outline.parses) addKeys(pillar, outline.skeleton.entries);
    }
  }
  pillar.delete('include');
  return pillar;
}

function addKeys(into: Dict, entries: readonly Entry[]): void {
  for (const { isItem, key, value, children } of entries) {
    if (isItem || !key || key.text.includes(GAP) || key.text === '<<') continue;
    const inner = (into.get(key.text) as Dict | undefined) ?? new Dict();
    into.set(key.text, inner);
    // What stands under a value is the rest of a text.
    if (/^(&\S+)?$/.test(value.text)) addKeys(inner, children);
  }
}
