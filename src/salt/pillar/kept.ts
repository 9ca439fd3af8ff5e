/** Keeps a whole pillar, for all minions that its top file and its templates cannot tell apart. */
import { deepCopy } from '../../semantics/values/copy.js';
import { Dict } from '../../semantics/values/dict.js';
import { spoilWatchers } from '../../semantics/values/watch.js';
import type { PillarPart } from '../context/journal.js';
import type { RenderContext } from '../context/render-context.js';
import { reuse, storeForMany } from '../context/reuse.js';
import type { Faults } from '../files/faults.js';
import { roughSize } from '../files/reuse/frozen.js';

/** What the compiler told the journal. */
interface Told {
  readonly parts: readonly PillarPart[];
  readonly files: readonly [path: string, isSeen: boolean][];
}

/** What `compile` makes of the pillar roots in `context`. `stage` says how far it goes. */
export function keptPillar(context: RenderContext, faults: Faults, stage: string, compile: () => Dict): Dict {
  const store = storeForMany(context);
  if (!store) return compile();
  const { journal } = context;
  const first = journal.pillarParts.length;
  const { values, rest, wasKept } = reuse<Told>(context, store, {
    key: `${context.situation}pillar ${stage}`,
    roots: [],
    run() {
      // The roots tell of no reads, so the result belongs to this snapshot.
      void context.site;
      const pillar = compile();
      if (faults.all.length > 0) spoilWatchers();
      return {
        values: [pillar],
        rest: { parts: journal.pillarParts.slice(first), files: [...journal.pillarFiles] },
      };
    },
    keep: ({ parts, files }) => ({
      parts: parts.map((part) => ({ ...part, data: deepCopy(part.data) })),
      files,
    }),
    sizeOf: (pillar, { parts }) => pillar.size() + roughSize(parts.map(({ data }) => data)),
  });
  if (!wasKept) return values[0] as Dict;
  for (const [path, isSeen] of rest.files) journal.pillarFiles.set(path, isSeen);
  // A message must hide the files' values although none of them was rendered. A lazy copy is quick to copy again.
  for (const part of rest.parts) {
    context.pillarData(part.data instanceof Dict ? { ...part, data: part.data.lazyCopy() } : part);
  }
  return values[0] as Dict;
}
