import type { z } from 'zod';
import type { Entry } from '../files/entry.ts';
import { text } from '../files/schemas.ts';
import type { Channel, ChannelType } from '../io/channel.ts';
import type { Device, DeviceHost } from '../io/device.ts';
import { listenSchema } from '../protocols/listen-schema.ts';
import { pairsSchema } from './pairs.ts';
import type { PointSpec } from './register-map/schema.ts';

/** The keys of a node file that say nothing about the device itself. */
export const commonNodeKeys = {
  name: text.optional().describe("The node's name in reports; by default, the file's name"),
  description: text.optional().describe('A note for people'),
  listen: listenSchema.optional().describe('Where and how a real PLC reaches this node'),
};

/** Every profile's schema starts from these. */
export const sharedNodeKeys = { ...commonNodeKeys, pairs: pairsSchema.optional() };

export type CommonNodeKeys = z.output<z.ZodObject<typeof commonNodeKeys>>;

/** An article that a node of some device can have. */
export interface CatalogueListing {
  readonly article: string;
  readonly description: string;
  /** `dio` and `aio` have both directions; `special` has data but no channels; `passive` has neither. */
  readonly type: ChannelType | 'dio' | 'aio' | 'special' | 'passive';
  readonly channels: number;
}

/** A module on a rail, or a unit behind a gateway or in a register map. Its channels have the same `slot`. */
export interface ModuleListing extends CatalogueListing {
  readonly slot: number;
  readonly unit: number | undefined;
}

/** A stretch of a device's addresses, as its manual lists them. */
export interface AddressArea {
  readonly data: 'words' | 'bits';
  readonly first: number;
  readonly last: number;
  readonly access: 'read' | 'write' | 'read, write';
  readonly content: string;
}

/** What a profile makes of a node file. */
export interface NodePlan {
  readonly modules: readonly ModuleListing[];
  readonly channels: readonly Channel[];
  /** Those of a register map. */
  readonly points?: PointSpec[];
  /** Other files that the node file names. */
  readonly files?: readonly string[];
  /** Where a digital channel also shows in a register. */
  registerOf?(channel: Channel): { address: number; readBack: number | undefined };
  /** Makes a new, independent device at each call. */
  create(host: DeviceHost): Device;
}

/** One kind of device that a node file can name. */
export interface DeviceProfile {
  /** The value of `device:`. */
  readonly name: string;
  readonly description: string;
  /** The whole node file, `commonNodeKeys` included. */
  readonly schema: z.ZodType<CommonNodeKeys>;
  readonly areas: readonly AddressArea[];
  /** Empty for a device that has no modules. */
  catalogue(): CatalogueListing[];
  /** Checks a node file. */
  read(node: Entry): NodePlan;
}
