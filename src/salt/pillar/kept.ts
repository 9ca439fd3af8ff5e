/** Keeps a whole pillar, for all minions that its top file and its templates cannot tell apart. */
import { deepCopy } from '../../semantics/values/copy.js';
import type { Dict } from '../../semantics/values/dict.js';
import { spoilWatchers } from '../../semantics/values/watch.js';
import type { PillarPart } from '../context/journal.js';
import type { RenderContext } from '../context/render-context.js';
import { reuse, storeForMany } from '../context/reuse.js';
import type { Faults } from '../files/faults.js';
import { roughSize } from '../files/reuse/frozen.js';

/** What `compile` makes of the pillar roots in `context`. `stage` says how far it goes. */
export function keptPillar(context: RenderContext, faults: Faults, stage: string, compile: () => Dict): Dict {
  const store = storeForMany(context);
  if (!store) return compile();
  const { journal } = context;
  const first = journal.pillarParts.length;
  let ran = false;
  const { values, rest: parts } = reuse<readonly PillarPart[]>(context, store, {
    key: `${context.situation}pillar ${stage}`,
    roots: [],
    run() {
      ran = true;
      // The roots tell of no reads, so the result belongs to this snapshot.
      void context.site;
      const pillar = compile();
      if (faults.all.length > 0) spoilWatchers();
      return { values: [pillar], rest: journal.pillarParts.slice(first) };
    },
    keep: (parts) => parts.map((part) => ({ ...part, data: deepCopy(part.data) })),
    sizeOf: (pillar, parts) => pillar.size() + roughSize(parts.map(({ data }) => data)),
  });
  // A message must hide the files' values although none of them was rendered.
  for (const part of ran ? [] : parts) {
    journal.pillarFiles.set(part.path, true);
    context.pillarData(part);
  }
  return values[0] as Dict;
}
