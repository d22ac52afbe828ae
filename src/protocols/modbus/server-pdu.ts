import { FunctionCode, Outcome, type Transaction } from '../../io/transaction.ts';
import { bytesForBits, putBits, putWord, putWords, takeBits, takeWords, wordAt } from './bytes.ts';
import { EXCEPTION_FLAG, exceptionCode } from './codes.ts';

const COIL_ON = 0xff00;

/**
 * Fills `request` from the PDU at `start`, which is at least one byte long. It checks the PDU's form only: limits and
 * addresses are the device's affair.
 */
export function decodeRequest(bytes: Uint8Array, start: number, end: number, request: Transaction): Outcome {
  const size = end - start;
  request.functionCode = bytes[start]!;
  request.readCount = 0;
  request.writeCount = 0;
  switch (request.functionCode) {
    case FunctionCode.ReadCoils:
    case FunctionCode.ReadDiscreteInputs:
    case FunctionCode.ReadHoldingRegisters:
    case FunctionCode.ReadInputRegisters:
      return size === 5 ? decodeRead(bytes, start + 1, request) : Outcome.BadLength;
    case FunctionCode.WriteSingleCoil:
      return size === 5 ? decodeCoil(bytes, start + 1, request) : Outcome.BadLength;
    case FunctionCode.WriteSingleRegister:
      return size === 5 ? decodeSingleWrite(bytes, start + 1, request, 1) : Outcome.BadLength;
    case FunctionCode.MaskWriteRegister:
      return size === 7 ? decodeSingleWrite(bytes, start + 1, request, 2) : Outcome.BadLength;
    case FunctionCode.Diagnostics:
      return size === 5 ? decodeDiagnostics(bytes, start + 1, request) : Outcome.BadLength;
    case FunctionCode.GetCommEventCounter:
      return size === 1 ? Outcome.Ok : Outcome.BadLength;
    case FunctionCode.WriteMultipleCoils:
    case FunctionCode.WriteMultipleRegisters:
      return decodeMultipleWrite(bytes, start + 1, end, request);
    case FunctionCode.ReadWriteMultipleRegisters:
      return decodeMultipleWrite(bytes, start + 5, end, request) || decodeRead(bytes, start + 1, request);
    default:
      return Outcome.BadFunction;
  }
}

function decodeRead(bytes: Uint8Array, at: number, request: Transaction): Outcome {
  request.readAddress = wordAt(bytes, at);
  request.readCount = wordAt(bytes, at + 2);
  return request.readCount === 0 ? Outcome.BadData : Outcome.Ok;
}

function decodeDiagnostics(bytes: Uint8Array, at: number, request: Transaction): Outcome {
  request.readAddress = wordAt(bytes, at);
  request.written[0] = wordAt(bytes, at + 2);
  return Outcome.Ok;
}

function decodeSingleWrite(bytes: Uint8Array, at: number, request: Transaction, operands: number): Outcome {
  request.writeAddress = wordAt(bytes, at);
  request.writeCount = 1;
  takeWords(bytes, at + 2, request.written, operands);
  return Outcome.Ok;
}

function decodeCoil(bytes: Uint8Array, at: number, request: Transaction): Outcome {
  decodeSingleWrite(bytes, at, request, 1);
  const value = request.written[0];
  request.written[0] = value === COIL_ON ? 1 : 0;
  return value === COIL_ON || value === 0 ? Outcome.Ok : Outcome.BadData;
}

function decodeMultipleWrite(bytes: Uint8Array, at: number, end: number, request: Transaction): Outcome {
  const data = at + 5;
  if (data > end || bytes[at + 4] !== end - data) return Outcome.BadLength;
  const count = wordAt(bytes, at + 2);
  const bits = request.functionCode === FunctionCode.WriteMultipleCoils;
  if (count === 0 || end - data !== (bits ? bytesForBits(count) : 2 * count)) return Outcome.BadData;
  request.writeAddress = wordAt(bytes, at);
  request.writeCount = count;
  if (bits) takeBits(bytes, data, request.written, count);
  else takeWords(bytes, data, request.written, count);
  return Outcome.Ok;
}

/** Writes the reply's PDU at `start`, and returns its end. */
export function encodeReply(bytes: Uint8Array, start: number, request: Transaction, outcome: Outcome): number {
  const { functionCode } = request;
  if (outcome !== Outcome.Ok) {
    bytes[start] = functionCode | EXCEPTION_FLAG;
    bytes[start + 1] = exceptionCode(outcome);
    return start + 2;
  }
  bytes[start] = functionCode;
  switch (functionCode) {
    case FunctionCode.ReadCoils:
    case FunctionCode.ReadDiscreteInputs:
      return putBits(bytes, start + 1, request.read, request.readCount);
    case FunctionCode.ReadHoldingRegisters:
    case FunctionCode.ReadInputRegisters:
    case FunctionCode.ReadWriteMultipleRegisters:
      return putWords(bytes, start + 1, request.read, request.readCount);
    case FunctionCode.Diagnostics:
      return putWord(bytes, putWord(bytes, start + 1, request.readAddress), request.read[0]!);
    case FunctionCode.GetCommEventCounter:
      return putWord(bytes, putWord(bytes, start + 1, request.read[0]!), request.read[1]!);
    default:
      return putWriteSummary(bytes, start + 1, request);
  }
}

/** What a write request starts with and its reply repeats: the address, then the operands or the count. */
export function putWriteSummary(bytes: Uint8Array, at: number, request: Transaction): number {
  const { written } = request;
  const next = putWord(bytes, at, request.writeAddress);
  switch (request.functionCode) {
    case FunctionCode.WriteSingleCoil:
      return putWord(bytes, next, written[0]! & 1 ? COIL_ON : 0);
    case FunctionCode.WriteSingleRegister:
      return putWord(bytes, next, written[0]!);
    case FunctionCode.MaskWriteRegister:
      return putWord(bytes, putWord(bytes, next, written[0]!), written[1]!);
    default:
      return putWord(bytes, next, request.writeCount);
  }
}
