import { Fault, type FaultCode } from '../../base/fault.js';
import { Dict } from '../../semantics/values/dict.js';
import { partsOf } from '../../semantics/values/joined.js';
import { spoilWatchers } from '../../semantics/values/watch.js';
import { joinedPassages } from '../context/loading/passages.js';
import type { RenderContext } from '../context/render-context.js';
import type { Job, Rendered } from '../context/renderer.js';
import { type Outcome, reuseInAnyRelease } from '../context/reuse.js';
import { copyOfFault } from '../files/faults.js';
import type { SharedStore } from '../files/reuse/store.js';
import { WatchedTree } from '../files/watched-tree.js';
import { renderWithPlaceholders } from './with-placeholders.js';

/** Bytes, roughly, for the text and the data that is loaded from it. With origins it takes three times as much. */
const SIZE_PER_CHARACTER = 14;
/** The same for a text alone. */
const SIZE_OF_TEXT = 2;

const FAULT_SIZE = 1500;

/** These faults follow from what a render read, as its result would. */
const OF_THE_TEMPLATE: readonly FaultCode[] = [
  'syntax',
  'undefined',
  'template_not_found',
  'runtime',
  'yaml',
  'needs_answer',
  'unsupported',
];

/** In any other pipe we could not tell what becomes of a printed name. */
const WITH_PLACEHOLDERS = ['jinja', 'jinja|yaml'];

interface Ending extends Pick<Rendered, 'text' | 'hasPlaceholders'> {
  readonly fault?: Fault;
}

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
  const takesPlaceholder = WITH_PLACEHOLDERS.includes(how) ? job.takesPlaceholder : undefined;
  const kind = `${+secret}${+!!keywords}${+!!given}${+!!takesPlaceholder}`;
  const key = `${context.setting}${kind}${file.hash}\0${file.path}\0${saltenv}\0${how}`;
  const run = (): Outcome<Ending> => {
    const { lookups } = context.journal;
    const first = lookups.length;
    const watched = { ...job, tree };
    const outcome = outcomeOf(
      () =>
        takesPlaceholder
          ? renderWithPlaceholders(context, watched, takesPlaceholder, render)
          : render(watched),
      secret,
    );
    if (outcome.rest.fault) context.journal.failures++;
    // A state's context is compared by its values, which may have been set on other lines next time.
    if (job.chunk && lookups.slice(first).some(({ origins }) => origins.length > 0)) spoilWatchers();
    return outcome;
  };
  const { values, rest } = reuseInAnyRelease<Ending>(context, store, {
    key,
    roots: [tree, variables, keywords ?? variables, given ?? variables],
    run,
    sizeOf: (_, { text = '', fault }) =>
      fault
        ? FAULT_SIZE
        : text.length * (how === 'jinja' ? SIZE_OF_TEXT : SIZE_PER_CHARACTER * (context.trace ? 3 : 1)),
  });
  if (rest.fault) throw copyOfFault(rest.fault);
  return {
    data: values.length > 1 ? joinedPassages(values as Dict[]) : values[0],
    text: rest.text,
    hasPlaceholders: rest.hasPlaceholders,
  };
}

/** A pillar file's failure is thrown at once, since masking must then hear of each file that it loaded. */
function outcomeOf(render: () => Rendered, isSecret: boolean): Outcome<Ending> {
  try {
    const { data, text, hasPlaceholders } = render();
    return {
      values: data instanceof Dict ? partsOf(data) : data === undefined ? [] : [data],
      rest: { text, hasPlaceholders },
    };
  } catch (error) {
    if (isSecret || !(error instanceof Fault) || !OF_THE_TEMPLATE.includes(error.code)) throw error;
    return { values: [], rest: { fault: copyOfFault(error) } };
  }
}
