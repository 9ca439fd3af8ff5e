/** Which document is open, and whose result is shown. */
import { batch, computed, effect, signal } from '@preact/signals';
import type { Place } from '../../client/index.js';
import { query } from '../server/query.js';
import { CONTEXT, GRAINS, keyOf, PILLAR, SCRATCH, SCRATCHES } from './edits.js';
import { type Kind, kindOf, roleOf } from './roles.js';
import { pillarenv, pillarFiles, saltenv, stateFiles } from './site.js';
import { stored } from './stored.js';
import { caret, column, documentAt, go, isWide, jumps, partsOf, tab, view } from './view.js';

/** Whether it describes the minion, and has no result of its own. */
export function isSetting(document: string): boolean {
  return [GRAINS, PILLAR, CONTEXT].includes(document);
}

/** A first visit opens a formula's configuration, which is what most people come to see. */
const first = computed(() => {
  const paths = stateFiles.value.reply?.data;
  const path = [/\/config\.sls$/, /\/init\.sls$/, /\.sls$/].flatMap(
    (end) => paths?.find((one) => end.test(one)) ?? [],
  )[0];
  return path ? `states:${path}` : SCRATCH;
});

/** The document in the editor. */
export const opened = computed(() => {
  const asked = view.file.value ?? '';
  return /^(states|pillar):./.test(asked) || isSetting(asked) || asked in SCRATCHES ? asked : first.value;
});
/** The document whose result is shown. */
export const target = computed(
  () => view.show.value ?? (isSetting(opened.value) ? first.value : opened.value),
);
export const role = computed(() => roleOf(target.value));
/** The user may know better than the server what a plain file is for. */
export const kind = computed((): Kind => {
  const found = kindOf(target.value);
  const asked = view.as.value;
  return found === 'plain' && (asked === 'template' || asked === 'map') ? asked : found;
});
/** The scratch template that was open last. */
export const lastScratch = stored(localStorage, 'scratch', SCRATCH);

effect(() => {
  if (view.file.value && opened.value in SCRATCHES) lastScratch.value = opened.value;
});

/** Whether the result stays when another file is chosen. */
export const isPinned = signal(false);

/** The open file as the server has it. */
export const mounted = query({
  route: 'file',
  request() {
    const { root, path } = partsOf(opened.value);
    const listing = (root === 'pillar' ? pillarFiles : stateFiles).value;
    if (root === 'local' || !(listing.reply || listing.problem)) return undefined;
    const environment = root === 'pillar' ? pillarenv : saltenv;
    return {
      root: root as 'states' | 'pillar',
      path,
      saltenv: environment.value,
      seen: listing.reply?.revision,
    };
  },
  send: async (client, { seen: _, ...request }, options) => ({
    document: `${request.root}:${request.path}`,
    text: (await client.file(request, options)).text,
  }),
  subject: () => keyOf(opened.value),
}).result;

/** Opens a document, and shows its result. */
export function choose(document: string, line?: number): void {
  if (isSetting(document) || isPinned.value) {
    peek(document, line);
    return;
  }
  const [from, to] = [kind.value, kindOf(document)];
  const hasText = (one: Kind): boolean => one === 'sls' || one === 'template' || one === 'plain';
  const usual = hasText(to) ? 'text' : 'data';
  const moves = ['text', 'data'].includes(tab.value) && (hasText(from) !== hasText(to) || to === 'template');
  open(
    { file: document, show: undefined, from: undefined, as: undefined, ...(moves && { tab: usual }) },
    line,
  );
}

/** Opens a document, and leaves the result as it is. */
export function peek(document: string, line?: number, atColumn?: number): void {
  caret.column = atColumn;
  open({ file: document, show: document === target.value ? undefined : target.value }, line);
}

export function reveal(place: Place): void {
  if (place.file) peek(documentAt(place), place.line);
}

function open(change: Parameters<typeof go>[0], line: number | undefined): void {
  batch(() => {
    go({ ...change, line: line?.toString() });
    jumps.value++;
    column.value = 'source';
    isWide.value = false;
  });
}
