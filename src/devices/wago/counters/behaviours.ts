/** A module's own cycle. `count` is all the pulses so far, those backwards taken off; `contacts` has a bit for each. */
export interface CountingModule {
  cycle(count: number, contacts: number): void;
}

export interface Behaviour {
  /** Which of its input words holds the low half of the value. */
  readonly countWord: number;
  /** Its digital field inputs, the first in bit 0. */
  readonly contacts: readonly string[];
  /** The arrays begin at the module's first word. */
  create(inputs: Uint16Array, outputs: Uint16Array): CountingModule;
}

const TURN = 2 ** 32;
const wrapped = (value: number): number => ((value % TURN) + TURN) % TURN;

/** The 750-404's control and status bits. */
const Counter = { Clock: 0x01, Up: 0x02, Outputs: 0x0c, Lock: 0x10, Load: 0x20 } as const;
const CounterContact = { Clock: 1, Down: 2 } as const;

/** The 750-404. It counts what the field's count gains or loses, and each rising edge at its clock input. */
class UpDownCounter implements CountingModule {
  private value = 0;
  private count = 0;
  private clock = 0;

  constructor(
    private readonly inputs: Uint16Array,
    private readonly outputs: Uint16Array,
  ) {}

  cycle(count: number, contacts: number): void {
    const { inputs, outputs } = this;
    const control = outputs[0]!;
    const clock = contacts & CounterContact.Clock;
    const down = (contacts & CounterContact.Down) !== 0;
    const pulses = count - this.count + (clock > this.clock ? 1 : 0);
    this.count = count;
    this.clock = clock;
    if (control & Counter.Load) this.value = outputs[1]! + outputs[2]! * 0x1_0000;
    else if (!(control & Counter.Lock)) this.value = wrapped(this.value + (down ? -pulses : pulses));
    inputs[0] = (control & (Counter.Outputs | Counter.Lock | Counter.Load)) | (down ? 0 : Counter.Up) | clock;
    inputs[1] = this.value;
    inputs[2] = this.value >>> 16;
  }
}

/** The 750-637's first control and status bytes. The two latch bits are also those of its contacts. */
const Encoder = { Latches: 0x03, Set: 0x04, Underflow: 0x08, Overflow: 0x10 } as const;
/** The low bits of the second control byte choose what the data words show. */
const SHOWS_LATCH = 1;
/** A flag for rolling over clears itself a third of the way on. */
const THIRD = 0x5555_5555;

/** The 750-637, without its cams, its speed measurement and its preload mode. */
class IncrementalEncoder implements CountingModule {
  private value = 0;
  private count = 0;
  private latched = 0;
  private status = 0;
  private control = 0;
  private contacts = 0;

  constructor(
    private readonly inputs: Uint16Array,
    private readonly outputs: Uint16Array,
  ) {}

  cycle(count: number, contacts: number): void {
    const { inputs, outputs } = this;
    const control = outputs[0]!;
    const raised = control & ~this.control;
    let status = this.status & ~(raised & (Encoder.Underflow | Encoder.Overflow));

    const moved = this.value + count - this.count;
    if (moved < 0) status = (status & ~Encoder.Overflow) | Encoder.Underflow;
    if (moved >= TURN) status = (status & ~Encoder.Underflow) | Encoder.Overflow;
    this.value = raised & Encoder.Set ? outputs[1]! + outputs[3]! * 0x1_0000 : wrapped(moved);
    if (this.value < 2 * THIRD) status &= ~Encoder.Underflow;
    if (this.value > THIRD) status &= ~Encoder.Overflow;

    // Only the first edge after a latch was enabled is taken.
    const caught = contacts & ~this.contacts & control & ~status & Encoder.Latches;
    if (caught) this.latched = this.value;
    const acknowledged = ((status | caught) & control & Encoder.Latches) | (control & Encoder.Set);
    this.status = (status & (Encoder.Underflow | Encoder.Overflow)) | acknowledged;
    this.count = count;
    this.control = control;
    this.contacts = contacts;

    const showsLatch = (outputs[2]! & 3) === SHOWS_LATCH;
    const shown = showsLatch ? this.latched : this.value;
    inputs[0] = this.status;
    inputs[1] = shown;
    inputs[2] = showsLatch ? SHOWS_LATCH : 0;
    inputs[3] = shown >>> 16;
  }
}

export const BEHAVIOURS = {
  counter: { countWord: 1, contacts: ['clock', 'down'], create: (...parts) => new UpDownCounter(...parts) },
  'incremental encoder': {
    countWord: 1,
    contacts: ['index', 'latch'],
    create: (...parts) => new IncrementalEncoder(...parts),
  },
  'absolute encoder': {
    countWord: 0,
    contacts: [],
    create: (inputs) => ({
      cycle(count) {
        inputs[0] = count;
        inputs[1] = count >>> 16;
      },
    }),
  },
} as const satisfies Record<string, Behaviour>;
