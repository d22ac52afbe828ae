import { toDigits } from '../core/signals.ts';
import { exportPoints, type PointSpec } from '../devices/register-map/index.ts';
import { type Channel, isDigital, isInput } from '../io/channel.ts';
import type { Device } from '../io/device.ts';
import type { ValueFormat } from '../io/encoding.ts';
import { referenceOf } from '../io/reference.ts';
import { tableOf } from '../io/transaction.ts';
import { IoMap } from '../plc/io-map.ts';
import { formatAddress } from '../st/index.ts';
import { csvRows } from './csv.ts';
import { identifierFor } from './st-identifier.ts';
import { textTable } from './table.ts';

type Cell = (channel: Channel) => string | number | undefined;

const isText = ({ encoding }: Channel): boolean => encoding?.format === 'string';

function formatOf({ type, format, encoding }: Channel): string {
  if (!encoding) return isDigital(type) ? 'bit' : format.signed ? 'int16' : 'uint16';
  return `${encoding.format}${encoding.format === 'string' ? ` x${encoding.words}` : ''} ${encoding.order}`;
}

function scalingOf({ scaling, unit = '' }: Channel): string {
  if (!scaling) return unit;
  const [scale, offset] = [scaling.scale, Math.abs(scaling.offset)].map((term) => toDigits(term, 9));
  return `x ${scale}${offset ? ` ${scaling.offset < 0 ? '-' : '+'} ${offset}` : ''} ${unit}`.trim();
}

function columnsFor(device: Device, ioMap: IoMap, isList: boolean): Record<string, Cell> {
  const address: Record<string, Cell> = {
    ...(device.hasUnit && { unit_id: ({ wire }) => wire.unit }),
    table: ({ wire }) => tableOf(wire.functionCode),
    address: ({ wire }) => (wire.bit === undefined ? wire.address : `${wire.address}.${wire.bit}`),
    reference: ({ wire }) => referenceOf(tableOf(wire.functionCode), wire.address),
  };
  const identity: Record<string, Cell> = {
    code: (channel) => (isText(channel) ? '' : channel.code),
    name: ({ name }) => name,
    type: ({ type }) => type,
  };
  const plc: Cell = (channel) => (isText(channel) ? '' : formatAddress(ioMap.valueAddressOf(channel)));
  if (isList) return { ...identity, ...address, format: formatOf, plc, scaling: scalingOf };
  return {
    ...identity,
    article: ({ article }) => article,
    slot: ({ slot }) => slot,
    ...address,
    read_back: ({ readBackAddress }) => readBackAddress,
    plc,
    counts: ({ type, format }) => (isDigital(type) ? '' : format.span.join('..')),
  };
}

const WIDE_TYPES: Partial<Record<ValueFormat, string>> = {
  int32: 'DINT',
  uint32: 'UDINT',
  int64: 'LINT',
  uint64: 'ULINT',
  float32: 'REAL',
  float64: 'LREAL',
};

function stTypeOf({ type, format, encoding }: Channel): string {
  if (encoding) return WIDE_TYPES[encoding.format] ?? 'WORD';
  return isDigital(type) ? 'BOOL' : format.max > 0x7fff ? 'UINT' : 'INT';
}

function declarations(channels: readonly Channel[], ioMap: IoMap): string {
  const taken = new Set<string>();
  const lines = channels.map((channel) => {
    const { code, article } = channel;
    const declaration = `  ${identifierFor(channel, taken)} AT ${formatAddress(ioMap.valueAddressOf(channel))} : ${stTypeOf(channel)};`;
    return [declaration, `(* ${code}, ${article} *)`];
  });
  return `VAR_GLOBAL\n${lines.length > 0 ? textTable(lines) : ''}END_VAR\n`;
}

/**
 * Where each channel is: on the wire from 0, in a manual's numbering from 1, and in the PLC's memory. With a register
 * map's `points`, the CSV form imports back.
 */
export function addressMap(
  device: Device,
  format: 'text' | 'csv' | 'st',
  ioBase: number,
  points?: readonly PointSpec[],
): string {
  const ioMap = new IoMap([device], ioBase);
  const byName = new Map([...device.channels, ...(device.texts ?? [])].map((channel) => [channel.name, channel]));
  const channels =
    points?.map(({ name }) => byName.get(name)!) ??
    device.channels.toSorted((a, b) => a.slot - b.slot || Number(isInput(b.type)) - Number(isInput(a.type)));
  if (format === 'st')
    return declarations(
      channels.filter((channel) => !isText(channel)),
      ioMap,
    );
  const columns = columnsFor(device, ioMap, points !== undefined);
  if (format === 'csv' && points) {
    const ofPoint =
      (cell: Cell) =>
      ({ name }: PointSpec) =>
        String(cell(byName.get(name)!));
    return exportPoints(points, { code: ofPoint(columns.code!), plc: ofPoint(columns.plc!) });
  }
  const rows = [
    Object.keys(columns),
    ...channels.map((channel) => Object.values(columns).map((cell) => cell(channel) ?? '')),
  ];
  if (format === 'csv') return csvRows(rows);
  const counted = points ? 'address counts' : 'address and read_back count';
  const legend = `${counted} from 0, as on the wire; reference counts from 1, as in manuals.\n`;
  return `${textTable(rows.map((cells) => cells.map(String)))}\n${legend}`;
}
