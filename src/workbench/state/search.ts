/** Finds files by their names and their text, as they are with the edits. */
import { computed, signal } from '@preact/signals';
import { query } from '../server/query.js';
import { editsIn } from './edits.js';
import { roleOf } from './roles.js';
import { lacksPillarScope, pillarFiles, stateFiles } from './site.js';

export const ROOTS = ['states', 'pillar'] as const;
type Root = (typeof ROOTS)[number];

const LISTINGS = { states: stateFiles, pillar: pillarFiles };
const MOST_LINES_IN_EDITS = 200;
const PATH = /^([\p{L}\d_][\p{L}\d_.-]*\/)*[\p{L}\d_][\p{L}\d_.-]*\.\w+$/u;

export const words = signal('');
export const search = computed(() => words.value.trim());

export function pathsOf(root: Root): string[] {
  const edited = editsIn(root).map(([path]) => path);
  return [...new Set([...(LISTINGS[root].value.reply?.data ?? []), ...edited])].sort();
}

const documents = computed(() => ROOTS.flatMap((root) => pathsOf(root).map((path) => `${root}:${path}`)));

/** The search as a path, if it was a `salt://` URL. */
const wanted = computed(() => search.value.replace(/^salt:\/\/([^?]*).*/, '$1'));

/** A file's path as the page shows it, and its name as an SLS. */
function namesOf(document: string): string[] {
  const { file, role, sls } = roleOf(document);
  if (role !== 'pillar') return sls ? [file, sls] : [file];
  return [`pillar/${file}`, file.replace(/(\/init)?\.sls$/, '').replaceAll('/', '.')];
}

const exact = computed(() => documents.value.filter((document) => namesOf(document).includes(wanted.value)));

/** The documents whose names have each word. One that is named in full comes first. */
export const named = computed(() => {
  const parts = wanted.value.toLowerCase().split(/\s+/);
  const fits = (name: string): boolean => parts.every((part) => name.toLowerCase().includes(part));
  return [
    ...new Set([...exact.value, ...documents.value.filter((document) => namesOf(document).some(fits))]),
  ];
});

/** The documents that the search could be the name of, and that are not there yet. */
export const creatable = computed(() => {
  const path = wanted.value;
  if (!PATH.test(path) || exact.value.length > 0) return [];
  const inPillar = lacksPillarScope.value ? [] : [`pillar:${path.replace(/^pillar\//, '')}`];
  const offers = path.startsWith('pillar/') ? inPillar : [`states:${path}`, ...inPillar];
  return offers.filter((document) => !documents.value.includes(document));
});

export interface Hit {
  readonly document: string;
  readonly line: number;
  readonly text: string;
}

const onServer = query({
  route: 'files',
  request() {
    const roots = ROOTS.flatMap((root) =>
      LISTINGS[root].value.reply ? { root, saltenv: LISTINGS[root].value.reply.saltenv } : [],
    );
    return search.value.length > 1 ? { search: search.value, roots } : undefined;
  },
  async send(client, { search, roots }, options) {
    const replies = await Promise.all(roots.map((where) => client.files({ ...where, search }, options)));
    const hits = replies.flatMap(({ matches = [] }, index) =>
      matches.map(({ file, line, text }): Hit => ({ document: `${roots[index].root}:${file}`, line, text })),
    );
    return { search, hits, isWhole: replies.every(({ complete }) => complete) };
  },
  pause: 200,
}).result;

/** The lines that hold the search. The server's count only for this very search, and in files with no edit. */
export const found = computed(() => {
  const { reply, problem, isBusy } = onServer.value;
  const fresh = reply?.search === search.value ? reply : undefined;
  const needle = search.value.toLowerCase();
  const edited = new Map<string, string>(
    ROOTS.flatMap((root) => editsIn(root).map(([path, { text }]) => [`${root}:${path}`, text])),
  );
  const own = [...(needle.length > 1 ? edited : [])].flatMap(([document, whole]) =>
    whole
      .split(/\r\n?|\n/)
      .map((text, index): Hit => ({ document, line: index + 1, text: text.trim() }))
      .filter(({ text }) => text.toLowerCase().includes(needle)),
  );
  const others = fresh?.hits.filter(({ document }) => !edited.has(document)) ?? [];
  return {
    hits: [...own.slice(0, MOST_LINES_IN_EDITS), ...others],
    isWhole: fresh?.isWhole !== false && own.length <= MOST_LINES_IN_EDITS,
    isBusy: isBusy && !fresh,
    problem,
  };
});
