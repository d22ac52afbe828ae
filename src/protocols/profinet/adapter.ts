import { ipv4, u32 } from './bytes.ts';
import { type Adapter, type IpSettings, NO_ADDRESS } from './dcp.ts';

export interface Subnet {
  readonly address: string;
  readonly prefix: number;
}

/** The addresses of one of the host's interfaces. */
export interface HostAddresses {
  readonly name: string;
  list(): Subnet[];
  /** Returns why not, if it cannot. */
  add(subnet: Subnet): string | undefined;
  remove(subnet: Subnet): void;
}

const maskOf = (prefix: number): string => u32(2 ** 32 - 2 ** (32 - prefix)).join('.');
const same = (a: Subnet, b: Subnet | undefined): boolean => a.address === b?.address && a.prefix === b.prefix;

/** The station's address is one of the host's. The host's own addresses and routes are never changed or removed. */
export class HostAdapter implements Adapter {
  private assigned: (Subnet & { readonly gateway: string }) | undefined;
  private added: Subnet | undefined;

  constructor(
    readonly mac: string,
    private readonly host: HostAddresses,
    /** Whether it may add an address to the interface. */
    private readonly mayAdd: boolean,
  ) {}

  ip(): IpSettings {
    const { assigned } = this;
    const present = this.host.list();
    const own = present.find((subnet) => same(subnet, assigned));
    const { address, prefix } = own ?? present[0] ?? { address: NO_ADDRESS, prefix: 0 };
    return { address, netmask: maskOf(prefix), gateway: own ? assigned!.gateway : NO_ADDRESS };
  }

  assign({ address, netmask, gateway }: IpSettings): string | undefined {
    const { name } = this.host;
    if (address === NO_ADDRESS) {
      this.restore();
      return undefined;
    }
    const subnet = { address, prefix: Math.clz32(~ipv4(netmask).readUInt32BE()) };
    const first = ipv4(address)[0]!;
    // A short prefix would draw much of the host's other traffic to this interface.
    if (maskOf(subnet.prefix) !== netmask || subnet.prefix < 8 || first === 0 || first === 127 || first >= 224) {
      return `the controller assigns ${address} with mask ${netmask}, which a station cannot have`;
    }
    if (!this.host.list().some((each) => same(each, subnet))) {
      const cidr = `${address}/${subnet.prefix}`;
      const lacking = `the controller assigns ${cidr}, which ${name} does not have`;
      if (!this.mayAdd)
        return `${lacking}; run "sudo ip address add ${cidr} dev ${name}", or give --profinet-ip accept`;
      this.restore();
      const refusal = this.host.add(subnet);
      if (refusal) return `${lacking}, and it cannot be added: ${refusal}`;
      this.added = subnet;
    }
    this.assigned = { ...subnet, gateway };
    return undefined;
  }

  /** Leaves the interface as it was found. */
  restore(): void {
    if (this.added) this.host.remove(this.added);
    this.added = this.assigned = undefined;
  }
}
