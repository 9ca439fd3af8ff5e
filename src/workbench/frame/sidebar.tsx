import { effect, signal, untracked } from '@preact/signals';
import type { ComponentChildren, VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { choose, lastScratch, opened } from '../state/documents.js';
import { CONTEXT, editOf, GRAINS, PILLAR, SCRATCH, SCRATCHES, setEdit } from '../state/edits.js';
import { notices } from '../state/problems.js';
import { slotOf } from '../state/request.js';
import { creatable, found, named, pathsOf, ROOTS, search, words } from '../state/search.js';
import { isKnown, stateFiles } from '../state/site.js';
import { partsOf } from '../state/view.js';
import { Input } from './fields.js';
import { Icon, type IconName, moveFocus, nameOf } from './parts.js';

const LOCAL: [string, IconName][] = [
  [SCRATCH, 'scratch'],
  [GRAINS, 'grains'],
  [PILLAR, 'pillar'],
  [CONTEXT, 'context'],
];
const MOST_NAMES = 100;

/** The open folders, named as documents are. */
const unfolded = signal<ReadonlySet<string>>(new Set());

effect(() => {
  const folders = Array.from(opened.value.matchAll(/\//g), ({ index }) => opened.value.slice(0, index + 1));
  unfolded.value = new Set([...unfolded.peek(), ...folders]);
});

/** Enter opens the first hit of what was typed, also if that is still on its way. */
const wantsFirst = signal(false);

effect(() => {
  if (!wantsFirst.value || !isKnown.value) return;
  const first = named.value.length > 0 ? { document: named.value[0], line: undefined } : found.value.hits[0];
  if (!first && found.value.isBusy) return;
  wantsFirst.value = false;
  if (first) untracked(() => choose(first.document, first.line));
});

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
            wantsFirst.value = false;
            words.value = currentTarget.value;
          }}
          onKeyDown={({ key }) => {
            if (key === 'Enter') wantsFirst.value = search.value !== '';
          }}
        />
      </div>
      <div class="rows">{search.value ? <Found /> : <Listing />}</div>
    </nav>
  );
}

function Listing(): VNode {
  const scratch = opened.value in SCRATCHES ? opened.value : lastScratch.value;
  return (
    <>
      {LOCAL.map(([name, icon]) => (
        <Row key={name} document={name === SCRATCH ? scratch : name}>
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

function create(document: string): void {
  setEdit(document, { text: '', base: null });
  choose(document);
  words.value = '';
}

function Found(): VNode {
  const names = named.value;
  const { hits, isWhole, isBusy, problem } = found.value;
  return (
    <>
      {names.length > 0 && <h3>Names{names.length > MOST_NAMES && `, the first ${MOST_NAMES}`}</h3>}
      {names.slice(0, MOST_NAMES).map((document) => (
        <Row key={document} document={document}>
          <span class="name">
            {partsOf(document).path.replace(/.*\//, '')}{' '}
            <span class="muted">{nameOf(document).replace(/\/?[^/]*$/, '')}</span>
          </span>
        </Row>
      ))}
      {hits.length > 0 && <h3>Text{!isWhole && ', in part'}</h3>}
      {hits.map(({ document, line, text }) => (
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
          <Excerpt text={text} search={search.value} />
        </button>
      ))}
      {names.length + hits.length === 0 && !isBusy && (
        <p class="muted">{problem?.detail ?? 'No file has that in its name or text.'}</p>
      )}
      {creatable.value.map((document) => (
        <button key={document} type="button" class="row" tabIndex={-1} onClick={() => create(document)}>
          <Icon name="scratch" /> <span class="name">Create {nameOf(document)}</span>
        </button>
      ))}
    </>
  );
}
