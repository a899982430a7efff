import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

interface Props {
  title: string;
  onClose(): void;
  children: ComponentChildren;
}

/** Open for as long as it is drawn. The browser keeps the focus inside, and gives it back. */
export function Dialog({ title, onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    return () => element?.close();
  }, []);
  // The event comes late, and is of no interest once the dialog has been taken away.
  const closed = ({ currentTarget }: { currentTarget: Node }) =>
    currentTarget.isConnected && onClose();
  // `cancel` comes at once, so a key that is pressed right after Escape finds the dialog gone.
  return (
    <dialog ref={dialog} aria-label={title} onCancel={onClose} onClose={closed}>
      <h2>{title}</h2>
      {children}
    </dialog>
  );
}
