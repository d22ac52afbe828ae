import type { ComponentChildren } from 'preact';
import type { Resource } from '../state/hooks.ts';
import { Icon } from './icon.tsx';

interface CardProps {
  title: string;
  /** At the right of the title. */
  tools?: ComponentChildren;
  /** It takes the height that is left, and its content scrolls. */
  fill?: boolean;
  children: ComponentChildren;
}

export const Card = ({ title, tools, fill, children }: CardProps) => (
  <section class={fill ? 'card fill' : 'card'} aria-label={title}>
    <header class="card-head">
      <h2>{title}</h2>
      {tools}
    </header>
    {children}
  </section>
);

export const Empty = ({ title, children }: { title: string; children?: ComponentChildren }) => (
  <div class="empty">
    <strong>{title}</strong>
    {children && <p>{children}</p>}
  </div>
);

export const Problem = ({ children }: { children: ComponentChildren }) => (
  <p class="problem" role="alert">
    <Icon name="alert" />
    <span>{children}</span>
  </p>
);

export function Loaded<Data>({ of, children }: { of: Resource<Data>; children: (data: Data) => ComponentChildren }) {
  if (of.error !== undefined) return <Problem>{of.error}</Problem>;
  return <>{of.data === undefined ? <Empty title="Loading…" /> : children(of.data)}</>;
}

/** Labelled values. A third item is the register that holds the value. */
export const Facts = ({ of }: { of: [label: string, value: ComponentChildren, register?: string][] }) => (
  <dl class="facts">
    {of.map(([label, value, register]) => (
      <div key={label}>
        <dt>
          {label} {register && <span class="mono faint">{register}</span>}
        </dt>
        <dd>{value}</dd>
      </div>
    ))}
  </dl>
);
