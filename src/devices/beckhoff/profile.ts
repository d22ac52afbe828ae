import { z } from 'zod';
import { MILLISECOND } from '../../core/clock.ts';
import { isInput } from '../../io/channel.ts';
import { listCatalogue, listingOf, readModule } from '../modules/read.ts';
import { countOf, modulesSchema } from '../modules/schema.ts';
import { type DeviceProfile, sharedNodeKeys } from '../profile.ts';
import { TERMINALS } from './catalogue.ts';
import { Coupler } from './coupler.ts';
import { layOut, OUTPUT_WORDS_AT, ROOM } from './layout.ts';

const NAME = 'beckhoff-bk9000';

const schema = z.strictObject({
  ...sharedNodeKeys,
  device: z.literal(NAME).describe('The kind of device'),
  modules: modulesSchema,
  watchdog: z
    .strictObject({
      time: countOf(MILLISECOND, 65_000)
        .optional()
        .describe('The silence after which outputs go to 0; 1s by default, 0 for never'),
      fed_by: z.enum(['requests', 'writes']).optional().describe('What keeps it from expiring; requests by default'),
    })
    .optional()
    .describe('The watchdog settings that the coupler has stored'),
});

export const beckhoffBk9000: DeviceProfile = {
  name: NAME,
  description: 'Beckhoff BK9000, BK9050 or BK9100 coupler',
  schema,
  areas: [
    { data: 'words', first: 0, last: ROOM.words - 1, access: 'read', content: 'input words' },
    {
      data: 'words',
      first: OUTPUT_WORDS_AT,
      last: OUTPUT_WORDS_AT + ROOM.words - 1,
      access: 'read, write',
      content: 'output words',
    },
    { data: 'words', first: 0x1000, last: 0x1123, access: 'read, write', content: "the coupler's own registers" },
    { data: 'bits', first: 0, last: ROOM.bits - 1, access: 'read', content: 'input bits, with function 2' },
    { data: 'bits', first: 0, last: ROOM.bits - 1, access: 'read, write', content: 'output bits' },
  ],
  catalogue: () => listCatalogue(TERMINALS),
  read(node) {
    const { time = 1000, fed_by = 'requests' } = node.parse(schema, 'the node').watchdog ?? {};
    const terminals = node.get('modules').items.map((entry) => readModule(entry, TERMINALS));
    const rail = layOut(terminals);
    return {
      modules: terminals.map((terminal, slot) => ({ ...listingOf(terminal), slot, unit: undefined })),
      channels: rail.channels,
      registerOf: ({ type, word }) =>
        isInput(type)
          ? { address: word, readBack: undefined }
          : { address: OUTPUT_WORDS_AT + word, readBack: OUTPUT_WORDS_AT + word },
      create: (host) =>
        new Coupler(host, rail, { watchdogTime: time, watchdogType: Number(fed_by === 'requests'), fastMode: 0 }),
    };
  },
};
