import { hex } from '../../io/hex.ts';
import { BlockType, block, RESPONSE, readBlock } from './blocks.ts';
import { join, Reader, u16, u32, uuid, zeros } from './bytes.ts';
import type { RecordAddress } from './records.ts';
import { demand, Problem } from './status.ts';

/** The index of a write whose data is further writes. */
export const MULTIPLE_WRITE = 0xe040;
export const RECORD_HEADER = 64;

export interface RecordRequest extends RecordAddress {
  readonly type: number;
  readonly sequence: number;
  readonly relation: string;
  /** Of the data to write, or the most to read. */
  readonly length: number;
}

export function readRecordRequest(blocks: Reader, expectedType: number): RecordRequest {
  const { type, fields } = readBlock(blocks);
  demand(type === expectedType, Problem.UnknownBlock, `a block of type ${hex(type)} in place of a record's header`);
  return {
    type,
    sequence: fields.u16(),
    relation: fields.uuid(),
    api: fields.u32(),
    slot: fields.u16(),
    subslot: fields.u16(),
    index: fields.skip(2).u16(),
    length: fields.u32(),
  };
}

export function innerWrites(data: Buffer): RecordRequest[] {
  const writes: RecordRequest[] = [];
  for (const reader = new Reader(data); reader.left > 0; reader.align(4)) {
    writes.push(readRecordRequest(reader, BlockType.Write));
    reader.skip(writes.at(-1)!.length);
  }
  return writes;
}

/** Only the answer to a write has a status of its own. */
export function recordResponse(request: RecordRequest, length: number, status = 0): Buffer {
  const { type, sequence, relation, api, slot, subslot, index } = request;
  const address = join(u32(api), u16(slot, subslot, 0, index));
  return block(type + RESPONSE, [u16(sequence), uuid(relation), address, u32(length, 0, status), zeros(16)]);
}

export const describeRecord = ({ slot, subslot, index }: RecordAddress): string =>
  `record ${hex(index)} of slot ${slot}, subslot ${hex(subslot)}`;
