import { styleText } from 'node:util';
import { formatProblem, type RunError, UserError } from '../core/errors.ts';
import type { BenchEvent, CheckResult, CheckVerdict, Verdict } from '../core/events.ts';
import { formatMs, particulars, passNote } from './describe.ts';
import type { RunResult } from './result.ts';

export interface Output {
  write(text: string): unknown;
  readonly isTTY?: boolean;
  readonly columns?: number;
  hasColors?(): boolean;
}

interface SuiteOutcome {
  readonly verdict: Verdict;
  readonly reason: string;
  readonly results: readonly RunResult[];
  readonly errors: readonly string[];
  readonly gaps: readonly string[];
  readonly out?: string | undefined;
}

const COLOURS = { PASS: 'green', FAIL: 'red', ERROR: 'magenta', 'NOT RUN': 'yellow', SKIPPED: 'dim' } as const;
const ALWAYS_SHOWN: readonly BenchEvent['type'][] = [
  'log',
  'warning',
  'connection',
  'slip',
  'saturation',
  'maintenance',
];
/** All that a reporter needs to hear, unless it is verbose. */
export const QUIET_EVENTS: typeof ALWAYS_SHOWN = [...ALWAYS_SHOWN, 'start', 'check', 'violation', 'watchdog'];
const VERDICT_WIDTH = 8;
/** Enough for `59 min 59.99 s`. */
const TIME_WIDTH = 14;
const INDENT = ' '.repeat(2 + VERDICT_WIDTH + TIME_WIDTH + 2);

/** A label must not be able to move the cursor, and so paint over a verdict. */
export const printable = (text: string): string => text.replace(/\p{Cc}+/gu, ' ');

/** An error as standard error shows it: a line for each problem. */
export function complaints(error: UserError | RunError): string {
  const messages = error instanceof UserError ? error.problems.map(formatProblem) : [error.message];
  return messages.map((message) => `wago-sim: error: ${printable(message)}\n`).join('');
}

/** Prints a run as it goes: a line for each check, and for one that did not pass, what went wrong. */
export class TerminalReporter {
  private violations = 0;

  constructor(
    private readonly output: Output,
    private readonly verbose: boolean,
  ) {}

  event(event: BenchEvent): void {
    if (event.type === 'start') {
      this.violations = 0;
      this.line(`${this.paint('bold', printable(event.message))}\n`);
    } else if (event.type === 'check') this.check(event.check);
    else if (this.shows(event)) {
      this.line(
        this.paint(
          'dim',
          `${formatMs(event.timeMs).padStart(2 + VERDICT_WIDTH + TIME_WIDTH)}  ${printable(event.message)}`,
        ),
      );
    }
  }

  result({ verdict, reason, errors, simTimeMs, host }: RunResult): void {
    const times = `${formatMs(simTimeMs)} simulated in ${formatMs(host.wallTimeMs)}`;
    this.line(`\n${this.verdict(verdict)}  ${printable(reason)} (${times})`);
    for (const error of errors.slice(1)) this.line(`${this.verdict('ERROR')}  ${printable(error)}`);
    if (host.out) this.line(this.paint('dim', `Results are in ${host.out}`));
  }

  summary({ verdict, reason, results, errors, gaps, out }: SuiteOutcome): void {
    const tell = (kind: CheckVerdict, text: string) => this.line(`${this.verdict(kind)}  ${printable(text)}`);
    for (const run of results) if (run.verdict !== 'PASS') tell(run.verdict, `${run.name}: ${run.reason}`);
    for (const gap of gaps) if (gap !== reason) tell('FAIL', gap);
    for (const error of errors.slice(1)) tell('ERROR', error);
    this.line(`${this.paint('bold', 'Suite:')} ${this.verdict(verdict)}  ${printable(reason)}`);
    if (out) this.line(this.paint('dim', `Results are in ${out}`));
  }

  private shows(event: BenchEvent): boolean {
    if (event.type === 'end' || event.type === 'error' || event.type === 'snapshot') return false;
    // The network's requests have a trace of their own.
    if (event.type === 'transaction') return this.verbose && event.transaction.origin !== 'network';
    if (event.type === 'violation') return this.verbose || ++this.violations <= 5;
    if (event.type === 'watchdog' && event.state === 'expired') return true;
    return this.verbose || ALWAYS_SHOWN.includes(event.type);
  }

  private check(check: CheckResult): void {
    const { verdict, atMs, label, reason } = check;
    const decided = verdict !== 'SKIPPED' && verdict !== 'NOT RUN';
    const time = atMs === undefined || !decided ? '' : formatMs(atMs);
    const note = verdict === 'PASS' ? passNote(check) : !decided && reason;
    const heading = `${this.verdict(verdict, VERDICT_WIDTH)}${time.padStart(TIME_WIDTH)}  ${printable(label)}`;
    this.line(`  ${heading}${note ? this.paint('dim', ` (${printable(note)})`) : ''}`);
    if (verdict === 'PASS' || !decided) return;
    for (const [name, text] of particulars(check))
      this.line(`${INDENT}${this.paint('dim', name.padEnd(10))}${printable(text)}`);
  }

  private verdict(verdict: CheckVerdict, width = 0): string {
    return this.paint(COLOURS[verdict], verdict.padEnd(width));
  }

  private paint(style: Parameters<typeof styleText>[0], text: string): string {
    return this.output.isTTY && this.output.hasColors?.() ? styleText(style, text, { validateStream: false }) : text;
  }

  private line(text: string): void {
    this.output.write(`${text}\n`);
  }
}
