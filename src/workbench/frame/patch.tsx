/** Saves the edited files as a patch for `git apply`. */
import { signal } from '@preact/signals';
import { formatPatch, structuredPatch } from 'diff';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { problemOf } from '../server/connection.js';
import { query } from '../server/query.js';
import { type Edit, editsIn } from '../state/edits.js';
import { pillarenv, saltenv } from '../state/site.js';
import { stored } from '../state/stored.js';
import { Dialog } from './dialogs.js';
import { Input } from './fields.js';

const ROOTS = ['states', 'pillar'] as const;
type Root = (typeof ROOTS)[number];

const TITLES = { states: 'State files', pillar: 'Pillar files' };
const FILE_NAME = 'saltern.patch';

export const wantsPatch = signal(false);

/** Where each root lies in the user's repository. The server never says where its files lie. */
const folders = stored(localStorage, 'folders', { states: '', pillar: 'pillar' });

/** What the server has now of each edited file, by document. Null if it has none. */
const current = query({
  route: 'file',
  request() {
    if (!wantsPatch.value) return undefined;
    return ROOTS.flatMap((root) =>
      editsIn(root).map(([path]) => ({
        root,
        path,
        saltenv: (root === 'pillar' ? pillarenv : saltenv).value,
      })),
    );
  },
  async send(client, requests, options) {
    const texts = new Map<string, string | null>();
    for (const request of requests) {
      const text = await client.file(request, options).then(
        (reply) => reply.text,
        (error) => (problemOf(error)?.code === 'not_found' ? null : Promise.reject(error)),
      );
      texts.set(`${request.root}:${request.path}`, text);
    }
    return texts;
  },
}).result;

interface Entry {
  /** In the repository. */
  readonly path: string;
  readonly edit: Edit;
  /** Nothing if the server cannot say. */
  readonly now?: string | null;
}

function entriesOf(root: Root): Entry[] {
  const folder = folders.value[root].split(/[/\\]/).map((step) => step.trim());
  return editsIn(root).map(([path, edit]) => ({
    path: [...folder.filter((step) => step && step !== '.'), path].join('/'),
    edit,
    now: current.value.reply?.get(`${root}:${path}`),
  }));
}

function patchOf({ path, edit: { base, text } }: Entry): string {
  const isCreate = base === null;
  const patch = structuredPatch(isCreate ? '/dev/null' : `a/${path}`, `b/${path}`, base ?? '', text);
  return formatPatch({ ...patch, isGit: true, isCreate });
}

function remarkOn({ edit, now }: Entry): string {
  if (now === edit.text) return 'left out: the server has this text already';
  if (now !== undefined && now !== edit.base) return 'changed on the server since, so it may not apply';
  return edit.base === null ? 'new' : '';
}

function download(text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: 'text/x-diff' }));
  Object.assign(document.createElement('a'), { href, download: FILE_NAME }).click();
}

export function PatchDialog(): VNode {
  const [isWanted, setWanted] = useState({ states: true, pillar: true });
  const entries = ROOTS.filter((root) => isWanted[root])
    .flatMap(entriesOf)
    .filter(({ edit, now }) => edit.text !== now && edit.text !== edit.base);
  const close = (): void => {
    wantsPatch.value = false;
  };
  return (
    <Dialog title="Save the edits as a patch" onClose={close}>
      <p class="muted">
        Say where the files lie in your repository, and run <code>git apply {FILE_NAME}</code> at its top. The
        edits also stay here.
      </p>
      {ROOTS.filter((root) => editsIn(root).length > 0).map((root) => (
        <section key={root} class="patched">
          <div>
            <label class="field">
              <input
                type="checkbox"
                checked={isWanted[root]}
                onChange={() => setWanted({ ...isWanted, [root]: !isWanted[root] })}
              />
              <strong>{TITLES[root]}</strong>
            </label>
            <label class="field">
              in the folder
              <Input
                aria-label={`Folder of the ${TITLES[root].toLowerCase()}`}
                placeholder="the top one"
                value={folders.value[root]}
                onInput={({ currentTarget }) => {
                  folders.value = { ...folders.value, [root]: currentTarget.value };
                }}
              />
            </label>
          </div>
          <ul>
            {entriesOf(root).map((entry, index) => (
              <li key={index}>
                <code>{entry.path}</code> <span class="muted">{remarkOn(entry)}</span>
              </li>
            ))}
          </ul>
        </section>
      ))}
      <form method="dialog" class="buttons">
        <button type="submit">Cancel</button>
        <button
          type="submit"
          class="primary"
          disabled={entries.length === 0 || (current.value.isBusy && !current.value.reply)}
          onClick={() => download(entries.map(patchOf).join(''))}
        >
          Save
        </button>
      </form>
    </Dialog>
  );
}
