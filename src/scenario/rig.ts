import type { Clock, Microseconds } from '../core/clock.ts';
import type { Command } from '../core/commands.ts';
import type { SourcePosition } from '../core/errors.ts';
import type { Changer, EventStream } from '../core/events.ts';
import type { Signal, SignalTable } from '../core/signals.ts';

/** Says how far a signal that comes from the PLC can be taken as the PLC's word. */
export interface Witness {
  /** The node whose output it is; undefined for a value inside the PLC. */
  readonly node: { readonly name: string } | undefined;
  readonly forced: boolean;
  /** How long the PLC has not been heard. */
  readonly silence: Microseconds;
  /** The bench fetches the value, which is then as old as the `silence`; an output is the PLC's to send. */
  readonly fetched: boolean;
  /** A value was written to the PLC and has not been read back yet, or the PLC has yet to send its first outputs. */
  readonly settling: boolean;
  readonly changedBy: Changer | undefined;
  /** For a message, once the `silence` is longer than `limit`. */
  whySilent(limit: Microseconds): string;
}

/** One request of the bench's own to a node. */
export interface Probe {
  readonly node: string | undefined;
  readonly unit: number | undefined;
  readonly bits: boolean;
  readonly address: number;
  readonly count: number;
  readonly write: number | undefined;
}

export interface ProbeReply {
  /** 0 if it was served. */
  readonly exception: number;
  readonly values: readonly number[];
}

/** All that a scenario knows of the bench that it runs on. */
export interface Rig {
  readonly clock: Clock;
  readonly signals: SignalTable;
  readonly events: EventStream;
  readonly seed: number;
  readonly controller: 'builtin' | 'external' | 'none';
  readonly linkTimeout: Microseconds;
  /** How often the built-in PLC has been restarted. */
  readonly plcRestarts: number;
  /** Steps that plugins have added. */
  readonly actions: ReadonlyMap<string, (argument: unknown) => void>;
  /** Checks a command now, as a file is loaded, and returns what carries it out. */
  prepare(command: Command, at: SourcePosition | undefined): () => void;
  prepareProbe(probe: Probe, at: SourcePosition): () => ProbeReply;
  /** Undefined for a signal that does not come from the PLC. */
  witness(signal: Signal): Witness | undefined;
  /** Whether, at any time since then, a fault has stood between the PLC and the witness's node. */
  wasCutOff(witness: Witness, since: Microseconds): boolean;
  /** The names that an enumeration gives to a signal's values. */
  valueNames(signal: Signal): ReadonlyMap<string, number> | undefined;
}
