import type { Signal } from '../core/signals.ts';
import type { Endpoint } from '../protocols/listen.ts';

export type ValueType = 'Boolean' | 'Int32' | 'Float' | 'Double' | 'String';

/** A node of the address space, as plain data that can cross to the server's thread. */
export interface NodeSpec {
  /** The string of its NodeId. */
  readonly id: string;
  /** The id of an earlier node; undefined for one directly under Objects. */
  readonly parent: string | undefined;
  readonly name: string;
  readonly description?: string | undefined;
  /** Left out for an object. */
  readonly type?: ValueType;
  readonly unit?: string | undefined;
  /** For a String: the text of each number. Any other number shows as itself. */
  readonly texts?: Readonly<Record<string, string>>;
  readonly writable?: boolean;
}

/** A node, and what the bench's thread keeps of it. */
export interface ModelNode {
  readonly spec: NodeSpec;
  read?(): number;
  /** The signal that a write sets. */
  readonly target?: Signal;
}

export interface ServerSettings extends Endpoint {
  /** Where the certificates are kept. */
  readonly folder: string;
  readonly username: string;
  readonly password: string;
  /** Also serves clients that neither encrypt nor log in. */
  readonly insecure: boolean;
  readonly trustsNewClients: boolean;
}

/** By the name of its status code. */
export type WriteOutcome = 'Good' | 'BadOutOfRange' | 'BadInvalidState';

export type ToServer =
  /** `values` has a number for each node, in order. NaN stands for one that the PLC has stopped telling. */
  | { readonly type: 'nodes'; readonly nodes: readonly NodeSpec[]; readonly values: Float64Array }
  | { readonly type: 'values'; readonly values: Float64Array; readonly time: number }
  | { readonly type: 'written'; readonly ticket: number; readonly outcome: WriteOutcome }
  | { readonly type: 'stop' };

export type FromServer =
  | { readonly type: 'listening'; readonly port: number }
  | { readonly type: 'failed'; readonly message: string }
  /** It has dealt with one message of nodes or values. */
  | { readonly type: 'shown' }
  | { readonly type: 'write'; readonly ticket: number; readonly id: string; readonly value: number }
  | { readonly type: 'stopped' };

/** One end of the line between the two threads. */
export interface Line<Sent, Received> {
  postMessage(message: Sent): void;
  on(event: 'message', listener: (message: Received) => void): unknown;
}

/** How often the bench's values are sent. */
export const SAMPLE_MS = 50;
