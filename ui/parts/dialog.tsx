import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Button, IconButton } from './buttons.tsx';
import { Form } from './form.tsx';

interface DialogProps {
  title: string;
  wide?: boolean;
  onClose(): void;
  children: ComponentChildren;
}

export function Dialog({ title, wide, onClose, children }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current!;
    element.showModal();
    element.querySelector<HTMLElement>('input:enabled, select:enabled')?.focus();
    // Closing is what gives the focus back.
    return () => element.close();
  }, []);
  return (
    <dialog ref={dialog} class={wide ? 'card wide' : 'card'} aria-label={title} onClose={onClose}>
      <header class="card-head">
        <h2 class="clip">{title}</h2>
        <IconButton icon="close" label="Close" onClick={onClose} />
      </header>
      {children}
    </dialog>
  );
}

interface ConfirmedProps {
  label: string;
  consequence: string;
  disabled: boolean;
  action(): Promise<unknown>;
}

/** A button for something that cannot be taken back. */
export function ConfirmedButton({ label, consequence, disabled, action }: ConfirmedProps) {
  const [asking, setAsking] = useState(false);
  const close = (): void => setAsking(false);
  return (
    <>
      <Button disabled={disabled} onClick={() => setAsking(true)}>
        {label}
      </Button>
      {asking && (
        <Dialog title={label} onClose={close}>
          <Form onSubmit={() => action().then(close)}>
            <p class="whole">{consequence}</p>
            <div class="buttons">
              <Button kind="danger">{label}</Button>
              <Button onClick={close}>Cancel</Button>
            </div>
          </Form>
        </Dialog>
      )}
    </>
  );
}
