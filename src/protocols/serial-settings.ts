/** Data bits, parity (none, even or odd) and stop bits. */
export const SERIAL_FORMATS = ['8E1', '8O1', '8N1', '8N2', '8E2', '8O2', '7E1', '7O1', '7N2', '7E2', '7O2'] as const;
export type SerialFormat = (typeof SERIAL_FORMATS)[number];

export const BAUD_RANGE = { least: 50, most: 4_000_000 } as const;
export const HIGHEST_SLAVE = 247;

export interface SerialSettings {
  readonly path: string;
  readonly baud: number;
  readonly format: SerialFormat;
}
