import { printable } from '../../report/terminal.ts';
import type { PromptDesk } from '../../scenario/prompt-desk.ts';

const ANSWER = /^\s*(y|yes|n|no)(?:\s+(.*?))?\s*$/i;
export const LONGEST_NAME = 100;

export interface KeyboardOptions {
  readonly write: (text: string) => void;
  readonly env: Readonly<Record<string, string | undefined>>;
  /** What the report calls this way of answering. */
  readonly via: string;
}

/** Puts prompts to the person at a terminal, and takes their answers: `yes`, or `no Site engineer`. */
export class Keyboard {
  private desk: PromptDesk | undefined;
  private leaveDesk: (() => void) | undefined;
  private name: string;

  constructor(private readonly options: KeyboardOptions) {
    this.name = options.env.USER || options.env.USERNAME || 'unknown';
  }

  /** Moves to this desk from the last. */
  attend(desk: PromptDesk): void {
    this.leave();
    this.desk = desk;
    let shown: number | undefined;
    // One at a time, so that there is no doubt which question a yes is meant for.
    const showOldest = () => {
      const [prompt] = desk.open;
      if (!prompt || prompt.id === shown) return;
      shown = prompt.id;
      const how = prompt.until ? `The test goes on at ${prompt.until}. Type no if you cannot` : 'Type yes or no';
      this.options.write(`\n  ? ${printable(prompt.text)}\n`);
      this.options.write(`    ${printable(`${how}; add your name unless it is ${this.name}.`)}\n`);
      desk.noteSeen();
    };
    this.leaveDesk = desk.attend({ asked: showOldest, settled: showOldest });
  }

  /** True if the line was an answer to an open prompt. */
  take(line: string): boolean {
    const [, word, name] = ANSWER.exec(line) ?? [];
    const prompt = this.desk?.open[0];
    if (!word || !prompt) return false;
    if (name) this.name = printable(name).slice(0, LONGEST_NAME);
    this.desk!.answer(prompt.id, { answer: /^y/i.test(word) ? 'yes' : 'no', name: this.name, via: this.options.via });
    return true;
  }

  leave(): void {
    this.leaveDesk?.();
    this.desk = this.leaveDesk = undefined;
  }
}
