const MEGABYTE = 1024 * 1024;

/** docs/limits.md states these. */
export const LIMITS = {
  /** Of a file that is read whole. */
  fileBytes: 16 * MEGABYTE,
  /** Results are larger than anything that people write. */
  jsonBytes: 128 * MEGABYTE,
  unpackedBytes: 64 * MEGABYTE,
  /** Words, signs, runs of spaces and line ends in a YAML file. The parser keeps an object for each. */
  yamlTokens: 3_000_000,
  nesting: 100,
  /** What aliases, macros and matrices may multiply a small file to. */
  values: 2_000_000,
  characters: 32_000_000,
  tableRows: 200_000,
  tableCells: 2_000_000,
} as const;

export const inMegabytes = (bytes: number): string => `${bytes / MEGABYTE} MB`;
