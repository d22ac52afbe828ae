import type { ComponentChildren } from 'preact';
import { Icon, type IconName } from './icon.tsx';

const ICONS = { good: 'check', bad: 'close', doubt: 'alert', busy: 'dot', idle: 'ring' } as const;
export type Tone = keyof typeof ICONS;

/** A state, in words and with a shape as well as a colour. */
export const Badge = ({ tone, icon, children }: { tone: Tone; icon?: IconName; children: ComponentChildren }) => (
  <span class={`badge ${tone}`}>
    <Icon name={icon ?? ICONS[tone]} />
    {children}
  </span>
);

const VERDICT_TONES: Record<string, Tone> = { PASS: 'good', FAIL: 'bad', SKIPPED: 'idle' };

export const VerdictBadge = ({ verdict }: { verdict: string }) => (
  <Badge tone={VERDICT_TONES[verdict] ?? 'doubt'}>{verdict}</Badge>
);
