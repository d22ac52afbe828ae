import { ascii, fromHex, ipv4, join, padded, quoted, Reader, u8, u16, u32 } from './bytes.ts';
import { type Frame, FrameId } from './ethernet.ts';
import { type Identity, isStationName, PRODUCT } from './identity.ts';

export const DCP_MULTICAST = '010ecf000000';

export interface IpSettings {
  readonly address: string;
  readonly netmask: string;
  readonly gateway: string;
}

export const NO_ADDRESS = '0.0.0.0';

/** The network interface that the device is on. */
export interface Adapter {
  readonly mac: string;
  ip(): IpSettings;
  /** Takes on an address that a controller assigns. Returns why not, if it cannot. */
  assign(settings: IpSettings): string | undefined;
}

const Service = { Get: 3, Set: 4, Identify: 5 } as const;
/** The option in the high byte, and the suboption in the low one. */
const Option = {
  Mac: 0x0101,
  Ip: 0x0102,
  Vendor: 0x0201,
  Name: 0x0202,
  Ids: 0x0203,
  Role: 0x0204,
  Options: 0x0205,
  Instance: 0x0207,
  Begin: 0x0501,
  End: 0x0502,
  Signal: 0x0503,
  Result: 0x0504,
  FactorySettings: 0x0505,
  Reset: 0x0506,
  All: 0xffff,
} as const;
const Result = { Done: 0, BadOption: 1, BadSuboption: 2, NotSet: 3, LocalReasons: 5, InOperation: 6 } as const;

const { Mac, Ip, Vendor, Name, Ids, Role, Options, Instance, Begin, End, Signal, FactorySettings, Reset } = Option;
const IDENTIFYING = [Options, Vendor, Name, Ids, Role, Instance, Ip];
const SUPPORTED = [Mac, ...IDENTIFYING, Begin, End, Signal, FactorySettings, Reset].toSorted((a, b) => a - b);
/** The modes of a reset that clear the station's name: communication parameters, all data, and restore. */
const CLEARS_NAME = [2, 4, 8, 9];
const MOST_DATA = 1416;
const LARGEST_DELAY_FACTOR = 6400;

const dcpBlock = (option: number, value: Buffer): Buffer => padded(join(u16(option, value.length), value), 2);
const result = (option: number, code: number): Buffer => dcpBlock(Option.Result, join(u16(option), u8(code)));
const unsupported = (option: number): number =>
  SUPPORTED.some((known) => known >> 8 === option >> 8) ? Result.BadSuboption : Result.BadOption;

function readBlocks(data: Reader): { option: number; value: Buffer }[] {
  const blocks = [];
  for (; data.left > 0; data.align(2)) blocks.push({ option: data.u16(), value: data.bytes(data.u16()) });
  return blocks;
}

export interface DcpHost {
  readonly adapter: Adapter;
  readonly identity: Identity;
  connected(): boolean;
  trace(line: string): void;
  /** Something that a person should hear of, even without a trace. */
  notice(message: string): void;
}

/** Discovery and basic configuration: how a controller finds the station, names it and gives it an address. */
export class Dcp {
  station: string;

  constructor(private readonly host: DcpHost) {
    this.station = host.identity.station;
  }

  /** The reply, if one is due, and how long it must wait so that many devices do not answer at once. */
  answer({ id, source, destination, payload }: Frame): { frame: Frame; delayMs: number } | undefined {
    const { mac } = this.host.adapter;
    const reader = new Reader(payload);
    const [service, type, xid, factor] = [reader.u8(), reader.u8(), reader.u32(), reader.u16()];
    const data = new Reader(reader.bytes(reader.u16()));
    const identifies = id === FrameId.DcpIdentify;
    if (type !== 0 || (identifies ? service !== Service.Identify : destination !== mac)) return undefined;

    const blocks = identifies ? this.identify(data) : this.getOrSet(service, data);
    if (identifies && !blocks) return undefined;
    const body = (blocks ?? []).reduce(
      (all, one) => (all.length + one.length > MOST_DATA ? all : join(all, one)),
      u8(),
    );
    const reply = join(u8(service, blocks ? 1 : 5), u32(xid), u16(0, body.length), body);
    const spreads = identifies && factor > 1 && factor <= LARGEST_DELAY_FACTOR;
    return {
      frame: { destination: source, source: mac, id: identifies ? FrameId.DcpIdentified : id, payload: reply },
      delayMs: spreads ? 10 * (Number.parseInt(mac.slice(8), 16) % factor) : 0,
    };
  }

  private identify(data: Reader): Buffer[] | undefined {
    const filters = readBlocks(data);
    const matches = filters.every(({ option, value }) => option === Option.All || this.value(option)?.equals(value));
    const name = filters.find(({ option }) => option === Name);
    const found = matches && filters.length > 0;
    this.host.trace(`DCP Identify${name ? ` ${quoted(name.value)}` : ''}: ${found ? 'answered' : 'not this station'}`);
    return found ? IDENTIFYING.map((option) => this.get(option)) : undefined;
  }

  private getOrSet(service: number, data: Reader): Buffer[] | undefined {
    if (service === Service.Set) {
      return readBlocks(data).map(({ option, value }) => result(option, this.set(option, new Reader(value))));
    }
    if (service !== Service.Get) return undefined;
    this.host.trace('DCP Get');
    return Array.from({ length: data.left >> 1 }, () => this.get(data.u16()));
  }

  private get(option: number): Buffer {
    const value = this.value(option);
    if (!value) return result(option, unsupported(option));
    const hasAddress = option === Ip && value.readUInt32BE() !== 0;
    return dcpBlock(option, join(u16(Number(hasAddress)), value));
  }

  private value(option: number): Buffer | undefined {
    const { adapter, identity } = this.host;
    switch (option) {
      case Mac:
        return fromHex(adapter.mac);
      case Ip:
        return encodeIp(adapter.ip());
      case Vendor:
        return ascii(PRODUCT);
      case Name:
        return ascii(this.station);
      case Ids:
        return u16(identity.vendorId, identity.deviceId);
      case Role:
        return u8(1, 0);
      case Options:
        return u16(...SUPPORTED);
      case Instance:
        return u16(1);
      default:
        return undefined;
    }
  }

  private set(option: number, value: Reader): number {
    const qualifier = value.u16();
    switch (option) {
      case Begin:
      case End:
        return Result.Done;
      case Signal:
        this.host.notice('a tool asks the station to flash its LED');
        return Result.Done;
      case Name:
        return this.rename(value.rest().toString('latin1'));
      case Ip:
        return this.assign(value);
      case FactorySettings:
      case Reset:
        return option === FactorySettings || CLEARS_NAME.includes(qualifier >> 1) ? this.rename('') : Result.Done;
      default:
        return unsupported(option);
    }
  }

  private rename(name: string): number {
    if (name === this.station) return Result.Done;
    if (name !== '' && !isStationName(name)) return Result.NotSet;
    if (this.host.connected()) return Result.InOperation;
    this.station = name;
    this.host.notice(`a tool has ${name ? `named the station "${name}"` : "cleared the station's name"}`);
    return Result.Done;
  }

  private assign(value: Reader): number {
    const next = () => value.bytes(4).join('.');
    const settings = { address: next(), netmask: next(), gateway: next() };
    const { adapter } = this.host;
    this.host.trace(`DCP Set address ${settings.address}, mask ${settings.netmask}`);
    if (this.host.connected()) {
      return encodeIp(settings).equals(encodeIp(adapter.ip())) ? Result.Done : Result.InOperation;
    }
    const refusal = adapter.assign(settings);
    if (refusal) this.host.notice(refusal);
    return refusal ? Result.LocalReasons : Result.Done;
  }
}

export const encodeIp = ({ address, netmask, gateway }: IpSettings): Buffer =>
  join(ipv4(address), ipv4(netmask), ipv4(gateway));
