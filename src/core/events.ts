import { type Clock, toMs } from './clock.ts';

export type Verdict = 'PASS' | 'FAIL' | 'ERROR';
export type CheckVerdict = Verdict | 'NOT RUN' | 'SKIPPED';

/** Who gave an output its present value. */
export type Changer = 'PLC' | 'watchdog' | 'force' | 'restart' | 'bus fault' | 'lost PLC';

/** Who answered a prompt, and how. `via` is `terminal`, `console` or the browser's login; `time` is in ISO 8601. */
export interface PersonsAnswer {
  answer: 'yes' | 'no';
  name: string;
  via: string;
  time: string;
}

/** What came of looking at a check. */
export interface Finding {
  verdict: CheckVerdict;
  /** When it was decided. */
  atMs?: number;
  actual?: string;
  /** Why it did not pass, or was skipped. */
  reason?: string;
  /** From the start of a `within` check until it came true. Absent if it was `alreadyTrue`. */
  reactionMs?: number;
  alreadyTrue?: boolean;
  /** For each output in the check that has changed, who changed it last. */
  changedBy?: Record<string, Changer>;
  /** For an invariant or a rate limit: exact totals, however few episodes are listed. */
  episodeCount?: number;
  violatedTicks?: number;
  answer?: PersonsAnswer;
  /** For a PackML monitor on a polled signal: the acting states that no poll saw. */
  missedStates?: number;
}

export interface CheckResult extends Finding {
  label: string;
  kind: 'assert' | 'wait_until' | 'invariant' | 'rate_limit' | 'probe' | 'prompt' | 'timeout' | 'report' | 'step';
  expected: string;
  /** `FILE:LINE`, from the scenario's folder. */
  source: string;
  requirements?: string[];
  /** How often it was decided, if more than once. The finding shown is the first of the worst. */
  runs?: number;
}

/** One unbroken stretch of ticks in which an invariant or a rate limit was broken. */
export interface Episode {
  label: string;
  startMs: number;
  /** The first tick at which it held again, or the end of the run. */
  endMs: number;
  ticks: number;
  /** The signal at fault, and its value furthest from what was required. */
  signal: string;
  extreme: number;
}

export interface TransactionRecord {
  node: string;
  origin: 'network' | 'builtin' | 'bench';
  /** These three and `exception` are Modbus's. */
  id?: number;
  unit?: number;
  functionCode?: number;
  /** These two and `refused` stand in their place for another protocol. */
  protocol?: 'PROFINET' | 'COMLI';
  channels?: string;
  /** Bits are packed sixteen to a word. */
  read?: { address: number; count: number; words: number[] };
  write?: { address: number; count: number; words: number[] };
  exception?: number;
  refused?: true;
  /** A wire fault kept any usable reply from the master. */
  lost?: true;
}

export type EventBody = { message: string } & (
  | { type: 'start' | 'log' | 'warning' | 'error' | 'omitted' }
  | { type: 'step'; source: string }
  | { type: 'state'; state: string }
  | { type: 'output'; signal: string; value: number; by: Changer }
  | { type: 'saturation'; signal: string; value: number }
  | { type: 'maintenance'; parameter: string; value: number }
  | { type: 'watchdog' | 'connection'; node: string; state: string }
  | { type: 'transaction'; transaction: TransactionRecord }
  | { type: 'slip'; lostMs: number }
  | { type: 'violation'; label: string }
  | { type: 'check'; check: CheckResult }
  | { type: 'snapshot'; values: Record<string, number> }
  | { type: 'end'; verdict: Verdict }
);

export type BenchEvent = { timeMs: number } & EventBody;
export type Listener = (event: BenchEvent) => void;

/** The one stream that the terminal, the logs and the reports listen to. */
export class EventStream {
  private readonly listeners: Listener[] = [];

  constructor(private readonly clock: Clock) {}

  listen(listener: Listener): void {
    this.listeners.push(listener);
  }

  emit(body: EventBody, time = this.clock.now): void {
    const event = { timeMs: toMs(time), ...body };
    for (const listener of this.listeners) listener(event);
  }
}

/** Lets something that may happen on every tick report only its first occurrences. */
export class EventQuota {
  constructor(
    private readonly events: EventStream,
    private readonly what: string,
    private left: number,
  ) {}

  take(): boolean {
    if (this.left < 0) return false;
    if (this.left-- > 0) return true;
    this.events.emit({ type: 'omitted', message: `further ${this.what} are not logged` });
    return false;
  }
}
