import type { Microseconds } from '../../core/clock.ts';
import type { Channel, ProcessImage } from '../../io/channel.ts';
import type { AddressAccess, Device, DeviceHost, DeviceLimits } from '../../io/device.ts';
import { referenceOf } from '../../io/reference.ts';
import { addressesBits, FunctionCode, Outcome, type Transaction, tableOf } from '../../io/transaction.ts';
import { Statistics } from '../statistics.ts';
import { Memory } from './memory.ts';
import type { MemoryPlan } from './memory-plan.ts';
import { UnitTimeout } from './timeouts.ts';

const { Ok, NoSuchUnit } = Outcome;
const { ReadCoils, ReadHoldingRegisters } = FunctionCode;

export interface MappedSetup {
  readonly plan: MemoryPlan;
  readonly channels: readonly Channel[];
  readonly texts?: readonly Channel[];
  readonly functionCodes: readonly number[];
  readonly gapsReadZero?: boolean;
  /** Further units that reach the first one. */
  readonly otherUnits?: readonly number[];
  /** The first and last register that hold identity and settings. A request for those shows no PLC to be alive. */
  readonly ownRegisters?: readonly [number, number];
  /** Words of the `own` area that a scenario can read, by name. */
  readonly shown?: ReadonlyMap<string, number>;
  /** The silence after which a unit's channels take their `onTimeout` values. */
  readonly timeout?: Microseconds | undefined;
}

/** Any number of units, each with a list of addresses: modules behind a gateway, or a register map. */
export class MappedDevice implements Device {
  readonly idleTimeout = 0;
  readonly replyDelay = 0;
  readonly limits: DeviceLimits;
  readonly channels: readonly Channel[];
  readonly texts: readonly Channel[];
  readonly image: ProcessImage;
  readonly status: ReadonlyMap<string, () => number>;
  readonly hasSettings = true;
  readonly expireWatchdog?: () => void;
  protected readonly memory: Memory;
  /** By the unit in a request, the one that answers it. */
  protected readonly answering = Uint8Array.from({ length: 256 }, (_, unit) => unit);
  private readonly statistics = new Statistics();
  private readonly timeouts: UnitTimeout[] = [];
  private readonly timeoutOf: (UnitTimeout | undefined)[] = Array(256).fill(undefined);
  private readonly firstUnit: number;
  private readonly firstOwn: number;
  private readonly lastOwn: number;

  constructor(host: DeviceHost, setup: MappedSetup) {
    const { plan, channels, functionCodes, otherUnits = [], timeout } = setup;
    // The quantities are the protocol's own.
    this.limits = { functionCodes, readBits: 2000, writeBits: 1968, readWords: 125, writeWords: 123, connections: 32 };
    this.channels = channels;
    this.texts = setup.texts ?? [];
    this.memory = new Memory(plan, setup.gapsReadZero ?? false);
    this.image = this.memory.image;
    this.firstUnit = channels[0]?.wire.unit ?? [...plan.units.keys()][0] ?? 0;
    for (const unit of otherUnits) this.answering[unit] = this.firstUnit;
    [this.firstOwn, this.lastOwn] = setup.ownRegisters ?? [-1, -1];

    for (const unit of timeout === undefined ? [] : plan.units.keys()) {
      const guarded = channels.filter(({ wire, onTimeout }) => wire.unit === unit && onTimeout !== undefined);
      if (guarded.length === 0) continue;
      this.timeoutOf[unit] = new UnitTimeout(host, this.image, timeout!, guarded);
      this.timeouts.push(this.timeoutOf[unit]);
    }
    if (this.timeouts.length > 0) {
      this.expireWatchdog = () => {
        for (const each of this.timeouts) each.expire();
      };
    }
    this.status = new Map([
      ['watchdog', () => this.watchdogState()],
      ...this.statistics.status(),
      ...[...(setup.shown ?? [])].map(([name, word]) => [name, () => this.memory.own[word]!] as const),
    ]);
  }

  hasUnit(unit: number): boolean {
    return this.memory.table(this.answering[unit]!, ReadCoils) !== undefined;
  }

  isProcessData({ functionCode, readAddress, writeAddress, writeCount }: Transaction): boolean {
    const address = writeCount > 0 ? writeAddress : readAddress;
    return address > this.lastOwn || address < this.firstOwn || addressesBits(functionCode);
  }

  execute(request: Transaction): Outcome {
    const table = this.memory.table(this.answering[request.unit]!, request.functionCode);
    return table ? this.memory.access(table, request) : NoSuchUnit;
  }

  account(request: Transaction, outcome: Outcome): void {
    this.statistics.count(request.functionCode, outcome);
    // The bench's own requests must not keep the outputs of a dead PLC alive.
    if (outcome === Ok && request.origin !== 'bench') this.timeoutOf[this.answering[request.unit]!]?.feed();
  }

  tick(): void {
    const { timeouts } = this;
    for (let index = 0; index < timeouts.length; index++) timeouts[index]!.tick();
  }

  describeAddress(address: number, access: AddressAccess): string {
    const { unit = this.firstUnit, functionCode = access.bits ? ReadCoils : ReadHoldingRegisters } = access;
    const table = this.memory.table(this.answering[unit]!, functionCode);
    const content = table ? (table.cells.get(address)?.name ?? 'not mapped') : 'no such unit';
    return `${referenceOf(tableOf(functionCode), address)} ${content}`;
  }

  /** That of the unit which is worst off. */
  private watchdogState(): number {
    let worst = 0;
    for (let index = 0; index < this.timeouts.length; index++) worst = Math.max(worst, this.timeouts[index]!.state);
    return worst;
  }
}
