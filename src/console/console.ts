import { createInterface, type Interface } from 'node:readline';
import type { LiveBench } from '../bench/live/index.ts';
import { Keyboard } from '../bench/people/keyboard.ts';
import { RunError, UserError } from '../core/errors.ts';
import { printable } from '../report/terminal.ts';
import { COMMAND_NAMES, Interpreter } from './interpreter.ts';
import { lineDisplay, Monitor } from './monitor.ts';
import { Screen, type ScreenOutput } from './screen.ts';
import { Watches } from './watches.ts';

const REFRESH_MS = 100;
const CLEAR_LINE = '\r\x1b[2K';

export type Input = NodeJS.ReadableStream & { readonly isTTY?: boolean };

export interface ConsoleOptions {
  readonly stdout: ScreenOutput;
  readonly env: Readonly<Record<string, string | undefined>>;
  quit(): void;
}

/** The bench's terminal: its log, the monitor, and commands. */
export class BenchConsole {
  readonly interpreter: Interpreter;
  private readonly monitor: Monitor;
  private readonly keyboard: Keyboard;
  private readonly screen: Screen | undefined;
  private readonly timer: NodeJS.Timeout;
  private reader: Interface | undefined;
  private closed = false;

  constructor(
    private readonly live: LiveBench,
    private readonly options: ConsoleOptions,
  ) {
    const { stdout, env, quit } = options;
    const print = (text: string) => this.print(text);
    this.screen = stdout.isTTY && env.TERM !== 'dumb' ? new Screen(stdout, () => this.prompt()) : undefined;
    this.monitor = new Monitor(live, this.screen ?? lineDisplay(print));
    const watches = new Watches(live, print);
    this.interpreter = new Interpreter({ live, monitor: this.monitor, watches, print, quit });
    this.keyboard = new Keyboard({ write: print, env, via: 'console' });
    this.timer = setInterval(() => {
      this.monitor.refresh();
      watches.refresh();
    }, REFRESH_MS);
  }

  /** Writes whole lines above whatever is being typed. */
  print(text: string): void {
    const lines = text.replace(/\n$/, '').split('\n').map(printable);
    this.options.stdout.write(`${this.reader?.terminal ? CLEAR_LINE : ''}${lines.join('\n')}\n`);
    this.prompt();
  }

  showMonitor(): void {
    this.monitor.follow('');
  }

  /** Takes commands and answers from `input` until it ends. The bench runs on after that. */
  async read(input: Input): Promise<void> {
    if (this.reader || this.closed) return;
    const { live, keyboard } = this;
    const terminal = Boolean(input.isTTY && this.screen);
    const output = terminal ? (this.options.stdout as unknown as NodeJS.WritableStream) : undefined;
    const completer = (line: string) => [COMMAND_NAMES.filter((name) => name.startsWith(line)), line];
    const reader = createInterface({ input, output, terminal, completer, prompt: '> ' });
    const attend = () => keyboard.attend(live.bench.script.prompts);
    this.reader = reader;
    reader.on('SIGINT', this.options.quit).on('close', () => {
      this.reader = undefined;
      // Ctrl-D, after which nothing could stop the bench from here but a signal.
      if (terminal) this.options.quit();
    });
    attend();
    live.host.on('bench', attend);
    this.prompt();
    for await (const line of reader) await this.take(line);
    live.host.off('bench', attend);
    keyboard.leave();
  }

  close(): void {
    this.closed = true;
    clearInterval(this.timer);
    if (this.reader?.terminal) this.options.stdout.write(CLEAR_LINE);
    this.reader?.close();
    this.screen?.close();
  }

  private async take(line: string): Promise<void> {
    if (this.closed) return;
    try {
      if (!this.keyboard.take(line)) await this.interpreter.execute(line);
    } catch (error) {
      if (!(error instanceof UserError || error instanceof RunError)) throw error;
      this.print(`error: ${error.message}`);
    }
    this.prompt();
  }

  private prompt(): void {
    if (this.reader?.terminal) this.reader.prompt(true);
  }
}
