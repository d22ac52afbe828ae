import type { NodeDefinition } from '../devices/index.ts';
import type { Device } from '../io/device.ts';
import { hex } from '../io/hex.ts';
import { comliMap } from '../protocols/comli/map.ts';
import { textTable } from './table.ts';

const COLUMNS = ['code', 'name', 'type', 'area', 'number', 'octal', 'address'];
const LEGEND =
  'COMLI: number is the I/O bit or the register; octal is a bit as SattCon tools show it; address is on the wire.\n';

export const configuresComli = ({ listen = {} }: NodeDefinition): boolean =>
  Object.keys(listen).some((key) => key.startsWith('comli_'));

/** Where a COMLI master finds each channel. */
export function comliMapText({ channels }: Device, { listen, at }: NodeDefinition): string {
  const cells = comliMap(channels, listen?.comli_map, at);
  const rows = cells.map(({ channel: { code, name = '', type }, part, number, address, bits }) => [
    part === 0 ? code : `${code}+${part}`,
    name,
    type,
    bits === 1 ? 'bit' : 'register',
    String(number),
    bits === 1 ? number.toString(8) : '',
    hex(address),
  ]);
  return `${textTable([COLUMNS, ...rows])}\n${LEGEND}`;
}
