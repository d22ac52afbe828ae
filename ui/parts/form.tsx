import type { ComponentChildren } from 'preact';
import { useId, useLayoutEffect, useState } from 'preact/hooks';
import { messageOf } from '../client.ts';
import { Problem } from './card.tsx';
import { Icon } from './icon.tsx';

/** What was typed into the field of that name. */
export type Typed = (name: string) => string;

interface FormProps {
  class?: string;
  disabled?: boolean;
  /** What it throws is shown in the form. */
  onSubmit(typed: Typed): Promise<unknown>;
  children: ComponentChildren;
}

export function Form({ class: layout = 'fields', disabled, onSubmit, children }: FormProps) {
  const [problem, setProblem] = useState('');
  const submit = async (event: SubmitEvent): Promise<void> => {
    event.preventDefault();
    const data = new FormData(event.currentTarget as HTMLFormElement);
    setProblem('');
    try {
      await onSubmit((name) => String(data.get(name) ?? ''));
    } catch (error) {
      setProblem(messageOf(error));
    }
  };
  return (
    <form onSubmit={submit}>
      <fieldset class={layout} disabled={disabled}>
        {children}
      </fieldset>
      {problem && <Problem>{problem}</Problem>}
    </form>
  );
}

interface FieldProps {
  label: string;
  name: string;
  hint?: string;
  /** The field keeps what is typed until this changes. */
  value?: string | number;
  /** Makes it a drop-down list, of values or of values with their texts. */
  choices?: readonly (string | readonly [value: string, text: string])[];
  /** The id of a datalist. */
  list?: string;
  password?: boolean;
  placeholder?: string;
  required?: boolean;
  autocomplete?: string;
  onValue?(value: string): void;
}

export function Field({ label, hint, value, choices, password, list, placeholder, onValue, ...rest }: FieldProps) {
  const id = useId();
  const given = value?.toString();
  const [text, setText] = useState(given);
  useLayoutEffect(() => setText(given), [given]);
  const shared = {
    id,
    autocomplete: 'off',
    'aria-describedby': hint && `${id}-hint`,
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) => {
      setText(currentTarget.value);
      onValue?.(currentTarget.value);
    },
    ...rest,
  };
  const options = choices?.map((choice) => (typeof choice === 'string' ? [choice, choice] : choice));
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {options ? (
        <select {...shared} value={(options.find(([choice]) => choice === text) ?? options[0])?.[0]}>
          {options.map(([choice, shown]) => (
            <option key={choice} value={choice}>
              {shown}
            </option>
          ))}
        </select>
      ) : password ? (
        <input {...shared} type="password" />
      ) : (
        <input
          {...shared}
          type="text"
          list={list as string}
          placeholder={placeholder}
          spellcheck={false}
          value={text ?? ''}
        />
      )}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

export const Search = ({ label, value, onValue }: { label: string; value: string; onValue(value: string): void }) => (
  <span class="search">
    <Icon name="search" />
    <input
      type="search"
      aria-label={label}
      placeholder={label}
      spellcheck={false}
      value={value}
      onInput={({ currentTarget }) => onValue(currentTarget.value)}
    />
  </span>
);

interface SegmentsProps<Value> {
  label: string;
  choices: readonly (readonly [Value, string])[];
  value: Value;
  onValue(value: Value): void;
}

/** Radio buttons that look like one bar. */
export function Segments<Value>({ label, choices, value, onValue }: SegmentsProps<Value>) {
  const name = useId();
  return (
    <div class="segments" role="radiogroup" aria-label={label}>
      {choices.map(([choice, text]) => (
        <label key={text}>
          <input type="radio" name={name} checked={choice === value} onChange={() => onValue(choice)} />
          {text}
        </label>
      ))}
    </div>
  );
}
