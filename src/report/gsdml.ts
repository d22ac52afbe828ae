import { VERSION } from '../core/package.ts';
import { hex, hexDigits } from '../io/hex.ts';
import { CLOCK_MS, MOST_CYCLIC_DATA } from '../protocols/profinet/connect.ts';
import { type Identity, MAU_TYPE, PRODUCT } from '../protocols/profinet/identity.ts';
import { ACCESS_POINT, type Cell, type Side, type Submodule, Subslot } from '../protocols/profinet/submodules.ts';
import { xmlDocument } from './xml.ts';

/** Tools choose the shortest update time that the file allows, and a PC cannot be relied on for less. */
const SHORTEST_UPDATE_MS = 8;
const NAMESPACE = 'http://www.profibus.com/GSDML/2003/11/DeviceProfile';

/** Fixed by ISO 15745. */
const PROFILE_HEADER = {
  ProfileIdentification: 'PROFINET Device Profile',
  ProfileRevision: '1.00',
  ProfileName: 'Device Profile for PROFINET Devices',
  ProfileSource: 'PROFIBUS Nutzerorganisation e. V. (PNO)',
  ProfileClassID: 'Device',
  ISO15745Reference: { ISO15745Part: 4, ISO15745Edition: 1, ProfileTechnology: 'GSDML' },
};

const ident = (value: number): string => `0x${hexDigits(value, 8)}`;
const attributes = (values: Record<string, string | number | boolean>): object =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [`@${name}`, value]));

/** GSDML keeps what people read in one list at its end, and refers to it by IDs. */
class Texts {
  private readonly ids = new Map<string, string>();

  get list(): object[] {
    return [...this.ids].map(([Value, TextId]) => attributes({ TextId, Value }));
  }

  /** The attribute that refers to a text. */
  of(text: string): object {
    return { '@TextId': this.ids.getOrInsert(text, `T${this.ids.size + 1}`) };
  }

  info(name: string, description: string): object {
    return { Name: this.of(name), InfoText: this.of(description) };
  }
}

/** A module's entry serves every slot that holds its like, so a channel goes by its number there, not by its name. */
function labelOf({ channel: { auxiliary, code, index } }: Cell): string {
  return auxiliary ? code.slice(code.indexOf('.') + 1) : `Channel ${index}`;
}

function dataItems({ cells }: Side, texts: Texts): object {
  const DataItem = cells
    .filter(({ bit }) => !bit)
    .map((first) => {
      if (first.bit === undefined) {
        return { '@DataType': first.channel.format.signed ? 'Integer16' : 'Unsigned16', ...texts.of(labelOf(first)) };
      }
      const bits = cells.filter(({ offset }) => offset === first.offset);
      const BitDataItem = bits.map((cell) => ({ '@BitOffset': cell.bit, ...texts.of(labelOf(cell)) }));
      return {
        ...attributes({ DataType: 'Unsigned8', UseAsBits: true }),
        ...texts.of(`Byte ${first.offset}`),
        BitDataItem,
      };
    });
  return { '@Consistency': 'All items consistency', DataItem };
}

function submoduleList(
  id: string,
  { ident: number, inputs, outputs }: Submodule,
  ModuleInfo: object,
  texts: Texts,
): object {
  const IOData = {
    ...(inputs.length > 0 && { Input: dataItems(inputs, texts) }),
    ...(outputs.length > 0 && { Output: dataItems(outputs, texts) }),
  };
  const own = attributes({ ID: `${id}_1`, SubmoduleIdentNumber: ident(number), MayIssueProcessAlarm: false });
  return { VirtualSubmoduleItem: { ...own, IOData, ModuleInfo } };
}

function systemSubmodules(texts: Texts): object {
  const item = (ID: string, subslot: number) => ({
    ...attributes({ ID, SubslotNumber: subslot, SubmoduleIdentNumber: ident(subslot) }),
    ...texts.of(ID),
  });
  const TimingProperties = attributes({ SendClock: 32, ReductionRatio: '1 2 4 8 16 32 64 128 256 512' });
  return {
    InterfaceSubmoduleItem: {
      ...item('Interface', Subslot.Interface),
      ...attributes({ SupportedRT_Classes: 'RT_CLASS_1', SupportedProtocols: 'LLDP' }),
      ApplicationRelations: { '@StartupMode': 'Legacy;Advanced', TimingProperties },
    },
    PortSubmoduleItem: { ...item('Port', Subslot.Port), MAUTypeList: { MAUTypeItem: { '@Value': MAU_TYPE } } },
  };
}

export interface DescribedNode {
  readonly name: string;
  readonly identity: Identity;
  readonly modules: readonly Submodule[];
  /** What the module in each place on the rail is. */
  readonly listings: readonly { readonly slot: number; readonly description: string }[];
}

/** The device description that a controller's engineering tool imports, with the node's modules in their slots. */
export function gsdml({ name, identity, modules, listings }: DescribedNode): string {
  const texts = new Texts();
  const kinds = modules.filter((module) => module === modules.find((each) => each.moduleIdent === module.moduleIdent));
  const idOf = ({ moduleIdent }: Submodule) => `M${ident(moduleIdent).slice(2)}`;
  const lastSlot = modules.at(-1)!.slot;
  const about = `Remote I/O simulated by ${PRODUCT}, for tests. It is not a certified PROFINET device.`;
  const VendorName = { '@Value': PRODUCT };

  const DeviceAccessPointItem = {
    ...attributes({
      ID: 'DAP',
      // The last version that does not call for a statement of certification.
      PNIO_Version: 'V2.3',
      PhysicalSlots: `0..${lastSlot}`,
      FixedInSlots: 0,
      ModuleIdentNumber: ident(ACCESS_POINT[0]!.moduleIdent),
      MinDeviceInterval: SHORTEST_UPDATE_MS / CLOCK_MS,
      DNS_CompatibleName: identity.station,
      ObjectUUID_LocalIndex: 1,
      MultipleWriteSupported: true,
      DeviceAccessSupported: false,
      CheckDeviceID_Allowed: true,
      NameOfStationNotTransferable: false,
    }),
    ModuleInfo: {
      ...texts.info(name, about),
      VendorName,
      OrderNumber: { '@Value': PRODUCT },
      SoftwareRelease: { '@Value': `V${VERSION}` },
    },
    IOConfigData: attributes({ MaxInputLength: MOST_CYCLIC_DATA, MaxOutputLength: MOST_CYCLIC_DATA }),
    UseableModules: {
      ModuleItemRef: kinds.map((kind) => {
        const slots = modules.filter(({ moduleIdent }) => moduleIdent === kind.moduleIdent).map(({ slot }) => slot);
        const AllowedInSlots = lastSlot > 1 ? `1..${lastSlot}` : 1;
        return attributes({ ModuleItemTarget: idOf(kind), AllowedInSlots, UsedInSlots: slots.join(' ') });
      }),
    },
    VirtualSubmoduleList: submoduleList('DAP', ACCESS_POINT[0]!, texts.info(name, about), texts),
    SystemDefinedSubmoduleList: systemSubmodules(texts),
  };
  const ModuleItem = kinds.map((kind) => {
    const info = texts.info(
      kind.article,
      listings.find(({ slot }) => slot === kind.slot - 1)?.description || kind.article,
    );
    return {
      ...attributes({ ID: idOf(kind), ModuleIdentNumber: ident(kind.moduleIdent) }),
      ModuleInfo: { ...info, OrderNumber: { '@Value': kind.article } },
      VirtualSubmoduleList: submoduleList(idOf(kind), kind, info, texts),
    };
  });

  const ids = attributes({ VendorID: hex(identity.vendorId), DeviceID: hex(identity.deviceId) });
  const ProfileBody = {
    DeviceIdentity: { ...ids, InfoText: texts.of(about), VendorName },
    DeviceFunction: { Family: attributes({ MainFamily: 'I/O', ProductFamily: PRODUCT }) },
    ApplicationProcess: {
      DeviceAccessPointList: { DeviceAccessPointItem },
      ModuleList: { ModuleItem },
      ExternalTextList: { PrimaryLanguage: { Text: texts.list } },
    },
  };
  const schema = attributes({
    xmlns: NAMESPACE,
    'xmlns:xsi': 'http://www.w3.org/2001/XMLSchema-instance',
    'xsi:schemaLocation': `${NAMESPACE} ..\\xsd\\GSDML-DeviceProfile-V2.4.xsd`,
  });
  return xmlDocument({ ISO15745Profile: { ...schema, ProfileHeader: PROFILE_HEADER, ProfileBody } });
}
