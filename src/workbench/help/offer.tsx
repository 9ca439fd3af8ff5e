import type { EditorView } from '@codemirror/view';
import { signal } from '@preact/signals';
import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { moveFocus } from '../frame/parts.js';
import { circumstances } from '../state/help.js';
import { ask, type Send } from './asking.js';

export interface Choice {
  readonly label: string;
  readonly text?: string;
  readonly remark?: string;
  choose(): void;
}

export interface Offer {
  readonly title: string;
  readonly choices?: readonly Choice[];
}

export const offer = signal<Offer | undefined>(undefined);

/** The editor that is on the page. */
export const current: { editor?: EditorView } = {};

/** Milliseconds. A quicker answer must not make the page jump. */
const NOTICEABLE = 250;

let latest: object | undefined;

/** An offer that is on its way is dropped too. */
export function withdraw(): void {
  latest = undefined;
  offer.value = undefined;
}

circumstances.subscribe(withdraw);

/** Asks at the user's wish, so it says when it waits and when it fails. `offerOf` gives nothing if it has acted itself. */
export async function askAloud<R>(
  editor: EditorView,
  offset: number,
  send: Send<R>,
  offerOf: (reply: R) => Offer | undefined,
): Promise<void> {
  const waiting = { title: 'Asking the server…' };
  withdraw();
  latest = waiting;
  const timer = setTimeout(() => {
    if (latest === waiting) offer.value = waiting;
  }, NOTICEABLE);
  const { reply, refusal } = await ask(editor, offset, send);
  clearTimeout(timer);
  if (latest !== waiting) return;
  if (reply) offer.value = offerOf(reply);
  else offer.value = refusal === undefined ? undefined : { title: refusal };
}

export function OfferList(): VNode {
  const list = useRef<HTMLUListElement>(null);
  const { title, choices = [] } = offer.value ?? {};
  useLayoutEffect(() => {
    if (current.editor?.hasFocus) list.current?.querySelector('button')?.focus();
  }, [offer.value]);
  const close = (): void => {
    withdraw();
    current.editor?.focus();
  };
  return (
    <section
      class="offer"
      aria-label="Help"
      hidden={title === undefined}
      onKeyDown={(event) => (event.key === 'Escape' ? close() : moveFocus(event, 'li button'))}
    >
      <div class="bar">
        <span role="status">{title}</span>
        <span class="spring" />
        <button type="button" class="quiet" onClick={close}>
          Close
        </button>
      </div>
      <ul ref={list}>
        {choices.map(({ label, text, remark, choose }, index) => (
          <li key={index}>
            <button type="button" tabIndex={index === 0 ? 0 : -1} onClick={choose}>
              <span class="label">{label}</span> <code>{text}</code> <span class="muted">{remark}</span>
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}
