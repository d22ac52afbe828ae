import { z } from 'zod';
import { port, word } from '../files/schemas.ts';
import { BAUD_RANGE, HIGHEST_SLAVE, SERIAL_FORMATS } from './serial-settings.ts';

const name = z.string().min(1);
const slave = z.int().min(1).max(HIGHEST_SLAVE);
const bit = z.int().min(0).max(16_383);
const register = z.int().min(0).max(3071);

/** A node file's `listen:`. Most keys have a command-line option of the same name. */
export const listenSchema = z
  .strictObject({
    host: name.describe('The address to listen on'),
    port: port.describe('The Modbus TCP port; 0 takes a free one'),
    udp_port: port.describe('The port for Modbus over UDP'),
    rtu_port: port.describe('The port for Modbus RTU frames over TCP'),
    rtu_serial: name.describe('The serial device for Modbus RTU'),
    rtu_unit: slave.describe('The RTU address of a device that has no units of its own; 1 unless given'),
    comli_port: port.describe('The port for COMLI over TCP'),
    comli_serial: name.describe('The serial device for COMLI'),
    comli_id: slave.describe('The COMLI identity; 1 unless given'),
    comli_mode: z.enum(['binary', 'ascii']).describe('How COMLI data is coded; binary unless given'),
    comli_map: z
      .strictObject({
        di: bit.describe('The first I/O bit of the digital inputs; 0 unless given'),
        do: bit.describe('The first I/O bit of the digital outputs; 4096 unless given'),
        ai: register.describe('The first register of the input words; 0 unless given'),
        ao: register.describe('The first register of the output words; 1024 unless given'),
      })
      .partial()
      .describe('Where a COMLI master finds the channels'),
    baud: z.int().min(BAUD_RANGE.least).max(BAUD_RANGE.most).describe('The speed of the serial devices'),
    serial_format: z.enum(SERIAL_FORMATS).describe('Data bits, parity and stop bits of the serial devices'),
    profinet: name.describe('The network interface on which to be a PROFINET IO device'),
    profinet_station: name.describe('The PROFINET station name at start'),
    profinet_ip: z.enum(['keep', 'accept']).describe("With accept, a controller may set the interface's IP address"),
    profinet_vendor_id: word.describe('The PROFINET vendor ID'),
    profinet_device_id: word.describe('The PROFINET device ID'),
  })
  .partial();

export type ListenKeys = z.output<typeof listenSchema>;

type CamelCase<Key> = Key extends `${infer Head}_${infer Tail}` ? `${Head}${Capitalize<CamelCase<Tail>>}` : Key;

/** The same settings as options name them: `comliPort` for `comli_port`. */
export type FieldbusSettings = { readonly [Key in keyof ListenKeys as CamelCase<Key>]?: ListenKeys[Key] };

export const settingsOf = (keys: ListenKeys = {}): FieldbusSettings =>
  Object.fromEntries(
    Object.entries(keys).map(([key, value]) => [key.replace(/_(.)/g, (_, first) => first.toUpperCase()), value]),
  );
