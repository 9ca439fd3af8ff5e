import { signal } from '@preact/signals';
import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { faultOfToken, keepToken, token, wantsToken } from '../server/connection.js';

interface Copy {
  readonly title: string;
  readonly note: string;
  /** Absent if there is nothing to copy, and `note` says why. */
  readonly text?: string;
}

/** What the user asked to copy. It is shown too, since a page that is not served over TLS has no clipboard. */
export const copied = signal<Copy | undefined>(undefined);

export function Dialogs(): VNode | null {
  if (wantsToken.value) return <TokenDialog />;
  return copied.value ? <CopyDialog {...copied.value} /> : null;
}

function close(): void {
  copied.value = undefined;
  wantsToken.value = false;
}

interface DialogProps {
  readonly title: string;
  readonly children: ComponentChildren;
  onClose?(): void;
}

export function Dialog({ title, children, onClose = close }: DialogProps): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose}>
      <h2>{title}</h2>
      {children}
    </dialog>
  );
}

function CopyDialog({ title, note, text }: Copy): VNode {
  const [outcome, setOutcome] = useState('Press Ctrl+C to copy it.');
  const field = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    if (!text) return;
    field.current?.select();
    navigator.clipboard?.writeText(text).then(
      () => setOutcome('Copied to the clipboard.'),
      () => {},
    );
  }, [text]);
  return (
    <Dialog title={title}>
      <p class="muted">{note}</p>
      {text && (
        <textarea
          ref={field}
          aria-label="Text to copy"
          readOnly
          value={text}
          rows={Math.min(text.split('\n').length + 2, 16)}
        />
      )}
      <form method="dialog" class="buttons">
        <span role="status" class="muted spring">
          {text && outcome}
        </span>
        <button type="submit" class="primary">
          Done
        </button>
      </form>
    </Dialog>
  );
}

function TokenDialog(): VNode {
  const [fault, setFault] = useState<string>();
  const submit = async (form: HTMLFormElement): Promise<void> => {
    const candidate = String(new FormData(form).get('token')).trim();
    const found = await faultOfToken(candidate);
    setFault(found);
    if (found) return;
    keepToken(candidate);
    close();
  };
  return (
    <Dialog title="This server needs a token">
      <p class="muted">
        It needs the scope “render”, and “pillar” for the mounted pillar. It is kept until you close this tab.
      </p>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          submit(event.currentTarget);
        }}
      >
        <input
          name="token"
          type="password"
          aria-label="Token"
          aria-invalid={Boolean(fault)}
          autocomplete="off"
          required
        />
        <p role="alert" class="error">
          {fault}
        </p>
        <div class="buttons">
          {token.value && (
            <button type="button" onClick={() => keepToken('')}>
              Forget the token
            </button>
          )}
          <button type="submit" class="primary">
            Use this token
          </button>
        </div>
      </form>
    </Dialog>
  );
}
