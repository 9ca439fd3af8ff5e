import { effect, signal } from '@preact/signals';
import type { ComponentChildren, VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import type { FilesRequest } from '../../client/index.js';
import { query } from '../server/query.js';
import {
  CONTEXT,
  choose,
  editedFiles,
  editOf,
  GRAINS,
  opened,
  PILLAR,
  SCRATCH,
  SCRATCHES,
  setEdit,
} from '../state/documents.js';
import { notices } from '../state/problems.js';
import { slotOf } from '../state/request.js';
import { pillarFiles, stateFiles } from '../state/site.js';
import { partsOf } from '../state/view.js';
import { Input } from './fields.js';
import { Icon, type IconName, moveFocus, nameOf } from './parts.js';

type Root = NonNullable<FilesRequest['root']>;

const LISTINGS = { states: stateFiles, pillar: pillarFiles };
const ROOTS = Object.keys(LISTINGS) as Root[];
const LOCAL: [string, IconName][] = [
  [SCRATCH, 'scratch'],
  [GRAINS, 'grains'],
  [PILLAR, 'pillar'],
  [CONTEXT, 'context'],
];
const MOST_NAMES = 100;

const words = signal('');
/** The open folders, named as documents are. */
const unfolded = signal<ReadonlySet<string>>(new Set());

effect(() => {
  const folders = Array.from(opened.value.matchAll(/\//g), ({ index }) => opened.value.slice(0, index + 1));
  unfolded.value = new Set([...unfolded.peek(), ...folders]);
});

const found = query({
  route: 'files',
  request() {
    const search = words.value.trim();
    const roots = ROOTS.flatMap((root) =>
      LISTINGS[root].value.reply ? { root, saltenv: LISTINGS[root].value.reply.saltenv } : [],
    );
    return search.length > 1 ? { search, roots } : undefined;
  },
  send: (client, { search, roots }, options) =>
    Promise.all(
      roots.map(async (where) => ({ ...where, ...(await client.files({ ...where, search }, options)) })),
    ),
  pause: 200,
}).result;

function pathsOf(root: Root): string[] {
  return [
    ...new Set([...(LISTINGS[root].value.reply?.data ?? []), ...Object.keys(editedFiles(root))]),
  ].sort();
}

export function Sidebar(): VNode {
  useEffect(
    () => document.querySelector('.row[aria-current=true]')?.scrollIntoView({ block: 'nearest' }),
    [opened.value, Boolean(stateFiles.value.reply)],
  );
  return (
    <nav class="sidebar" aria-label="Files" onKeyDown={(event) => moveFocus(event, '.find, .row')}>
      <div class="bar">
        <Input
          class="find"
          type="search"
          aria-label="Search the files"
          placeholder="Search names and text"
          title="Ctrl+P"
          value={words.value}
          onInput={({ currentTarget }) => {
            words.value = currentTarget.value;
          }}
          onKeyDown={({ key }) =>
            key === 'Enter' && document.querySelector<HTMLElement>('.row.file')?.click()
          }
        />
      </div>
      <div class="rows">{words.value.trim() ? <Found /> : <Listing />}</div>
    </nav>
  );
}

function Listing(): VNode {
  return (
    <>
      {LOCAL.map(([name, icon]) => (
        <Row key={name} document={name === SCRATCH && opened.value in SCRATCHES ? opened.value : name}>
          <Icon name={icon} /> <span class="name">{nameOf(name)}</span>
        </Row>
      ))}
      {ROOTS.filter((root) => pathsOf(root).length > 0).map((root) => (
        <>
          <h3>{root === 'states' ? 'States' : 'Pillar files'}</h3>
          <Folder key={root} prefix={`${root}:`} paths={pathsOf(root)} depth={0} />
        </>
      ))}
    </>
  );
}

/** `paths` start below `prefix`. Folders come first. */
function Folder({
  prefix,
  paths,
  depth,
}: {
  prefix: string;
  paths: readonly string[];
  depth: number;
}): VNode {
  const folders = new Map<string, string[]>();
  for (const path of paths) {
    const name = path.slice(0, path.indexOf('/') + 1);
    if (!folders.get(name)?.push(path.slice(name.length))) folders.set(name, [path.slice(name.length)]);
  }
  const files = folders.get('') ?? [];
  folders.delete('');
  return (
    <>
      {[...folders].map(([name, inside]) => {
        const folder = prefix + name;
        const isOpen = unfolded.value.has(folder);
        const setOpen = (wanted: boolean): void => {
          unfolded.value = new Set(
            [...unfolded.value].filter((other) => other !== folder).concat(wanted ? folder : []),
          );
        };
        return (
          <div key={name}>
            <button
              type="button"
              class="row"
              tabIndex={-1}
              style={{ '--depth': depth }}
              aria-expanded={isOpen}
              onClick={() => setOpen(!isOpen)}
              onKeyDown={({ key }) => /^Arrow(Left|Right)$/.test(key) && setOpen(key === 'ArrowRight')}
            >
              <Icon name="chevron" /> <span class="name">{name.slice(0, -1)}</span>
              {!isOpen && inside.some((path) => editOf(folder + path)) && (
                <span class="dot" title="Has edits" />
              )}
            </button>
            {isOpen && <Folder prefix={folder} paths={inside} depth={depth + 1} />}
          </div>
        );
      })}
      {files.map((name) => (
        <Row key={name} document={prefix + name} depth={depth + 1}>
          <span class="name">{name}</span>
        </Row>
      ))}
    </>
  );
}

function Row({
  document,
  depth = 0,
  children,
}: {
  document: string;
  depth?: number;
  children: ComponentChildren;
}): VNode {
  const isOpen = document === opened.value;
  const worst = notices.value.find((notice) => notice.document === document)?.severity;
  return (
    <button
      type="button"
      class={`row file ${worst === 'error' ? 'error' : ''}`}
      tabIndex={isOpen ? 0 : -1}
      style={{ '--depth': depth }}
      title={nameOf(document)}
      aria-current={isOpen}
      onClick={() => choose(document)}
    >
      {children}
      {editOf(slotOf(document)) && <span class="dot" title="Edited" />}
    </button>
  );
}

/** The list is narrow, so the line is shown from just before what was found. */
function Excerpt({ text, search }: { text: string; search: string }): VNode {
  const at = Math.max(text.toLowerCase().indexOf(search.toLowerCase()), 0);
  const end = at + search.length;
  return (
    <code class="name">
      {at > 10 ? `…${text.slice(at - 9, at)}` : text.slice(0, at)}
      <mark>{text.slice(at, end)}</mark>
      {text.slice(end)}
    </code>
  );
}

function Found(): VNode {
  const search = words.value.trim();
  const parts = search.toLowerCase().split(/\s+/);
  const all = ROOTS.flatMap((root) => pathsOf(root).map((path) => `${root}:${path}`));
  const named = all.filter((document) =>
    parts.every((part) => nameOf(document).toLowerCase().includes(part)),
  );
  const { reply = [], problem, isBusy } = found.value;
  const lines = reply.flatMap(({ root, matches = [] }) =>
    matches.map((match) => ({ ...match, document: `${root}:${match.file}` })),
  );
  const isNew = /^(\w[\w.-]*\/)*\w[\w.-]*\.\w+$/.test(search) && !all.includes(`states:${search}`);
  const create = (): void => {
    setEdit(`states:${search}`, { text: '', base: null });
    choose(`states:${search}`);
    words.value = '';
  };
  return (
    <>
      {named.length > 0 && <h3>Names{named.length > MOST_NAMES && `, the first ${MOST_NAMES}`}</h3>}
      {named.slice(0, MOST_NAMES).map((document) => (
        <Row key={document} document={document}>
          <span class="name">
            {partsOf(document).path.replace(/.*\//, '')}{' '}
            <span class="muted">{nameOf(document).replace(/\/?[^/]*$/, '')}</span>
          </span>
        </Row>
      ))}
      {lines.length > 0 && (
        <h3>Text on the server{reply.some(({ complete }) => !complete) && ', in part'}</h3>
      )}
      {lines.map(({ document, line, text }) => (
        <button
          key={`${document}:${line}`}
          type="button"
          class="row file match"
          tabIndex={-1}
          title={nameOf(document)}
          onClick={() => choose(document, line)}
        >
          <span class="name muted">
            {nameOf(document)}:{line}
          </span>
          <Excerpt text={text} search={search} />
        </button>
      ))}
      {named.length + lines.length === 0 && !isBusy && (
        <p class="muted">{problem?.detail ?? 'No file has that in its name or text.'}</p>
      )}
      {isNew && (
        <button type="button" class="row" tabIndex={-1} onClick={create}>
          <Icon name="scratch" /> <span class="name">Create {search}</span>
        </button>
      )}
    </>
  );
}
