import { createInterface, type Interface } from 'node:readline';
import { setTimeout } from 'node:timers/promises';
import { Keyboard } from '../bench/people/keyboard.ts';
import type { RunOptions } from '../campaign/suite.ts';
import type { RunResult } from '../report/result.ts';
import type { Output } from '../report/terminal.ts';
import type { PromptDesk } from '../scenario/prompt-desk.ts';
import type { RunFlags } from './commands/run.ts';
import type { Terminal } from './terminal.ts';

/** Long enough for input that was waiting, or its end, to have been read. */
const WAITING_INPUT_MS = 100;

/** The person who started `run`. Standard input is left alone until a scenario has a prompt for them. */
class PersonAtTerminal {
  /** Undefined while there is nobody at it. */
  private keyboard: Keyboard | undefined;
  private lines: Interface | undefined;
  private desk: PromptDesk | undefined;

  constructor(
    private readonly terminal: Terminal,
    private readonly output: Output,
  ) {}

  get isAsked(): boolean {
    return this.desk?.waiting ?? false;
  }

  async attend(desk: PromptDesk): Promise<void> {
    this.desk = desk;
    if (!this.lines) await this.listen();
    this.keyboard?.attend(desk);
  }

  close(): void {
    this.lines?.close();
  }

  private async listen(): Promise<void> {
    const { terminal, output } = this;
    const stdin = terminal.stdin?.();
    if (!stdin) return;
    let waitingInput = true;
    const via = stdin.isTTY ? 'terminal' : 'standard input';
    this.keyboard = new Keyboard({ write: (text) => output.write(text), env: terminal.env, via });
    this.lines = createInterface({ input: stdin, terminal: false });
    this.lines.on('close', () => {
      this.keyboard?.leave();
      this.keyboard = undefined;
    });
    this.lines.on('line', (line) => {
      // Answers that are piped in before any question, as by `yes`, come from no person.
      if (waitingInput && !stdin.isTTY) this.close();
      else if (this.keyboard?.take(line) === false && line.trim()) {
        output.write('    While a question is open, type yes or no.\n');
      }
    });
    await setTimeout(WAITING_INPUT_MS);
    waitingInput = false;
  }
}

/** How a run reaches its people, at the terminal and with `--web-port` in browsers. */
export async function peopleOf(flags: RunFlags, terminal: Terminal, output: Output) {
  const person = new PersonAtTerminal(terminal, output);
  const web =
    flags.webPort === undefined ? undefined : await (await import('./web.ts')).startRunWeb(flags, terminal, output);
  const options: RunOptions = {
    realTime: flags.realTime,
    onPrompts: (desk) => person.attend(desk),
    onBench: web && ((bench) => web.site.show(bench)),
  };
  return {
    options,
    /** A progress line would wipe out what is being typed. */
    areAsked: () => person.isAsked,
    finished: (result: RunResult) => web?.site.finish(result),
    async close() {
      person.close();
      await web?.server.close();
    },
  };
}
