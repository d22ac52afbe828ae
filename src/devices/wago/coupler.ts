import { isDeepStrictEqual } from 'node:util';
import { MILLISECOND, type Microseconds } from '../../core/clock.ts';
import type { Channel, ProcessImage } from '../../io/channel.ts';
import type { Device, DeviceHost, DeviceLimits, DeviceNotice, RetainedSettings } from '../../io/device.ts';
import { addressesBits, FunctionCode, Outcome, type Transaction } from '../../io/transaction.ts';
import { Image } from '../modules/image.ts';
import type { Register } from '../register.ts';
import { Statistics } from '../statistics.ts';
import { accessBits, accessWords, type Memory } from './access.ts';
import { BITS, describeProcessAddress, isRegisterAddress, WORDS } from './address-map.ts';
import { CounterField } from './counters/field.ts';
import { identityRegisters } from './identity-registers.ts';
import { type Layout, ROOM } from './layout.ts';
import { factorySettings, flatten, type Identity, restored, type StoredSettings, TIME_UNIT } from './settings.ts';
import {
  type Command,
  type CouplerControls,
  type Diagnosis,
  type ErrorLed,
  systemRegisters,
} from './system-registers.ts';
import { Watchdog } from './watchdog.ts';
import { watchdogRegisters } from './watchdog-registers.ts';

// V8 folds a module's own constants into compiled code, but loads an imported one at every use.
const { ReadDiscreteInputs, ReadInputRegisters, WriteMultipleCoils, WriteMultipleRegisters } = FunctionCode;
const { Ok } = Outcome;
const FIRST_BITS = BITS.firstSize;
const FIRST_WORDS = WORDS.firstSize;
const isRegister = isRegisterAddress;

const LIMITS: DeviceLimits = {
  functionCodes: [1, 2, 3, 4, 5, 6, 11, 15, 16, 22, 23],
  readBits: 2000,
  writeBits: 800,
  readWords: 125,
  writeWords: 100,
  connections: 15,
};

/** The blink code for an interrupted local bus. */
const BUS_FAULT_LED: ErrorLed = { code: 4, argument: 0 };

const NOTICES: Partial<Record<Command, DeviceNotice>> = {
  'restart local bus': 'bus reset',
  restart: 'restart',
  'factory settings': 'factory reset',
};

export interface CouplerSetup {
  readonly layout: Layout;
  readonly identity: Identity;
  /** The coupler keeps and changes them. */
  readonly settings: StoredSettings;
}

/** A WAGO 750 Modbus coupler and its modules. */
export class Coupler implements Device, CouplerControls, Memory {
  readonly limits = LIMITS;
  readonly channels: readonly Channel[];
  readonly image: ProcessImage;
  readonly field: CounterField | undefined;
  readonly status: ReadonlyMap<string, () => number>;
  readonly inputs: Image;
  readonly outputs: Image;
  registers: ReadonlyMap<number, Register>;
  settings: StoredSettings;
  diagnosis: Diagnosis = { module: 0, channel: 0, value: 0 };
  private injectedLed: ErrorLed = { code: 0, argument: 0 };
  private busBroken = false;
  private readonly statistics = new Statistics();
  private readonly watchdog: Watchdog;
  /** While the request under way writes a register: what was retained before it. */
  private retainedBefore: RetainedSettings | undefined = undefined;
  private ordered: Command | undefined = undefined;

  constructor(
    private readonly host: DeviceHost,
    private readonly setup: CouplerSetup,
  ) {
    this.channels = setup.layout.channels;
    this.inputs = new Image(setup.layout.inputs, ROOM);
    this.outputs = new Image(setup.layout.outputs, ROOM);
    this.image = { inputs: this.inputs.words, outputs: this.outputs.words };
    const { counters, fieldChannels } = setup.layout;
    this.field = counters.length > 0 ? new CounterField(fieldChannels, counters, this.image) : undefined;
    this.settings = setup.settings;
    this.watchdog = new Watchdog(host, this.settings.watchdog, () => this.clearOutputs('watchdog'));
    this.registers = this.freshRegisters();
    this.status = new Map([
      ['watchdog', () => this.watchdog.state],
      ...this.statistics.status(),
      ['diagnosis.module', () => this.diagnosis.module],
      ['diagnosis.channel', () => this.diagnosis.channel],
      ['diagnosis.value', () => this.diagnosis.value],
      ['led.code', () => this.led.code],
      ['led.argument', () => this.led.argument],
    ]);
  }

  get idleTimeout(): Microseconds {
    return this.settings.idleTimeout * TIME_UNIT;
  }

  get replyDelay(): Microseconds {
    return this.settings.responseDelayMs * MILLISECOND;
  }

  get led(): ErrorLed {
    return this.busBroken ? BUS_FAULT_LED : this.injectedLed;
  }

  get connections(): number {
    return this.host.connections;
  }

  isProcessData(request: Transaction): boolean {
    const { readCount, writeCount } = request;
    if (readCount > 0 && !isRegister(request.readAddress)) return true;
    return (writeCount > 0 && !isRegister(request.writeAddress)) || addressesBits(request.functionCode);
  }

  /** A PLC's cyclic requests for the first areas take a short cut past `executeAny`. */
  execute(request: Transaction): Outcome {
    if (this.watchdog.blocksProcessData && this.isProcessData(request)) return Outcome.DeviceFailure;
    const { functionCode, readAddress, readCount, writeAddress, writeCount } = request;
    if (functionCode <= ReadDiscreteInputs) {
      if (readAddress + readCount > FIRST_BITS) return this.executeAny(request);
      this.inputs.readBits(readAddress, readCount, request.read);
    } else if (functionCode <= ReadInputRegisters) {
      if (readAddress + readCount > FIRST_WORDS) return this.executeAny(request);
      this.inputs.readWords(readAddress, readCount, request.read);
    } else if (functionCode === WriteMultipleCoils && writeAddress + writeCount <= FIRST_BITS) {
      this.outputs.writeBits(writeAddress, writeCount, request.written);
    } else if (functionCode === WriteMultipleRegisters && writeAddress + writeCount <= FIRST_WORDS) {
      this.outputs.writeWords(writeAddress, writeCount, request.written);
    } else {
      return this.executeAny(request);
    }
    return Ok;
  }

  account(request: Transaction, outcome: Outcome): void {
    const { functionCode } = request;
    this.statistics.count(functionCode, outcome);
    // The bench's own requests must not keep the outputs of a dead PLC alive.
    if (outcome === Ok && request.origin !== 'bench') this.watchdog.hear(functionCode);
    if (this.retainedBefore) this.settle();
  }

  tick(): void {
    this.watchdog.tick();
    this.field?.update();
  }

  describeAddress(address: number, { bits, write }: { bits: boolean; write: boolean }): string {
    if (bits || !isRegisterAddress(address)) return describeProcessAddress(address, bits, write) ?? 'illegal area';
    return this.registers.get(address)?.name ?? 'unassigned register';
  }

  retained(): RetainedSettings {
    return flatten(this.settings);
  }

  restore(saved: RetainedSettings): void {
    this.settings = restored(this.settings, saved);
    this.watchdog.powerOn(this.settings.watchdog);
  }

  expireWatchdog(): void {
    this.watchdog.expire();
  }

  recoverWatchdog({ resume } = { resume: false }): void {
    this.watchdog.recover(resume);
  }

  setDiagnosis({ module, channel, value }: Diagnosis): void {
    this.diagnosis = { module, channel, value };
  }

  setErrorLed({ code, argument }: ErrorLed): void {
    this.injectedLed = { code, argument };
  }

  showBusFault(broken: boolean): void {
    this.busBroken = broken;
  }

  statisticsWords(): readonly number[] {
    return this.statistics.words();
  }

  order(command: Command): void {
    this.ordered = command;
  }

  private executeAny(request: Transaction): Outcome {
    if (addressesBits(request.functionCode)) return accessBits(this, request);
    if (request.functionCode === FunctionCode.GetCommEventCounter) {
      request.read[0] = 0;
      request.read[1] = this.statistics.events;
      return Ok;
    }
    if (request.writeCount > 0 && isRegister(request.writeAddress)) this.retainedBefore = this.retained();
    return accessWords(this, request);
  }

  /** Commands wait until their request has been counted, so that it leaves no trace in what they reset. */
  private settle(): void {
    const command = this.ordered;
    const changed = !isDeepStrictEqual(this.retainedBefore, this.retained());
    this.retainedBefore = undefined;
    this.ordered = undefined;
    this.watchdog.settle();
    if (command === 'clear statistics') this.statistics.clear();
    else if (command === 'restart local bus') this.clearOutputs('restart');
    else if (command === 'factory settings') this.settings = factorySettings();
    else if (command === 'restart') this.restart();
    const notice = changed ? 'settings retained' : command && NOTICES[command];
    if (notice) this.host.notify(notice);
  }

  /** Inputs and injected faults belong to the field, and outlast it. */
  private restart(): void {
    this.statistics.powerOn();
    this.watchdog.powerOn(this.settings.watchdog);
    this.registers = this.freshRegisters();
    this.clearOutputs('restart');
    this.host.closeConnections();
  }

  private clearOutputs(cause: 'watchdog' | 'restart'): void {
    this.image.outputs.fill(0);
    this.host.outputsCleared(cause);
  }

  private freshRegisters(): Map<number, Register> {
    return new Map([
      ...watchdogRegisters(this.watchdog, () => this.settings),
      ...systemRegisters(this),
      ...identityRegisters(this.setup.identity, this.setup.layout),
    ]);
  }
}
