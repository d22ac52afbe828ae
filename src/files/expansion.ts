import { type SourcePosition, UserError } from '../core/errors.ts';
import { LIMITS } from './limits.ts';

/** How large a value would be if each part that it shares were written out. */
export interface Extent {
  readonly values: number;
  readonly characters: number;
  readonly depth: number;
}

export const tooDeep = (at: SourcePosition): UserError =>
  new UserError(`values are nested more than ${LIMITS.nesting} deep`, at);

/** Adds up what something expands to, and refuses it before any of that is written out. */
export class Expansion {
  private values = 0;
  private characters = 0;

  /** `subject` begins the message. */
  constructor(private readonly subject: string) {}

  add({ values, characters, depth }: Extent, at: SourcePosition): void {
    this.values += values;
    this.characters += characters;
    if (depth > LIMITS.nesting) throw tooDeep(at);
    const unit =
      this.values > LIMITS.values ? 'values' : this.characters > LIMITS.characters ? 'characters' : undefined;
    if (unit) throw new UserError(`${this.subject} expands to more than ${LIMITS[unit]} ${unit}`, at);
  }
}
