/** The documents that can be edited, and the edits. They stay in the browser, and go out with each request. */
import { batch, computed, type Signal, signal } from '@preact/signals';
import type { Place } from '../../client/index.js';
import { query } from '../server/query.js';
import { pillarenv, pillarFiles, saltenv, stateFiles } from './site.js';
import { stored } from './stored.js';
import { column, documentAt, go, isWide, jumps, partsOf, tab, view } from './view.js';

export const GRAINS = 'local:grains';
export const PILLAR = 'local:pillar';
export const CONTEXT = 'local:context';
export const SCRATCH = 'local:_scratch.sls';

/** Each kind of scratch template, with what it holds at first. */
export const SCRATCHES: Record<string, { title: string; text: string }> = {
  [SCRATCH]: {
    title: 'SLS',
    text: "{#- Paste or write any SLS. It can import and include the mounted files. #}\nmotd:\n  file.managed:\n    - name: /etc/motd\n    - contents: Welcome to {{ grains.id }}, on {{ grains.get('os') }}\n",
  },
  'local:_scratch.jinja': { title: 'Jinja', text: 'Welcome to {{ grains.id }}\n' },
  'local:_scratch.liquid': { title: 'Liquid', text: 'Welcome to {{ grains.id }}\n' },
  'local:_scratch.tftpl': { title: 'HCL', text: `Welcome to \${grains.id}\n` },
  'local:_scratch.gotmpl': { title: 'Go', text: 'Welcome to {{ .grains.id }}\n' },
};

export interface Edit {
  /** With the file's own line ends. */
  readonly text: string;
  /** What the server had when the edit began. Null for a new file. */
  readonly base: string | null;
}

type Edits = Readonly<Record<string, Edit>>;

const lasting = stored<Edits>(localStorage, 'edits', {});
/** Whatever may hold a secret ends with the tab. */
const passing = stored<Edits>(sessionStorage, 'edits', {});

function storeOf(document: string): Signal<Edits> {
  return document.startsWith('states:') || document in SCRATCHES ? lasting : passing;
}

/** A file's edit belongs to one environment. */
export function keyOf(document: string): string {
  const { root } = partsOf(document);
  return root === 'local' ? document : `${(root === 'pillar' ? pillarenv : saltenv).value} ${document}`;
}

export function editOf(document: string): Edit | undefined {
  return storeOf(document).value[keyOf(document)];
}

export function setEdit(document: string, edit: Edit | undefined): void {
  const store = storeOf(document);
  const { [keyOf(document)]: _, ...others } = store.value;
  store.value = edit ? { ...others, [keyOf(document)]: edit } : others;
}

/** The edited files of a root, as a request takes them. */
export function editedFiles(root: 'states' | 'pillar'): Record<string, string> {
  const prefix = keyOf(`${root}:`);
  const own = Object.entries(storeOf(`${root}:`).value).filter(([key]) => key.startsWith(prefix));
  return Object.fromEntries(own.map(([key, { text }]) => [key.slice(prefix.length), text]));
}

export type Kind = 'sls' | 'top' | 'map' | 'template' | 'pillar';

/** Salt itself cannot tell a map from a file template, so this goes by the usual names. */
export function kindOf(document: string): Kind {
  const { root, path } = partsOf(document);
  if (root === 'pillar') return 'pillar';
  if (path.endsWith('.sls')) return path === 'top.sls' ? 'top' : 'sls';
  const isMap = /(^|\/)[^./]+\.(jinja|ya?ml|json)$/.test(path) && !/(^|\/)(files|templates)\//.test(path);
  return isMap && root !== 'local' ? 'map' : 'template';
}

/** `a.sls` hides `a/init.sls`, which is then `a.init`. */
export function slsOf(path: string): string {
  const short = path.replace(/\/init\.sls$/, '.sls');
  const isHidden =
    short !== path && (stateFiles.value.reply?.data.includes(short) || editOf(`states:${short}`));
  return (isHidden ? path : short).slice(0, -'.sls'.length).replaceAll('/', '.');
}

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
export const kind = computed(() => kindOf(target.value));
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
  const hasText = (one: Kind): boolean => one === 'sls' || one === 'template';
  const usual = hasText(to) ? 'text' : 'data';
  const moves = ['text', 'data'].includes(tab.value) && (hasText(from) !== hasText(to) || to === 'template');
  open({ file: document, show: undefined, from: undefined, ...(moves && { tab: usual }) }, line);
}

/** Opens a document, and leaves the result as it is. */
export function peek(document: string, line?: number): void {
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
