/** The small parts that every pane uses. */
import type { ComponentChildren, VNode } from 'preact';
import type { Place } from '../../client/index.js';
import { reveal } from '../state/documents.js';
import { CONTEXT, GRAINS, PILLAR, SCRATCHES } from '../state/edits.js';
import { documentAt, partsOf } from '../state/view.js';

const CIRCLE = 'M8 2a6 6 0 100 12A6 6 0 008 2z';
const ICONS = {
  check: 'M3 8.5l3.2 3L13 4.5',
  chevron: 'M6 4l4 4-4 4',
  context: 'M6 2.5c-3 0 0 5.5-3.5 5.5C6 8 3 13.5 6 13.5M10 2.5c3 0 0 5.5 3.5 5.5C10 8 13 13.5 10 13.5',
  error: `${CIRCLE}M6 6l4 4M10 6l-4 4`,
  grains: 'M2.5 3h11v4h-11zM2.5 9h11v4h-11zM5 5h.01M5 11h.01',
  info: `${CIRCLE}M8 7.5V11M8 5v.01`,
  key: 'M5.5 7.5a3 3 0 100 6 3 3 0 000-6zM7.7 8.3L13 3M11 5l2 2',
  link: 'M6.5 9.5l3-3M7 4.5l1-1a3 3 0 014.5 4.5l-1 1M9 11.5l-1 1A3 3 0 013.5 8l1-1',
  pillar: 'M3 2.5h10M3 13.5h10M5 2.5v11M8 2.5v11M11 2.5v11',
  pin: 'M5.5 2.5h5M6.5 2.5v4L4 9.5h8l-2.5-3v-4M8 9.5V14',
  save: 'M8 2.5v8M4.5 7L8 10.5 11.5 7M3 13.5h10',
  scratch: 'M3 13l.7-3 7.3-7.3 2.3 2.3L6 12.3zM9.5 4.2l2.3 2.3',
  terminal: 'M3 4.5L6.5 8 3 11.5M8.5 12H13',
  theme: `${CIRCLE}M8 2v12M8 5l3-2M8 8.5l5-3.3M8 12l6-4`,
  undo: 'M5.5 3L3 5.5 5.5 8M3 5.5h6.5a3.5 3.5 0 010 7H6',
  warning: 'M8 2.5l6 11H2zM8 7v3M8 11.8v.01',
  wide: 'M9.5 2.5h4v4M6.5 13.5h-4v-4M13.5 2.5l-4 4M2.5 13.5l4-4',
};

export type IconName = keyof typeof ICONS;

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={ICONS[name]} />
    </svg>
  );
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

const TITLES: Record<string, string> = { [GRAINS]: 'Grains', [PILLAR]: 'Pillar', [CONTEXT]: 'Context' };

export function nameOf(document: string): string {
  const { root, path } = partsOf(document);
  if (root === 'pillar') return `pillar/${path}`;
  return document in SCRATCHES ? 'Scratch' : (TITLES[document] ?? path);
}

export function PathName({ document }: { document: string }): VNode {
  const name = nameOf(document);
  const cut = name.lastIndexOf('/') + 1;
  return (
    <h2 class="path" title={name}>
      <span class="muted">{name.slice(0, cut)}</span>
      <span>{name.slice(cut)}</span>
    </h2>
  );
}

/** Opens a place in the editor. */
export function Link({ place, short }: { place: Place; short?: boolean }): VNode {
  const name = nameOf(documentAt(place)) + (place.line ? `:${place.line}` : '');
  return (
    <button type="button" class="link" title={name} onClick={() => reveal(place)}>
      {short && place.root !== 'pillar' ? name.replace(/.*\//, '') : name}
    </button>
  );
}

/** `children` stand for "No problems", where that cannot be said. */
export function Tally({
  errors,
  warnings,
  children,
}: {
  errors: number;
  warnings: number;
  children?: ComponentChildren;
}): VNode {
  return (
    <span role="status" class="tally">
      {errors > 0 && (
        <span class="error">
          <Icon name="error" /> {counted(errors, 'error')}
        </span>
      )}
      {warnings > 0 && (
        <span class="warning">
          <Icon name="warning" /> {counted(warnings, 'warning')}
        </span>
      )}
      {errors + warnings === 0 &&
        (children || (
          <span class="good">
            <Icon name="check" /> No problems
          </span>
        ))}
    </span>
  );
}

/** A button that reads as a link. */
export function Action({ onClick, children }: { onClick(): void; children: ComponentChildren }): VNode {
  return (
    <button type="button" class="link" onClick={onClick}>
      {children}
    </button>
  );
}

export function Note({ children }: { children: ComponentChildren }): VNode {
  return <p class="note">{children}</p>;
}

export function Empty({ title, children }: { title?: string; children?: ComponentChildren }): VNode {
  return (
    <div class="empty">
      {title && <h3>{title}</h3>}
      <p>{children}</p>
    </div>
  );
}

/** A narrow screen, or a result on the whole width, hides some columns. */
export function isSeen(column: '.source' | '.result'): boolean {
  return document.querySelector(column)?.checkVisibility() ?? false;
}

/** For a group that takes one Tab: the arrow keys, Home and End move the focus among `selector`. Gives the element. */
export function moveFocus(
  event: KeyboardEvent,
  selector: string,
  [back, forth] = ['ArrowUp', 'ArrowDown'],
): HTMLElement | undefined {
  const items = [...(event.currentTarget as Element).querySelectorAll<HTMLElement>(selector)];
  const at = items.indexOf(event.target as HTMLElement);
  const next =
    items[
      { [back]: at - 1, [forth]: at + 1, ...(at >= 0 && { Home: 0, End: items.length - 1 }) }[event.key] ?? -1
    ];
  if (next) event.preventDefault();
  next?.focus();
  return next;
}
