import { EventEmitter } from 'node:events';
import { MILLISECOND, type Microseconds, parseDuration } from '../../core/clock.ts';
import type { Command } from '../../core/commands.ts';
import { RunError, UserError } from '../../core/errors.ts';
import { parseValue, type Signal } from '../../core/signals.ts';
import { hex } from '../../io/hex.ts';
import { readLiteral } from '../../scenario/literal.ts';
import { parseFault, parseFaultFilter } from '../../scenario/steps/fault-kinds.ts';
import type { Bench } from '../bench.ts';
import { OutputPoint } from '../points/output-point.ts';
import { type Deed, describeDeed } from './deeds.ts';
import { HandRules, Refusal, type UnderTest } from './hand-rules.ts';
import { unplaced } from './input.ts';
import { Motions } from './motions.ts';
import { overlaysOf } from './readings.ts';
import { type WirePlace, writeAt } from './registers.ts';
import type { Duration, HandAction, Value } from './views.ts';

const STATISTICS = { address: 0x1029, key: 0xaa55 };

interface HandEvents {
  /** Just before outputs are written in the master's place. */
  writing: [];
  deed: [deed: Deed];
}

function lengthOf(written: Duration): Microseconds {
  const length = typeof written === 'number' ? Math.round(written * MILLISECOND) : parseDuration(written);
  if (length && length > 0 && Number.isFinite(length)) return length;
  throw new UserError(`"${written}" is not a length of time; give one with its unit, such as 500ms`);
}

/** A variable has no declared type, so it may serve as either. */
function requireKind({ name, digital, role }: Signal, kind: 'a digital' | 'an analog', action: string): void {
  if (role === 'variable' || digital === (kind === 'a digital')) return;
  throw new UserError(`${action} needs ${kind} signal, and "${name}" is not one`);
}

/** What a person does to a bench, from the console or the browser. Every change shows in the image at once. */
export class Hand extends EventEmitter<HandEvents> {
  private readonly rules: HandRules;
  private readonly motions: Motions;

  constructor(
    private readonly bench: Bench,
    test: UnderTest | undefined,
  ) {
    super();
    this.rules = new HandRules(bench, test);
    this.motions = new Motions(bench.clock);
    bench.tick.extend(() => this.motions.tick());
  }

  /** `name` is any that a scenario could use. */
  act(name: string, action: HandAction): void {
    const signal = this.bench.signals.get(name);
    if (action.action === 'release') this.command({ type: 'release', signal: name });
    else if (action.action === 'force') {
      this.command({ type: 'force', signal: name, value: this.valueFor(signal, action.value) });
    } else this.drive(signal, action);
  }

  /** Forces, faults and the other commands that a scenario's steps have. */
  command(command: Command, written?: unknown): void {
    if (command.type === 'set') {
      this.act(command.signal, { action: 'set', value: command.value });
      return;
    }
    this.rules.refuseInTest('forces, faults and restarts are not allowed');
    this.now(this.bench.prepare(command, undefined));
    this.done(written === undefined ? command : { ...command, written });
  }

  /** As a scenario's `fault:` step writes it. */
  fault(written: unknown): void {
    const fault = unplaced(() => parseFault(written, this.bench));
    this.command({ type: 'fault', fault }, written);
  }

  /** As a `clear_fault:` step writes it, or the `id` of an active fault. */
  clearFault(written: unknown): void {
    const id = (written as { id?: unknown } | null)?.id;
    const filter = typeof id === 'number' ? { id } : unplaced(() => parseFaultFilter(written));
    this.command({ type: 'clearFault', filter });
  }

  releaseAll(): void {
    for (const { signal } of overlaysOf(this.bench).forces) this.command({ type: 'release', signal });
  }

  /** A master's write to a wire address. */
  write(node: string | undefined, place: WirePlace, written: Value): void {
    this.rules.refuseInTest('the node cannot be written to');
    const { name, door } = this.bench.rack.node(node, undefined);
    const value = parseValue(written) ?? Number.NaN;
    const [least, most] = place.bits ? [0, 1] : [-0x8000, 0xffff];
    if (!Number.isInteger(value) || value < least || value > most) {
      const takes = place.bits ? 'ON or OFF' : `a whole number from ${least} to ${most}`;
      throw new UserError(`${hex(place.address)} takes ${takes}, not "${written}"`);
    }
    this.emit('writing');
    this.now(() => writeAt(door, place, value));
    this.done({ type: 'write', node: name, ...place, value });
  }

  resetStatistics(node: string | undefined): void {
    this.rules.refuseInTest('the statistics cannot be reset');
    const { name, door, definition } = this.bench.rack.node(node, undefined);
    if (door.device.describeAddress(STATISTICS.address, { bits: false, write: true }) !== 'statistics') {
      throw new UserError(`a ${definition.device} has no register that resets its statistics`);
    }
    this.now(() => writeAt(door, STATISTICS, STATISTICS.key));
    this.done({ type: 'resetStatistics', node: name });
  }

  /** Ends the pulses and ramps under way, as the bench is about to be replaced. */
  withdraw(): void {
    this.motions.finish();
  }

  private drive(signal: Signal, action: Exclude<HandAction, { action: 'release' }>): void {
    this.rules.allowDriving(signal);
    this.now();
    const { name, value: from } = signal;
    if (action.action === 'ramp') {
      requireKind(signal, 'an analog', 'ramp');
      const [value, length] = [this.valueFor(signal, action.to), lengthOf(action.duration)];
      this.setter(signal, value);
      this.motions.start(signal, length, (share) => this.continue(signal, value - (value - from) * (1 - share)));
      this.done({ type: 'ramp', signal: name, value, length });
    } else if (action.action === 'pulse') {
      requireKind(signal, 'a digital', 'pulse');
      const [value, length] = [this.valueFor(signal, action.value ?? 1), lengthOf(action.duration)];
      this.now(this.setter(signal, value));
      this.motions.start(signal, length, (share) => share === 1 && this.continue(signal, value ? 0 : 1));
      this.done({ type: 'pulse', signal: name, value, length });
    } else {
      if (action.action === 'toggle') requireKind(signal, 'a digital', 'toggle');
      const value = 'value' in action ? this.valueFor(signal, action.value) : Number(from === 0);
      this.now(this.setter(signal, value));
      this.motions.stop(signal);
      this.done({ type: 'set', signal: name, value });
    }
  }

  private done(deed: Deed): void {
    const text = describeDeed(deed, this.bench);
    this.bench.events.emit({ type: 'log', message: `by hand: ${text}` });
    if ('signal' in deed) this.rules.note(deed.signal, text);
    this.emit('deed', deed);
  }

  /** Within the tick, where a node that has begun to refuse writes must not stop the bench. */
  private continue(signal: Signal, value: number): void {
    try {
      const whole = signal.name.startsWith('plc.') && this.bench.wiring.pointOf(signal)?.refusal(value);
      this.setter(signal, whole ? Math.round(value) : value)();
    } catch (error) {
      if (!(error instanceof RunError || error instanceof UserError)) throw error;
      this.motions.stop(signal);
      this.bench.events.emit({ type: 'warning', message: `warning: ${error.message}` });
    }
  }

  private setter(signal: Signal, value: number): () => void {
    const { bench } = this;
    const point = bench.wiring.pointOf(signal);
    if (!(point instanceof OutputPoint)) return bench.prepare({ type: 'set', signal: signal.name, value }, undefined);
    if (point.forced) throw new Refusal(`"${signal.name}" is forced; release it first`);
    const force = bench.prepare({ type: 'force', signal: signal.name, value }, undefined);
    const { door } = bench.rack.nodes.find((node) =>
      node.door.device.channels.includes(bench.wiring.wholeChannel(point)),
    )!;
    // A force that is let go without giving the old value back, so that the master's next write wins.
    return () => {
      this.emit('writing');
      force();
      const { outputs } = door.device.image;
      const written = outputs.slice();
      door.forces.release(point.channel);
      outputs.set(written);
    };
  }

  private valueFor(signal: Signal, written: Value): number {
    const value = readLiteral(written, signal, this.bench);
    if (value !== undefined) return value;
    const takes = signal.digital ? 'is digital and takes ON or OFF' : 'is analog and takes a number';
    throw new UserError(`"${signal.name}" ${takes}, not "${written}"`);
  }

  /** Brings signals and image into line, without waiting for the tick. */
  private now(carryOut?: () => void): void {
    const { wiring } = this.bench;
    try {
      carryOut?.();
      wiring.publish();
      wiring.sampleNodes();
      for (const point of wiring.inPlc) point.sample();
    } catch (error) {
      throw error instanceof RunError ? new Refusal(error.message) : error;
    }
  }
}
