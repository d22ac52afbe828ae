import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { useStore } from '../state/hooks.ts';

interface LiveFieldProps {
  label: string;
  text: string;
  locked: boolean;
  class?: string;
  placeholder?: string;
  tabIndex?: number;
  /** Leaving the field enters what was typed. Right for a name, and wrong for a value that moves a plant. */
  enterOnLeave?: boolean;
  onEnter(typed: string): Promise<unknown>;
}

/** Shows the bench's value until someone types. Enter sends what was typed, and Escape drops it. */
export function LiveField({ label, text, locked, class: look, enterOnLeave, onEnter, ...rest }: LiveFieldProps) {
  const store = useStore();
  const input = useRef<HTMLInputElement>(null);
  const [draft, setDraft] = useState<string>();

  // Typing has to replace the value, however often that changes under the cursor.
  useLayoutEffect(() => {
    if (draft === undefined && document.activeElement === input.current) input.current!.select();
  }, [text, draft]);

  const enter = async (): Promise<void> => {
    if (draft === undefined || !(await store.attempt(onEnter(draft)))) return;
    setDraft((latest) => (latest === draft ? undefined : latest));
  };
  return (
    <input
      ref={input}
      type="text"
      class={`live-field ${look ?? ''} ${draft === undefined ? '' : 'draft'}`}
      aria-label={label}
      autocomplete="off"
      spellcheck={false}
      readOnly={locked}
      value={draft ?? text}
      onFocus={({ currentTarget }) => currentTarget.select()}
      onInput={({ currentTarget }) => setDraft(currentTarget.value)}
      onBlur={() => (enterOnLeave ? enter() : setDraft(undefined))}
      onKeyDown={({ key }) => {
        if (key === 'Enter') void enter();
        if (key === 'Escape') setDraft(undefined);
      }}
      {...rest}
    />
  );
}
