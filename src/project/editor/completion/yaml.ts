/** What may come next outside Jinja. The lines around the cursor are read as a Skeleton, which need not be valid YAML. */
import { findAll } from '../../../jinja/compiler/walk.js';
import type { ReadFile } from '../../../salt/analysis/reading/files.js';
import { GAP } from '../../../salt/analysis/reading/patterns.js';
import type { Entry, Word } from '../../../salt/analysis/reading/skeleton.js';
import { MATCHERS } from '../../../salt/match/matchers.js';
import type { Draft } from './draft.js';
import { named, type Offer } from './item.js';
import { stepsOf, storesOf } from './members.js';
import { pathsAfter, SCHEME, slsNamesAfter } from './paths.js';
import type { Spot } from './spot.js';
import { inStates } from './states.js';

/** Put at the cursor, so that an empty line has an entry too. */
const MARK = '_';
const SHARED = /(^|\/)[^./]+\.(jinja|j2)$/;
const MAP = /map\.\w+$/;

export function inText(draft: Draft, cursor: number): Offer | undefined {
  const read = draft.readWith(cursor, cursor, MARK);
  const spot = spotAt(draft, read, cursor);
  if (!spot) return undefined;
  const url = spot.typed.lastIndexOf(SCHEME);
  if (url >= 0 && !/[\s,]/.test(spot.typed.slice(url)))
    return pathsAfter(draft, spot.typed.slice(url), cursor);
  // The lines of a block scalar are text.
  if (spot.above.some(({ value }) => /^[|>]/.test(value.text))) return undefined;
  if (read.role === 'top') return inTop(spot);
  const isIncluded = spot.above.length === 1 && spot.above[0].key?.text === 'include' && spot.entry.isItem;
  if (isIncluded && draft.isSls) return slsNamesAfter(draft, spot.typed, spot.written, cursor);
  return holdsStates(spot) ? inStates(spot) : undefined;
}

/** A file such as `macros.jinja` may write states too. A block whose text goes into a variable holds data. */
function holdsStates({ draft, read, cursor }: Spot): boolean {
  const { role, root, file } = read;
  const { body } = read.outline;
  const isShared = root === 'states' && SHARED.test(file.path) && !MAP.test(file.path) && !draft.isAmongFiles;
  const blocks = [...findAll(body, 'AssignBlock'), ...findAll(body, 'Assign')];
  const isData = blocks.some(({ start, end }) => start <= cursor && cursor < end);
  return !isData && (role === 'state' || role === 'orchestration' || isShared);
}

function spotAt(draft: Draft, read: ReadFile, cursor: number): Spot | undefined {
  const { skeleton } = read.outline;
  const holds = (word: Word | undefined): word is Word => !!word && word.start <= cursor && cursor < word.end;
  const above: Entry[] = [];
  let entries = skeleton.entries;
  for (;;) {
    const entry = entries.findLast(({ key, value }) => (key ?? value).start <= cursor);
    if (!entry) return undefined;
    const word = [entry.key, entry.value].find(holds);
    if (word) {
      // A quote that is not closed yet is still a part of the word.
      const start = word.start + (/^['"]/.test(word.text) ? 1 : 0);
      const before = { start, end: cursor, text: word.text.slice(start - word.start, cursor - word.start) };
      const typed = skeleton.spell(before, (node) => read.patternOf(node));
      const written = before.text.slice(before.text.lastIndexOf(GAP) + 1);
      const pastKey = word === entry.key ? undefined : entry.key?.text;
      return { draft, read, above, entry, pastKey, typed, written, start, cursor };
    }
    above.push(entry);
    entries = entry.children;
  }
}

function inTop(spot: Spot): Offer | undefined {
  const { draft, above, entry, pastKey, typed, written, start, cursor } = spot;
  if (pastKey === 'match') return { start, candidates: named(Object.keys(MATCHERS), 'value') };
  if (pastKey !== undefined) return undefined;
  if (entry.isItem) return above.length > 0 ? slsNamesAfter(draft, typed, written, cursor) : undefined;
  if (above.length === 0) {
    const { session, root } = draft;
    const names = root === 'pillar' ? session.site.snapshot.pillarRoots.names() : session.saltenvs();
    return { start, candidates: named(names, 'module') };
  }
  const [, engine, path] = /(?:^|[ (])([GPIJ])@(\S*)$/.exec(written) ?? [];
  if (!engine) return undefined;
  return stepsOf(
    draft,
    storesOf(draft, ['GP'.includes(engine) ? 'grains' : 'pillar']),
    path,
    cursor - path.length,
  );
}
