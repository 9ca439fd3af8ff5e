/** The edits. They stay in the browser, and go out with each request. */
import { batch } from '@preact/signals';
import { pillarenv, saltenv } from './site.js';
import { shelf, unsaved } from './stored.js';
import { partsOf } from './view.js';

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

const lasting = shelf<Edit>(localStorage, 'edits');
/** Whatever may hold a secret ends with the tab, unless the user asks to keep it. */
const passing = shelf<Edit>(sessionStorage, 'edits');

addEventListener('beforeunload', (event) => {
  if (passingCount() + unsaved.value.length > 0) event.preventDefault();
});

export function passingCount(): number {
  return Object.keys(passing.all.value).length;
}

export function mayHoldSecrets(document: string): boolean {
  return !document.startsWith('states:') && !(document in SCRATCHES);
}

/** A file's edit belongs to one environment. */
export function keyOf(document: string): string {
  const { root } = partsOf(document);
  return root === 'local' ? document : `${(root === 'pillar' ? pillarenv : saltenv).value} ${document}`;
}

export function editOf(document: string): Edit | undefined {
  const key = keyOf(document);
  return passing.all.value[key] ?? lasting.all.value[key];
}

export function isLasting(document: string): boolean {
  const key = keyOf(document);
  return !mayHoldSecrets(document) || (key in lasting.all.value && !(key in passing.all.value));
}

export function setEdit(document: string, edit: Edit | undefined): void {
  (isLasting(document) ? lasting : passing).set(keyOf(document), edit);
}

/** Moves the edit of a document that may hold secrets into lasting storage, or out of it. */
export function setLasting(document: string, wanted: boolean): void {
  const [key, edit] = [keyOf(document), editOf(document)];
  batch(() => {
    (wanted ? lasting : passing).set(key, edit);
    (wanted ? passing : lasting).set(key, undefined);
  });
}

/** The edits of a root's files, by path. */
export function editsIn(root: 'states' | 'pillar'): [string, Edit][] {
  const prefix = keyOf(`${root}:`);
  return Object.entries({ ...lasting.all.value, ...passing.all.value })
    .filter(([key]) => key.startsWith(prefix))
    .map(([key, edit]): [string, Edit] => [key.slice(prefix.length), edit])
    .sort(([a], [b]) => (a < b ? -1 : 1));
}

/** As a request takes them. Nothing if there is none. */
export function editedFiles(root: 'states' | 'pillar'): Record<string, string> | undefined {
  const edits = editsIn(root);
  return edits.length > 0 ? Object.fromEntries(edits.map(([path, { text }]) => [path, text])) : undefined;
}
