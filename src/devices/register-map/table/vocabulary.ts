import type { ChannelType } from '../../../io/channel.ts';
import type { ByteOrder, ValueFormat } from '../../../io/encoding.ts';
import type { Table } from '../../../io/transaction.ts';

/** What is left of a word when letter case, spaces and punctuation do not count. */
export const bare = (cell: string): string => cell.toLowerCase().replace(/[^\p{L}\d]/gu, '');

function lookup<Meaning extends string>(words: Record<Meaning, string>): (cell: string) => Meaning | undefined {
  const entries = Object.entries(words) as [Meaning, string][];
  const meanings = new Map(
    entries.flatMap(([meaning, list]) => list.split(' ').map((word) => [word, meaning] as const)),
  );
  return (cell) => meanings.get(bare(cell));
}

export const channelTypeOf = lookup<ChannelType>({ di: 'di', do: 'do', ai: 'ai', ao: 'ao' });

const tableNamed = lookup<Table>({
  coil: 'coil coils coilstatus 0x co',
  discrete: 'discrete discreteinput discreteinputs inputstatus 1x',
  input: 'input inputregister inputregisters 3x ir',
  holding: 'holding holdingregister holdingregisters 4x hr',
});

const FUNCTION_TABLES: Readonly<Record<number, Table>> = { 1: 'coil', 2: 'discrete', 3: 'holding', 4: 'input' };
const WRITE_TABLES: Readonly<Record<number, Table>> = {
  5: 'coil',
  15: 'coil',
  6: 'holding',
  16: 'holding',
  22: 'holding',
  23: 'holding',
};

/** A table's name, or the functions that reach it: `FC03`, `3/6/16`, `0x04`. */
export function tableIn(cell: string): { table: Table; writes: boolean } | undefined {
  const named = tableNamed(cell);
  if (named) return { table: named, writes: false };
  const parts = cell.replace(/\bFC?\s*/gi, '').split(/\s*[/,;&+]\s*|\s+/);
  const codes = parts.map((part) => Number(part.replace(/^([\da-f]+)h$/i, '0x$1')));
  const tables = new Set(codes.map((code) => FUNCTION_TABLES[code] ?? WRITE_TABLES[code]));
  if (tables.has('holding')) tables.delete('input');
  const [table] = tables;
  return table && tables.size === 1 ? { table, writes: codes.some((code) => code in WRITE_TABLES) } : undefined;
}

const formatNamed = lookup<ValueFormat | 'bit'>({
  bit: 'bit bool boolean binary digital',
  int16: 'int16 sint16 s16 i16 int short signed signed16 signedint16 16bitsigned int16t',
  uint16:
    'uint16 u16 int16u uint word ushort unsigned unsigned16 unsignedint16 16bitunsigned uint16t enum enum16 bitfield16 bitmap',
  int32: 'int32 sint32 s32 i32 dint long signed32 signedint32 32bitsigned int32t',
  uint32: 'uint32 u32 int32u udint dword ulong unsigned32 unsignedint32 32bitunsigned uint32t enum32 bitfield32 acc32',
  int64: 'int64 sint64 s64 i64 lint signed64 signedint64 64bitsigned int64t',
  uint64: 'uint64 u64 int64u ulint lword unsigned64 unsignedint64 64bitunsigned uint64t acc64',
  float32: 'float32 float f32 real real32 single ieee754 32bitfloat',
  float64: 'float64 double f64 lreal real64 64bitfloat',
  string: 'string str ascii text char utf8',
});

/** `sw` swaps the words of a big-endian value, and `sb` its bytes. */
export const orderOf = lookup<ByteOrder>({
  ABCD: 'abcd ab be big bigendian 1234 highwordfirst',
  CDAB: 'cdab sw wordswap swapwords wordswapped 3412 lowwordfirst',
  BADC: 'badc ba sb byteswap swapbytes byteswapped 2143',
  DCBA: 'dcba le little littleendian 4321',
});

/** A format, perhaps with its order after it: `UINT32`, `floatsw`, `float32 CDAB`. */
export function formatIn(cell: string): { format: ValueFormat | 'bit'; order: ByteOrder | undefined } | undefined {
  const whole = formatNamed(cell);
  if (whole) return { format: whole, order: undefined };
  const [, stem = '', suffix = ''] = /^(.+?)(be|le|sw|sb|[a-d]{4})$/.exec(bare(cell)) ?? [];
  const [format, order] = [formatNamed(stem), orderOf(suffix)];
  return format && order && { format, order };
}

const answerOf = lookup({
  yes: 'yes y true 1 x on rw rwc w wo wr readwrite write writeonly writable writeable',
  no: 'no n false 0 off r ro read readonly',
});

/** Reads a column that says yes or no, such as whether a point can be written. */
export function isYes(cell: string): boolean | undefined {
  const answer = cell === '+' ? 'yes' : cell === '-' ? 'no' : answerOf(cell);
  return answer && answer === 'yes';
}
