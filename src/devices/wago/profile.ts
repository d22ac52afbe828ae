import { z } from 'zod';
import { isInput } from '../../io/channel.ts';
import { listCatalogue, listingOf, readModule } from '../modules/read.ts';
import { type DeviceProfile, sharedNodeKeys } from '../profile.ts';
import { AREAS, directAddress, mirrorAddress, WORDS } from './address-map.ts';
import { CATALOGUE } from './catalogue.ts';
import { Coupler } from './coupler.ts';
import { layOut } from './layout.ts';
import { type WagoNodeKeys, wagoNodeKeys } from './schema.ts';
import { factorySettings, type Identity, type StoredSettings } from './settings.ts';

function couplerProfile(item: number, description: string, isDefault: boolean): DeviceProfile {
  const name = `wago-750-${item}`;
  const device = isDefault ? z.literal(name).optional() : z.literal(name);
  const schema = z.strictObject({ ...sharedNodeKeys, device: device.describe('The kind of device'), ...wagoNodeKeys });
  return {
    name,
    description,
    schema,
    areas: AREAS,
    catalogue: () => listCatalogue(CATALOGUE),
    read(node) {
      const keys = node.parse(schema, 'the node');
      const modules = node.get('modules').items.map((entry) => readModule(entry, CATALOGUE));
      const layout = layOut(modules);
      return {
        modules: modules.map((module, slot) => ({ ...listingOf(module), slot, unit: undefined })),
        channels: layout.channels,
        registerOf: ({ type, word }) => ({
          address: directAddress(WORDS, word),
          readBack: isInput(type) ? undefined : mirrorAddress(WORDS, word),
        }),
        create: (host) => new Coupler(host, { layout, identity: identityOf(item, keys), settings: settingsOf(keys) }),
      };
    },
  };
}

export const wago750362 = couplerProfile(362, 'WAGO 750-362 Modbus coupler', true);
/** No source shows its maps or its watchdog to differ from its successor's. */
export const wago750352 = couplerProfile(352, 'WAGO 750-352 Ethernet coupler', false);

function settingsOf({ watchdog = {}, idle_timeout, response_delay }: WagoNodeKeys): StoredSettings {
  const factory = factorySettings();
  return {
    ...factory,
    watchdog: {
      alternative: watchdog.type === 'alternative',
      time: watchdog.time ?? factory.watchdog.time,
      closesConnections: watchdog.close_on_timeout ?? factory.watchdog.closesConnections,
      lowMask: watchdog.masks?.[0] ?? factory.watchdog.lowMask,
      highMask: watchdog.masks?.[1] ?? factory.watchdog.highMask,
    },
    idleTimeout: idle_timeout ?? factory.idleTimeout,
    responseDelayMs: response_delay ?? factory.responseDelayMs,
  };
}

/** The firmware numbers and texts of a real coupler are not public; the defaults only have the right form. */
function identityOf(item: number, { identity = {}, mac = '00:30:DE:00:00:01' }: WagoNodeKeys): Identity {
  const digits = mac.replace(/[:-]/g, '');
  return {
    series: identity.series ?? 750,
    item: identity.item ?? item,
    firmwareIndex: identity.firmware_index ?? 1,
    firmwareMajor: identity.firmware_major ?? 1,
    firmwareMinor: identity.firmware_minor ?? 0,
    description: identity.description ?? `WAGO 750-${item} (wago-sim)`,
    buildTime: identity.build_time ?? '00:00:00',
    buildDate: identity.build_date ?? 'Jan  1 2020',
    loader: identity.loader ?? 'wago-sim',
    mac: digits.match(/.{4}/g)!.map((word) => Number.parseInt(word, 16)),
  };
}
