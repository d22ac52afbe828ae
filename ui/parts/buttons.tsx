import type { ComponentChildren } from 'preact';
import { useRef } from 'preact/hooks';
import { NO_VALUE } from '../format.ts';
import { Icon, type IconName } from './icon.tsx';

interface Common {
  onClick?: () => unknown;
  disabled?: boolean;
  tabIndex?: number;
}

interface ButtonProps extends Common {
  kind?: 'primary' | 'danger';
  icon?: IconName;
  children: ComponentChildren;
}

/** Without `onClick` it submits its form. */
export const Button = ({ kind, icon, children, ...rest }: ButtonProps) => (
  <button type={rest.onClick ? 'button' : 'submit'} class={`button ${kind ?? ''}`} {...rest}>
    {icon && <Icon name={icon} />}
    {children}
  </button>
);

export const IconButton = ({ icon, label, ...rest }: Common & { icon: IconName; label: string }) => (
  <button type="button" class="icon-button" aria-label={label} title={label} {...rest}>
    <Icon name={icon} />
  </button>
);

interface FileButtonProps {
  accept: string;
  disabled: boolean;
  onFile(file: File): unknown;
  children: ComponentChildren;
}

export function FileButton({ accept, disabled, onFile, children }: FileButtonProps) {
  const input = useRef<HTMLInputElement>(null);
  const take = (): void => {
    const file = input.current!.files?.[0];
    // Or the same file, once corrected, could not be chosen again.
    input.current!.value = '';
    if (file) onFile(file);
  };
  return (
    <>
      <Button icon="upload" disabled={disabled} onClick={() => input.current!.click()}>
        {children}
      </Button>
      <input ref={input} type="file" accept={accept} hidden onChange={take} />
    </>
  );
}

interface SwitchProps {
  label: string;
  /** Undefined while it is not known. */
  on: boolean | undefined;
  locked: boolean;
  tabIndex?: number;
  onClick(): unknown;
}

/** A locked switch can still take the focus, so that a witness can walk a list. */
export const Switch = ({ label, on, locked, ...rest }: SwitchProps) => (
  <button
    type="button"
    role="switch"
    class="switch"
    aria-label={label}
    aria-checked={on === true}
    aria-disabled={locked}
    {...rest}
  >
    <span class="switch-track" />
    {on === undefined ? NO_VALUE : on ? 'ON' : 'OFF'}
  </button>
);
