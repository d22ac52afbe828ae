// What the configuration pages read and write.

/** In counts. */
export type DisplayRange = [min: number, max: number];

/** A module as a node file writes it. Its names and ranges move with it, so send back the keys that came. */
export type ModuleEntry = { article: string; names?: (string | null)[] } & Record<string, unknown>;

export interface CatalogueEntry {
  article: string;
  description: string;
  channels: { di: number; do: number; ai: number; ao: number };
}

export interface ModulesView {
  modules: ModuleEntry[];
  /** In bits: registers 0x1022 to 0x1025. */
  sizes: { analogOut: number; analogIn: number; digitalOut: number; digitalIn: number };
  /** Aliases that have lost their channel. */
  errors: string[];
  /** Oldest first. */
  log: { timeMs: number; description: string; sizes: ModulesView['sizes'] }[];
}

export interface CouplerSettings {
  watchdog: {
    type: 'standard' | 'alternative';
    timeMs: number;
    /** Function codes 1 to 16, and 17 to 32. */
    masks: [number, number];
    closeOnTimeout: boolean;
  };
  idleTimeoutMs: number;
  responseDelayMs: number;
  mac: string;
}

export interface PortSettings {
  source: 'static' | 'dhcp' | 'bootp';
  address: string;
  subnet: string;
  gateway: string;
  /** The network to which the DIP switch adds its number, such as 192.168.1.0. */
  baseNetwork: string;
  /** The address that DHCP and BootP give. */
  dhcpAddress: string;
}

export interface NetworkView {
  /** 0 to 255; switch 1 is the lowest bit. */
  dip: number;
  port: PortSettings;
  /** The address in effect, and the one after a restart. */
  address: string;
  addressAfterRestart: string;
  restartRequired: boolean;
  /** Whether the node listens on that address, as against only showing it. */
  dedicated: boolean;
}

/** A point of a register map, as a node file writes it. */
export type PointRow = { name: string } & Record<string, unknown>;

export interface NodeSummary {
  name: string;
  device: string;
  /** Such as `Modbus TCP 127.0.0.1:502`; commas part several. */
  listening: string | null;
  /** The configuration pages that apply to it. */
  pages: ('modules' | 'coupler' | 'network' | 'mapping' | 'points')[];
  /** It differs from its node file. */
  unsaved: boolean;
  restartRequired: boolean;
}

export interface MappingView {
  /** Ranges are in the coupler's notation, `0.0-0.7`; null where a module has none. */
  modules: {
    slot: number;
    article: string;
    words: { input: string | null; output: string | null; readBack: string | null };
    bits: { input: string | null; output: string | null; readBack: string | null };
  }[];
  areas: { access: 'words' | 'bits'; range: string; read: string; write: string }[];
}
