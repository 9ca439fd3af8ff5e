/** What the page shows. All of it is in the address, and nothing else is: no edit, pillar or token. */
import { computed, type ReadonlySignal, signal } from '@preact/signals';
import type { Place } from '../../client/index.js';

export const TABS = ['text', 'data', 'variables', 'minion', 'changes', 'graph', 'project'] as const;
export type Tab = (typeof TABS)[number];

const FIELDS = [
  'saltenv',
  'pillarenv',
  /** The document in the editor, and the one whose result is shown, if that is another. */
  'file',
  'show',
  'line',
  'tab',
  /** A minion of the inventory, or else a platform and an id. */
  'minion',
  'platform',
  'id',
  'profile',
  'from',
  /** What a file is taken for that nothing is seen to render. */
  'as',
  'scope',
  'fleet',
] as const;

type Field = (typeof FIELDS)[number];
export type View = { readonly [K in Field]?: string };

function fromAddress(): View {
  const given = new URLSearchParams(location.hash.slice(1));
  return Object.fromEntries(FIELDS.map((field) => [field, given.get(field) || undefined]));
}

const whole = signal(fromAddress());

/** A signal for each field, so that a reader of one is not run again for another. */
export const view = Object.fromEntries(
  FIELDS.map((field) => [field, computed(() => whole.value[field])]),
) as Record<Field, ReadonlySignal<string | undefined>>;

export const tab = computed(() => TABS.find((name) => name === view.tab.value) ?? 'text');

/** Which column a narrow screen shows. A link that names a tab is about the result. */
export const column = signal<'files' | 'source' | 'result'>(view.tab.value ? 'result' : 'source');
/** Whether the result has the editor's room too. */
export const isWide = signal(false);
/** Goes up with each jump, so that the editor also goes to a line that the address already names. */
export const jumps = signal(0);

/** A jump with a column also gives the editor the keyboard. */
export const caret: { column?: number } = {};

export function addressOf(change: View = {}): string {
  const given = Object.entries({ ...whole.peek(), ...change }).filter(([, value]) => value);
  return `#${new URLSearchParams(given as string[][]).toString().replace(/%2F|%3A/g, decodeURIComponent)}`;
}

/** Opening another document is a step that the Back button undoes. */
export function go(change: View): void {
  const isStep = whole.peek().file !== undefined && 'file' in change && change.file !== whole.peek().file;
  history[isStep ? 'pushState' : 'replaceState'](null, '', addressOf(change));
  whole.value = fromAddress();
}

addEventListener('popstate', () => {
  const before = tab.value;
  whole.value = fromAddress();
  if (tab.value !== before) column.value = 'result';
});

/** A document is named `states:PATH`, `pillar:PATH`, or `local:NAME` for one that only this page has. */
export function documentAt({ file, root = 'states' }: Place): string {
  return root === 'states' && file?.startsWith('_scratch.') ? `local:${file}` : `${root}:${file}`;
}

export function partsOf(document: string): { root: string; path: string } {
  const [root, ...rest] = document.split(':');
  return { root, path: rest.join(':') };
}
