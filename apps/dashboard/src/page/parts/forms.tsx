import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { FormDraft } from "../state/drafts.js";
import { holdPointer, isPointerHeld } from "../state/pointer.js";
import { Problem } from "./basics.js";

interface ActProps {
  /** Without it, the button submits its form. */
  onPress?(): void;
  busy?: boolean;
  class?: string;
  children: ComponentChildren;
}

/** A button that changes something. It ignores a second click, a held key, and a click just after the page has moved. */
export function Act({ onPress, busy, ...props }: ActProps) {
  return (
    <button
      {...props}
      type={onPress ? "button" : "submit"}
      aria-busy={busy}
      aria-disabled={isPointerHeld.value || undefined}
      onKeyDown={(event) => event.repeat && event.key === "Enter" && event.preventDefault()}
      onClick={(event) => {
        // `detail` counts the clicks, and is 0 for a key.
        if (event.detail > (isPointerHeld.peek() ? 0 : 1)) event.preventDefault();
        else onPress?.();
      }}
    />
  );
}

interface FormProps {
  onSubmit(): void;
  class?: string;
  children: ComponentChildren;
}

/** Ctrl+Enter or Cmd+Enter submits it from a field, and on a button presses that button. */
export function Form(props: FormProps) {
  return (
    <form
      class={props.class}
      onSubmit={(event) => {
        event.preventDefault();
        props.onSubmit();
      }}
      onKeyDown={(event) => {
        if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
        event.preventDefault();
        if (event.repeat) return;
        const button = (event.target as Element).closest("button");
        if (button) button.click();
        else event.currentTarget.requestSubmit();
      }}
    >
      {props.children}
    </form>
  );
}

interface DialogProps {
  title: string;
  onClose(): void;
  children: ComponentChildren;
}

/** Open for as long as it is drawn. The browser keeps the focus inside, and gives it back. */
export function Dialog({ title, onClose, children }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    holdPointer();
    return () => {
      element?.close();
      holdPointer();
    };
  }, []);
  // `close` fires asynchronously, so it may arrive after the dialog has been removed.
  const closed = ({ currentTarget }: { currentTarget: Node }) =>
    currentTarget.isConnected && onClose();
  // `cancel` comes at once, so a key that is pressed right after Escape finds the dialog gone.
  return (
    <dialog ref={dialog} aria-label={title} onCancel={onClose} onClose={closed}>
      <h2 dir="auto">{title}</h2>
      {children}
    </dialog>
  );
}

interface ConfirmProps extends DialogProps {
  /** The labels of the confirm button and the cancel button. */
  yes: string;
  no: string;
  action: { busy?: boolean; error?: string };
  onConfirm(): void;
}

/** Asks before what cannot be taken back. The focus starts on the button that does nothing. */
export function Confirm({ yes, no, action, onConfirm, children, ...dialog }: ConfirmProps) {
  return (
    <Dialog {...dialog}>
      {children}
      <Problem text={action.error} />
      <div class="buttons">
        <button type="button" autofocus onClick={dialog.onClose}>
          {no}
        </button>
        <Act class="danger" busy={action.busy} onPress={onConfirm}>
          {yes}
        </Act>
      </div>
    </Dialog>
  );
}

/** Shown above a draft whose question has been answered or replaced since the draft was begun. */
export function Outdated({ draft, children }: { draft: FormDraft; children: ComponentChildren }) {
  if (!draft.isOutdated) return null;
  return (
    <div class="caution buttons">
      <span>{children}</span>
      <Act onPress={draft.carryOver}>Use it here</Act>
      <Act onPress={draft.clear}>Clear it</Act>
    </div>
  );
}
