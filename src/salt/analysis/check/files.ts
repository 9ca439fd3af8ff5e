import { Fault } from '../../../base/fault.js';
import { say, term } from '../../../base/message.js';
import { truthy } from '../../../semantics/operations/truth.js';
import type { Dict } from '../../../semantics/values/dict.js';
import type { RenderContext } from '../../context/render-context.js';
import { type Faults, placeOf } from '../../files/faults.js';
import { callOf, INLINE, managedFiles } from '../../states/managed.js';
import { findSource } from '../../states/sources.js';
import { findingFrom } from './findings.js';
import type { Deployed } from './rules/run.js';

/** Other states that fetch a `salt://` URL, with the argument that holds it. */
const FETCHING = new Map([
  ['archive.extracted', 'source'],
  ['cron.file', 'name'],
  ['file.cached', 'name'],
  ['file.patch', 'source'],
  ['ssh_auth.present', 'source'],
]);

/** The argument by which `file.managed` may end before it asks for its source, depending on whether the file is there. */
function skipsSource(chunk: Dict): string | undefined {
  if (callOf(chunk) !== 'file.managed') return undefined;
  return ['create', 'replace'].find((key) => chunk.has(key) && !truthy(chunk.get(key) ?? null));
}

/** Looks up a state's sources, and renders its templates. `chunks` is the whole run. */
export function checkFiles(
  context: RenderContext,
  chunk: Dict,
  chunks: readonly Dict[],
  faults: Faults,
): Deployed[] {
  const { journal } = context;
  const deployed: Deployed[] = [];
  const attempt = (work: () => void): Fault | undefined => {
    try {
      work();
      return undefined;
    } catch (error) {
      if (error instanceof Fault && (!error.place || error.place.file === INLINE)) {
        error.place = placeOf(chunk, 'contents') ?? placeOf(chunk, 'source') ?? placeOf(chunk, 'state');
      }
      const skipping = error instanceof Fault && error.detail.facts.source && skipsSource(chunk);
      if (skipping) {
        const { detail, place } = findingFrom(error);
        context.warn('missing_source', say`${detail} (unless its ${term(skipping)}: False skips it)`, place);
      } else faults.add(error);
      return error as Fault;
    }
  };
  attempt(() => {
    const key = FETCHING.get(callOf(chunk));
    if (key) findSource(context, chunk, key, chunk.get(key) ?? null);
    for (const file of managedFiles(context, chunk, chunks)) {
      const { effects } = journal;
      const firstRender = journal.renders.length;
      let draft: string | undefined;
      const fault = attempt(() => {
        if (file.templated) draft = file.draft();
      });
      const template = file.templated ? file.file?.path : undefined;
      // A branch on an unknown value is an effect, also where its warning is a repeat.
      const followsBranch = journal.unknown && journal.effects > effects;
      deployed.push({ file, template, draft, fault, render: journal.renders.at(firstRender), followsBranch });
    }
  });
  return deployed;
}
