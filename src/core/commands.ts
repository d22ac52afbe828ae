import type { Microseconds } from './clock.ts';

export interface Diagnosis {
  readonly module: number;
  readonly channel: number;
  readonly value: number;
}

interface Lasting {
  /** How long it lasts; until it is cleared, unless given. */
  readonly for?: Microseconds | undefined;
}

/** A fault of a whole node. `node` may be left out on a bench with one. */
export type NodeFault = Lasting & { readonly node?: string | undefined } & (
    | { readonly type: 'kbus' | 'cable' | 'refuse' | 'illegal_address' | 'watchdog' }
    | ({ readonly type: 'diagnosis' } & Diagnosis)
    | { readonly type: 'led'; readonly code: number; readonly argument: number }
    | { readonly type: 'pull_module' | 'wrong_module'; readonly slot: number }
  );

/** Which requests a wire fault strikes. Whatever is left out matches every one. Addresses are the wire's, from 0. */
export interface WireScope {
  readonly node?: string | undefined;
  readonly unit?: number | undefined;
  readonly table?: 'coil' | 'discrete' | 'input' | 'holding' | undefined;
  readonly access?: 'read' | 'write' | undefined;
  readonly address?: number | undefined;
  readonly count?: number | undefined;
  readonly probability?: number | undefined;
}

/** A fault on the way between a master and a node. */
export type WireFault = Lasting &
  WireScope &
  (
    | { readonly type: 'offline' | 'reset' }
    | { readonly type: 'delay'; readonly time: Microseconds }
    | { readonly type: 'no_reply'; readonly lose: 'reply' | 'request' }
    | { readonly type: 'exception'; readonly code: number }
    | { readonly type: 'corrupt'; readonly how: 'garbled' | 'truncated' }
    | { readonly type: 'split'; readonly gap: Microseconds }
  );

/** A fault between a true value and what the PLC sees of it. */
export type SensorFault = Lasting & { readonly signal: string } & (
    | { readonly type: 'stuck'; readonly value?: number | undefined }
    | { readonly type: 'drift'; readonly rate: number; readonly per: Microseconds }
    | { readonly type: 'noise'; readonly band: number }
    | { readonly type: 'open_wire' }
  );

export type Fault = NodeFault | WireFault | SensorFault;

const WIRE_FAULTS: readonly Fault['type'][] = [
  'offline',
  'delay',
  'no_reply',
  'exception',
  'corrupt',
  'split',
  'reset',
];
export const SENSOR_FAULTS: readonly Fault['type'][] = ['stuck', 'drift', 'noise', 'open_wire'];

export const isWireFault = (fault: Fault): fault is WireFault => WIRE_FAULTS.includes(fault.type);

/** Which faults to clear. Whatever is left out matches every one. */
export interface FaultFilter {
  readonly type?: Fault['type'] | undefined;
  readonly node?: string | undefined;
  readonly signal?: string | undefined;
  readonly unit?: number | undefined;
  /** One of the faults that the bench lists as active. */
  readonly id?: number | undefined;
}

/** Everything that can be done to a bench, whoever asks. */
export type Command =
  | { readonly type: 'set' | 'force'; readonly signal: string; readonly value: number }
  | { readonly type: 'release'; readonly signal: string }
  | { readonly type: 'fault'; readonly fault: Fault }
  | { readonly type: 'clearFault'; readonly filter: FaultFilter }
  | { readonly type: 'maintenanceReset'; readonly parameter: string | undefined }
  | { readonly type: 'restartPlc'; readonly kind: 'warm' | 'cold' };
