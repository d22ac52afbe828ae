import { EventEmitter } from 'node:events';
import type { Clock, Microseconds } from '../core/clock.ts';
import type { Channel } from './channel.ts';
import type { Device, DeviceHost, DeviceNotice } from './device.ts';
import { FirstCycle } from './first-cycle.ts';
import { ForcedOutputs } from './forced-outputs.ts';
import { Pulses } from './pulses.ts';
import { addressesBits, Outcome, type Transaction } from './transaction.ts';
import { WireFaults } from './wire-faults.ts';

export type ClearCause = 'watchdog' | 'restart' | 'bus fault' | 'lost PLC';

export type ModuleFault = 'pull_module' | 'wrong_module';

const { Ok } = Outcome;

/** Sees every request once it has ended. The transaction is reused, so it must copy what it keeps. */
export interface DoorObserver {
  observe(transaction: Transaction, outcome: Outcome): void;
}

interface DoorEvents {
  outputsCleared: [cause: ClearCause, only: readonly Channel[] | undefined];
  watchdog: [state: 'inactive' | 'running' | 'expired'];
  closeConnections: [];
  notice: [notice: DeviceNotice];
  moduleFault: [type: ModuleFault, slot: number, on: boolean];
}

/** The one way into a device. It checks the limits once for every master, and lays faults and forces over it. */
export class Door extends EventEmitter<DoorEvents> implements DeviceHost {
  readonly device: Device;
  readonly forces: ForcedOutputs;
  readonly pulses: Pulses;
  readonly firstCycle: FirstCycle;
  readonly wire: WireFaults;
  /** What each protocol that leads here has counted, under the protocol's name. */
  readonly counters = new Map<string, Record<string, number>>();
  /** The slots of the modules that a fault has pulled or swapped. Only a fieldbus that knows modules shows them. */
  readonly moduleFaults: Record<ModuleFault, Set<number>> = { pull_module: new Set(), wrong_module: new Set() };
  /** Kept up to date by the servers and links that lead here. */
  connections = 0;
  /** When a master last read or wrote process data with success. */
  lastExchange: Microseconds = Number.NEGATIVE_INFINITY;
  /** A master has left in a way that the node sees at once, as on PROFINET. Only its return ends that. */
  masterLost = false;
  /** Since when a watchdog has held outputs, of any unit, while the device still serves requests. */
  lockedAt: Microseconds = Number.POSITIVE_INFINITY;
  /** Requests from masters, and how many of those were refused. */
  requests = 0;
  refusals = 0;
  observer: DoorObserver | undefined = undefined;

  /** A pulled cable: nothing arrives, nothing is answered, and open sockets stay open. */
  cablePulled = false;
  /** New connections are refused, as when every slot is taken. */
  refusesConnections = false;
  /** Process data is refused as if its addresses did not exist. */
  refusesAddresses = false;
  /** The same by unit; under no unit for the whole node. */
  private readonly locks = new Map<number | undefined, Microseconds>();
  private busBroken = false;
  private readonly supported = new Uint8Array(256);

  constructor(
    readonly clock: Clock,
    createDevice: (host: DeviceHost) => Device,
  ) {
    super();
    this.device = createDevice(this);
    this.forces = new ForcedOutputs(this.device.image.outputs);
    this.firstCycle = new FirstCycle(clock);
    this.wire = new WireFaults(this);
    this.pulses = new Pulses(this.device.image.outputs);
    for (const functionCode of this.device.limits.functionCodes) this.supported[functionCode] = 1;
  }

  /** How long a reply is held back before it is sent. */
  get replyDelay(): Microseconds {
    return this.device.replyDelay;
  }

  supports(functionCode: number): boolean {
    return this.supported[functionCode] === 1;
  }

  hasUnit(unit: number): boolean {
    return this.device.hasUnit?.(unit) ?? true;
  }

  /** How long no master has been seen to be in command of an output. */
  silenceOf(output: Channel): Microseconds {
    if (this.masterLost) return Number.POSITIVE_INFINITY;
    const { gaps } = this.wire;
    const heard = this.lockedAt < this.lastExchange ? this.heardDespiteLocks(output) : this.lastExchange;
    return this.clock.now - (gaps.any ? Math.min(heard, gaps.since(output)) : heard);
  }

  /** No earlier exchange counts any more. */
  forgetMaster(lost: boolean): void {
    this.lastExchange = Number.NEGATIVE_INFINITY;
    this.masterLost = lost;
  }

  serve(transaction: Transaction): Outcome {
    const outcome = this.checkLimits(transaction) || this.execute(transaction);
    this.conclude(transaction, outcome);
    return outcome;
  }

  /** For a `Passage`. With a `refusal`, the device does not get the request. A reply that is lost is logged as none. */
  serveOnFaultyWire(transaction: Transaction, refusal: Outcome | undefined, answered: boolean): Outcome {
    const { lastExchange } = this;
    const outcome = refusal ?? (this.checkLimits(transaction) || this.execute(transaction));
    this.lastExchange = lastExchange;
    if (outcome !== Outcome.Pending) this.device.account(transaction, outcome);
    this.record(transaction, answered ? outcome : Outcome.Pending);
    return outcome;
  }

  /** Ends a request. A server calls this itself for one that is too malformed to be served. */
  conclude(transaction: Transaction, outcome: Outcome): void {
    this.device.account(transaction, outcome);
    this.record(transaction, outcome);
  }

  /** While the local bus is broken the modules' outputs are off, and process data is refused. */
  setBusFault(broken: boolean): void {
    this.busBroken = broken;
    this.device.showBusFault?.(broken);
    if (!broken) return;
    this.device.image.outputs.fill(0);
    this.outputsCleared('bus fault');
  }

  setModuleFault(type: ModuleFault, slot: number, on: boolean): void {
    this.moduleFaults[type][on ? 'add' : 'delete'](slot);
    this.emit('moduleFault', type, slot, on);
  }

  outputsCleared(cause: ClearCause, only?: readonly Channel[]): void {
    this.forces.outputsCleared(only);
    this.pulses.look();
    this.emit('outputsCleared', cause, only);
  }

  notify(notice: DeviceNotice): void {
    this.emit('notice', notice);
  }

  watchdogChanged(state: 'inactive' | 'running' | 'expired'): void {
    this.emit('watchdog', state);
  }

  outputsLocked(locked: boolean, unit?: number): void {
    if (locked) this.locks.set(unit, this.clock.now);
    else this.locks.delete(unit);
    this.lockedAt = Math.min(...this.locks.values());
  }

  closeConnections(): void {
    this.emit('closeConnections');
  }

  private heardDespiteLocks({ wire }: Channel): Microseconds {
    const { locks, lastExchange } = this;
    return Math.min(lastExchange, locks.get(wire.unit) ?? locks.get(undefined) ?? lastExchange);
  }

  private record(transaction: Transaction, outcome: Outcome): void {
    if (transaction.origin !== 'bench') {
      this.requests++;
      if (outcome !== Ok && outcome !== Outcome.Pending) this.refusals++;
    }
    this.observer?.observe(transaction, outcome);
  }

  private checkLimits({ unit, functionCode, readCount, writeCount }: Transaction): Outcome {
    if (!this.hasUnit(unit)) return Outcome.NoSuchUnit;
    if (!this.supports(functionCode)) return Outcome.BadFunction;
    const { limits } = this.device;
    if (addressesBits(functionCode)) {
      return readCount > limits.readBits || writeCount > limits.writeBits ? Outcome.TooManyBits : Ok;
    }
    return readCount > limits.readWords || writeCount > limits.writeWords ? Outcome.TooManyRegisters : Ok;
  }

  private execute(transaction: Transaction): Outcome {
    const { device, forces, pulses } = this;
    const processData = device.isProcessData(transaction);
    if (processData && this.busBroken) return Outcome.DeviceFailure;
    if (processData && this.refusesAddresses) return Outcome.BadAddress;

    const underForces = forces.any && transaction.writeCount > 0 && !(processData && transaction.origin === 'bench');
    if (underForces) forces.lift();
    const outcome = device.execute(transaction);
    if (underForces) forces.lay();
    if (pulses.any && transaction.writeCount > 0) pulses.look();
    if (processData && outcome === Ok && transaction.origin !== 'bench') {
      if (transaction.origin === 'network') this.firstCycle.hear(transaction, this.clock.now - this.lastExchange);
      this.lastExchange = this.clock.now;
    }
    return outcome;
  }
}
