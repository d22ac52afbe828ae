import { rememberedCell } from '../state/cell.ts';

const chosenTheme = () => rememberedCell<'light' | 'dark' | ''>('theme', '');

/** The system's, until someone switches. */
export function applyTheme(): void {
  document.documentElement.style.colorScheme = chosenTheme().value;
}

export function switchTheme(): void {
  const theme = chosenTheme();
  const isDark = theme.value ? theme.value === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  theme.set(isDark ? 'light' : 'dark');
  applyTheme();
}
