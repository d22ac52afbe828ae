import type { Table } from './transaction.ts';

/** The first digit of a manual's reference. */
const DIGITS = { coil: 0, discrete: 1, input: 3, holding: 4 } as const;

/** Manuals count from 1, in five digits, or in six where five will not do. */
export const referenceOf = (table: Table, address: number): string =>
  `${DIGITS[table]}${String(address + 1).padStart(address < 9999 ? 4 : 5, '0')}`;

/** Reads `40101`, `400101` or `4x0101`. A coil's may have lost its zeros, which `table` settles if it is long. */
export function parseReference(written: string, table?: Table): { table: Table; address: number } | undefined {
  const isBareCoil = /^\d+$/.test(written) && (written.length < 5 || table === 'coil');
  const [, digit, number] = isBareCoil ? ['', '0', written] : (/^([0134])[x:]?(\d{4,5})$/i.exec(written) ?? []);
  const named = (Object.keys(DIGITS) as Table[]).find((each) => String(DIGITS[each]) === digit);
  const address = Number(number) - 1;
  return named && address >= 0 && address <= 0xffff ? { table: named, address } : undefined;
}
