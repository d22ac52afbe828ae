import { basename } from 'node:path';
import { formatProblem, type Problem } from '../../core/errors.ts';
import { counted } from '../../core/words.ts';
import { CHANNEL_TYPES } from '../../io/channel.ts';
import type { Plan, Point } from '../layout/point.ts';

/** `7 points (3 DI, 2 DO, 2 AI) on 4 modules`. */
export function census({ points, nodes }: Plan): string {
  const kinds = CHANNEL_TYPES.flatMap((type) => {
    const { length } = points.filter((point) => point.type === type);
    return length > 0 ? `${length} ${type.toUpperCase()}` : [];
  });
  const modules = counted(nodes.flatMap((node) => node.modules).length, 'module');
  const spread = nodes.length > 1 ? ` in ${nodes.length} nodes` : '';
  return `${counted(points.length, 'point')} (${kinds.join(', ')}) on ${modules}${spread}`;
}

/** The description, with the tag in front if `name` is not the tag itself. */
export const caption = ({ tag, description }: Point, name: string): string =>
  [name === tag ? '' : tag, description].filter(Boolean).join(': ');

/** Without the folders of the machine that made the project. */
export const portableProblem = ({ message, at }: Problem): string =>
  formatProblem({ message, at: at && { ...at, file: basename(at.file) } });
