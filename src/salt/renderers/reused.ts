import { Dict } from '../../semantics/values/dict.js';
import { partsOf } from '../../semantics/values/joined.js';
import { spoilWatchers } from '../../semantics/values/watch.js';
import { joinedPassages } from '../context/loading/passages.js';
import type { RenderContext } from '../context/render-context.js';
import type { Job, Rendered } from '../context/renderer.js';
import { reuse } from '../context/reuse.js';
import type { SharedStore } from '../files/reuse/store.js';
import { WatchedTree } from '../files/watched-tree.js';

/** Bytes, roughly, for the text and the data that is loaded from it. With origins it takes three times as much. */
const SIZE_PER_CHARACTER = 14;
/** The same for a text alone. */
const SIZE_OF_TEXT = 2;

/** What `render` makes of a job, from `store` if that file has read the same values before. `how` names the pipe. */
export function reusedRender(
  context: RenderContext,
  store: SharedStore,
  job: Job,
  how: string,
  render: (job: Job) => Rendered,
): Rendered {
  const { file, saltenv, secret, variables, keywords, context: given } = job;
  const tree = new WatchedTree(job.tree);
  const kind = `${+secret}${+!!keywords}${+!!given}`;
  const key = `${context.situation}${kind}${file.hash}\0${file.path}\0${saltenv}\0${how}`;
  const { values, rest: text } = reuse<string | undefined>(context, store, {
    key,
    roots: [tree, variables, keywords ?? variables, given ?? variables],
    run() {
      const { lookups } = context.journal;
      const first = lookups.length;
      const { data, text } = render({ ...job, tree });
      // A state's context is compared by its values, which may have been set on other lines next time.
      if (job.chunk && lookups.slice(first).some(({ origins }) => origins.length > 0)) spoilWatchers();
      const values = data instanceof Dict ? partsOf(data) : [data ?? null];
      return { values: data === undefined ? [] : values, rest: text };
    },
    sizeOf: (_, text = '') =>
      text.length * (how === 'jinja' ? SIZE_OF_TEXT : SIZE_PER_CHARACTER * (context.trace ? 3 : 1)),
  });
  return { data: values.length > 1 ? joinedPassages(values as Dict[]) : values[0], text };
}
