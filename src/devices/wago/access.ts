import { FunctionCode, Outcome, type Transaction } from '../../io/transaction.ts';
import type { Image } from '../modules/image.ts';
import { applyMasks, canRead, type Register, readRegister } from '../register.ts';
import { BITS, INDEX_MASK, locate, MIRROR, NOWHERE, WORDS } from './address-map.ts';

export interface Memory {
  readonly inputs: Image;
  readonly outputs: Image;
  readonly registers: ReadonlyMap<number, Register>;
}

export function accessBits({ inputs, outputs }: Memory, request: Transaction): Outcome {
  const writes = request.writeCount > 0;
  const count = writes ? request.writeCount : request.readCount;
  const place = locate(BITS, writes ? request.writeAddress : request.readAddress, count);
  if (place === NOWHERE) return Outcome.BadAddress;
  if (writes) outputs.writeBits(place & INDEX_MASK, count, request.written);
  else (place < MIRROR ? inputs : outputs).readBits(place & INDEX_MASK, count, request.read);
  return Outcome.Ok;
}

/**
 * Any request for words, wherever its addresses lie. Both halves of a read-and-write request are checked before either
 * is done, and the write comes first.
 */
export function accessWords(memory: Memory, request: Transaction): Outcome {
  const { readCount, writeCount } = request;
  if (readCount > 0 && !isReadable(memory, request.readAddress, readCount)) return Outcome.BadAddress;
  const outcome = writeCount > 0 ? write(memory, request) : Outcome.Ok;
  if (outcome === Outcome.Ok && readCount > 0) read(memory, request);
  return outcome;
}

function isReadable({ registers }: Memory, address: number, count: number): boolean {
  return locate(WORDS, address, count) !== NOWHERE || canRead(registers.get(address), count);
}

function read({ inputs, outputs, registers }: Memory, { readAddress, readCount, read: into }: Transaction): void {
  const place = locate(WORDS, readAddress, readCount);
  if (place === NOWHERE) readRegister(registers.get(readAddress)!, readCount, into);
  else (place < MIRROR ? inputs : outputs).readWords(place & INDEX_MASK, readCount, into);
}

function write({ outputs, registers }: Memory, request: Transaction): Outcome {
  const { writeAddress, writeCount, written } = request;
  const masked = request.functionCode === FunctionCode.MaskWriteRegister;
  const place = locate(WORDS, writeAddress, writeCount);
  if (place !== NOWHERE) {
    const index = place & INDEX_MASK;
    if (masked) outputs.writeWord(index, applyMasks(outputs.word(index), written));
    else outputs.writeWords(index, writeCount, written);
    return Outcome.Ok;
  }
  const register = registers.get(writeAddress);
  if (!register?.write || writeCount > 1 || (masked && !register.read)) return Outcome.BadAddress;
  const value = masked ? applyMasks(register.read!()[0]!, written) : written[0]!;
  return register.write(value) ? Outcome.Ok : Outcome.BadData;
}
