import { z } from 'zod';
import type { Entry } from '../../files/entry.ts';
import type { Channel } from '../../io/channel.ts';
import { MappedDevice } from '../mapped/device.ts';
import { type DeviceProfile, type ModuleListing, sharedNodeKeys } from '../profile.ts';
import { layOut } from './layout.ts';
import { OpenDevice } from './open-device.ts';
import { readPoint } from './points.ts';
import { FUNCTION_CODES, registerMapKeys } from './schema.ts';
import { loadPointTable } from './table/read.ts';

const NAME = 'register-map';
/** What masters send to a device that is reached directly, and not through a gateway. */
const DIRECT_UNITS = [0, 255];

const schema = z.strictObject({
  ...sharedNodeKeys,
  device: z.literal(NAME).describe('The kind of device'),
  ...registerMapKeys,
});

function listUnit(unit: number, slot: number, all: readonly Channel[]): ModuleListing {
  const types = all.filter((channel) => channel.slot === slot).map(({ type }) => type);
  const mixed = types.every((type) => type.startsWith('d')) ? 'dio' : 'aio';
  const type = new Set(types).size === 1 ? types[0]! : mixed;
  return { article: `unit ${unit}`, description: `${types.length} points`, type, channels: types.length, slot, unit };
}

function refuseTableKeys(node: Entry): void {
  const key = ['table', 'numbering'].find((each) => node.fields.has(each));
  if (key) throw node.get(key).error(`"${key}" is for a file of points; in a list, each point gives its own place`);
}

export const registerMap: DeviceProfile = {
  name: NAME,
  description: 'Any Modbus device, from a list of its points',
  schema,
  areas: [],
  catalogue: () => [],
  read(node) {
    const keys = node.parse(schema, 'the node');
    const listed = node.get('points');
    if (listed.isList) refuseTableKeys(node);
    const entries = listed.isList ? listed.items : loadPointTable(listed.path, keys, listed.at);
    if (entries.length === 0 && keys.unmapped !== 'accept')
      throw listed.error('a register map needs at least one point');
    const points = entries.map((entry) => readPoint(entry, keys));
    const functionCodes = keys.function_codes ?? FUNCTION_CODES;
    const layout = layOut(points, functionCodes, node.get('on_timeout').get('set'));
    const setup = {
      ...layout,
      functionCodes,
      gapsReadZero: keys.unmapped === 'zero',
      otherUnits:
        keys.unmapped === 'accept' || points.some(({ spec }) => spec.unit_id !== undefined) ? [] : DIRECT_UNITS,
      timeout: keys.on_timeout?.after,
    };
    return {
      modules: [...layout.plan.units.keys()].map((unit, slot) =>
        listUnit(unit, slot, [...layout.channels, ...layout.texts]),
      ),
      channels: layout.channels,
      files: listed.isList ? [] : [listed.path],
      points: points.map(({ spec }) => spec),
      create: (host) => new (keys.unmapped === 'accept' ? OpenDevice : MappedDevice)(host, setup),
    };
  },
};
