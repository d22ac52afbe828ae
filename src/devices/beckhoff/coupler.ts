import type { Channel, ProcessImage } from '../../io/channel.ts';
import type { AddressAccess, Device, DeviceHost, DeviceLimits, RetainedSettings } from '../../io/device.ts';
import { addressesBits, FunctionCode, Outcome, type Transaction, tableOf } from '../../io/transaction.ts';
import { Image } from '../modules/image.ts';
import type { Rail } from '../modules/rail.ts';
import { canRead, type Register, readRegister } from '../register.ts';
import { retainedWord } from '../retained.ts';
import { Statistics } from '../statistics.ts';
import { OUTPUT_WORDS_AT, ROOM } from './layout.ts';
import { couplerRegisters } from './registers.ts';
import { type Settings, Watchdog } from './watchdog.ts';

// V8 folds a module's own constants into compiled code, but loads an imported one at every use.
const { ReadCoils, ReadInputRegisters, Diagnostics } = FunctionCode;
const { Ok, BadAddress } = Outcome;
const { words: WORDS, bits: BITS } = ROOM;
const OUTPUTS = OUTPUT_WORDS_AT;
const REGISTERS = 0x1000;

/** The maker states no limits, so the quantities are the protocol's. */
const LIMITS: DeviceLimits = {
  functionCodes: [1, 2, 3, 4, 5, 6, 8, 15, 16, 23],
  readBits: 2000,
  writeBits: 1968,
  readWords: 125,
  writeWords: 123,
  connections: 15,
};

const Diagnostic = { Echo: 0, Restart: 1, ClearCounters: 10, Messages: 11, Exceptions: 13, Served: 14 } as const;
/** The counts of requests left unanswered and of negative acknowledgements, neither of which happens over TCP. */
const ALWAYS_ZERO = [15, 16];

const inOutputs = (address: number, count: number): boolean => address >= OUTPUTS && address + count <= OUTPUTS + WORDS;

/** A Beckhoff BK9000 coupler and its terminals. */
export class Coupler implements Device {
  readonly limits = LIMITS;
  readonly idleTimeout = 0;
  readonly replyDelay = 0;
  readonly channels: readonly Channel[];
  readonly image: ProcessImage;
  readonly status: ReadonlyMap<string, () => number>;
  private readonly inputs: Image;
  private readonly outputs: Image;
  private readonly registers: ReadonlyMap<number, Register>;
  private readonly watchdog: Watchdog;
  private readonly statistics = new Statistics();
  private busBroken = false;

  constructor(
    private readonly host: DeviceHost,
    rail: Rail,
    private readonly settings: Settings,
  ) {
    this.channels = rail.channels;
    this.inputs = new Image(rail.inputs, ROOM);
    this.outputs = new Image(rail.outputs, ROOM);
    this.image = { inputs: this.inputs.words, outputs: this.outputs.words };
    this.watchdog = new Watchdog(host, settings, () => this.clearOutputs('watchdog'));
    this.registers = couplerRegisters({
      rail,
      settings,
      watchdog: this.watchdog,
      busBroken: () => this.busBroken,
      settingsChanged: () => host.notify('settings retained'),
    });
    this.status = new Map([['watchdog', () => this.watchdog.code], ...this.statistics.status()]);
  }

  isProcessData(request: Transaction): boolean {
    if (request.readCount > 0 && request.readAddress < REGISTERS) return true;
    return (request.writeCount > 0 && request.writeAddress < REGISTERS) || addressesBits(request.functionCode);
  }

  execute(request: Transaction): Outcome {
    const { functionCode, readAddress, readCount, writeCount } = request;
    if (functionCode === Diagnostics) return this.diagnose(request);
    if (addressesBits(functionCode)) return this.accessBits(request);
    const inInputs = readAddress + readCount <= WORDS;
    const readsOutputs = functionCode !== ReadInputRegisters && inOutputs(readAddress, readCount);
    const register = inInputs || readsOutputs ? undefined : this.registers.get(readAddress);
    if (readCount > 0 && !inInputs && !readsOutputs && !canRead(register, readCount)) return BadAddress;
    const outcome = writeCount > 0 ? this.writeWords(request) : Ok;
    if (outcome !== Ok || readCount === 0) return outcome;
    if (register) readRegister(register, readCount, request.read);
    else if (inInputs) this.inputs.readWords(readAddress, readCount, request.read);
    else this.outputs.readWords(readAddress - OUTPUTS, readCount, request.read);
    return Ok;
  }

  account(request: Transaction, outcome: Outcome): void {
    this.statistics.count(request.functionCode, outcome);
    // The bench's own requests must not keep the outputs of a dead PLC alive.
    if (outcome !== Ok || request.origin === 'bench') return;
    this.watchdog.hear(request, request.writeCount > 0 && request.writeAddress < REGISTERS);
  }

  tick(): void {
    this.watchdog.tick();
  }

  describeAddress(address: number, { bits, write, functionCode = ReadCoils }: AddressAccess): string {
    if (bits) {
      const direction = tableOf(functionCode) === 'discrete' ? 'input' : 'output';
      return address < BITS ? `${direction} bit ${address}` : 'illegal area';
    }
    if (address >= REGISTERS) return this.registers.get(address)?.name ?? 'unassigned register';
    if (inOutputs(address, 1)) return `output word ${address - OUTPUTS}`;
    return address < WORDS && !write ? `input word ${address}` : 'illegal area';
  }

  retained(): RetainedSettings {
    return { ...this.settings };
  }

  restore(saved: RetainedSettings): void {
    const { settings } = this;
    settings.watchdogTime = retainedWord(saved.watchdogTime) ?? settings.watchdogTime;
    settings.watchdogType = retainedWord(saved.watchdogType, 1) ?? settings.watchdogType;
    settings.fastMode = retainedWord(saved.fastMode, 1) ?? settings.fastMode;
    this.watchdog.reset();
  }

  expireWatchdog(): void {
    this.watchdog.expire();
  }

  recoverWatchdog(): void {
    if (this.watchdog.state === 'expired') this.watchdog.reset();
  }

  showBusFault(broken: boolean): void {
    this.busBroken = broken;
  }

  private accessBits(request: Transaction): Outcome {
    const { functionCode, readAddress, readCount, writeAddress, writeCount } = request;
    if (writeCount === 0) {
      if (readAddress + readCount > BITS) return BadAddress;
      (functionCode === ReadCoils ? this.outputs : this.inputs).readBits(readAddress, readCount, request.read);
      return Ok;
    }
    const outcome = writeAddress + writeCount > BITS ? BadAddress : this.mayWriteOutputs(request);
    if (outcome === Ok) this.outputs.writeBits(writeAddress, writeCount, request.written);
    return outcome;
  }

  private writeWords(request: Transaction): Outcome {
    const { writeAddress, writeCount, written } = request;
    if (inOutputs(writeAddress, writeCount)) {
      const outcome = this.mayWriteOutputs(request);
      if (outcome === Ok) this.outputs.writeWords(writeAddress - OUTPUTS, writeCount, written);
      return outcome;
    }
    const registers = Array.from({ length: writeCount }, (_, offset) => this.registers.get(writeAddress + offset));
    if (!registers.every((register) => register?.write)) return BadAddress;
    return registers.every((register, offset) => register!.write!(written[offset]!)) ? Ok : Outcome.BadData;
  }

  private mayWriteOutputs(request: Transaction): Outcome {
    if (this.watchdog.state === 'expired') return Outcome.DeviceFailure;
    return this.watchdog.shutsOut(request) ? Outcome.Busy : Ok;
  }

  private diagnose({ readAddress: subFunction, written, read }: Transaction): Outcome {
    const { statistics } = this;
    read[0] = written[0]!;
    if (subFunction === Diagnostic.Restart) this.restart();
    else if (subFunction === Diagnostic.ClearCounters) statistics.clear();
    else if (subFunction === Diagnostic.Messages || subFunction === Diagnostic.Served) read[0] = statistics.requests();
    else if (subFunction === Diagnostic.Exceptions) read[0] = statistics.refusals();
    else if (ALWAYS_ZERO.includes(subFunction)) read[0] = 0;
    else if (subFunction !== Diagnostic.Echo) return Outcome.BadFunction;
    return Ok;
  }

  private restart(): void {
    this.statistics.powerOn();
    this.watchdog.reset();
    this.clearOutputs('restart');
    this.host.closeConnections();
    this.host.notify('restart');
  }

  private clearOutputs(cause: 'watchdog' | 'restart'): void {
    this.image.outputs.fill(0);
    this.host.outputsCleared(cause);
  }
}
