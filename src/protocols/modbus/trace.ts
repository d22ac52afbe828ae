import type { Device } from '../../io/device.ts';
import { hex } from '../../io/hex.ts';
import { addressesBits, FunctionCode, Outcome, type Transaction } from '../../io/transaction.ts';
import { exceptionCode, exceptionName, functionName } from './codes.ts';

export const outcomeName = (outcome: Outcome): string =>
  Object.entries(Outcome).find(([, each]) => each === outcome)![0];

function heading({ id, unit, functionCode }: Transaction): string {
  return `id=${id} unit=${unit} FC${functionCode} ${functionName(functionCode)}`;
}

/** Bits are listed in address order, in groups of eight. */
export function valuesText(words: Uint16Array, count: number, bits: boolean): string {
  let text = '';
  for (let index = 0; index < count; index++) {
    if (index > 0 && (!bits || index % 8 === 0)) text += ' ';
    text += bits ? (words[index >> 4]! >> (index & 15)) & 1 : hex(words[index]!);
  }
  return text;
}

function requestDetails(request: Transaction, device: Device): string[] {
  const { functionCode, readAddress, readCount, writeAddress, writeCount, written } = request;
  if (functionCode === FunctionCode.Diagnostics) return [`sub-function ${readAddress}, ${hex(written[0]!)}`];
  const bits = addressesBits(functionCode);
  const place = (address: number, count: number, write: boolean) =>
    `${hex(address)} x${count} (${device.describeAddress(address, { bits, write, unit: request.unit, functionCode })})`;
  const details = [];
  if (writeCount > 0) {
    const operands =
      functionCode === FunctionCode.MaskWriteRegister
        ? `AND ${hex(written[0]!)} OR ${hex(written[1]!)}`
        : `= ${valuesText(written, writeCount, bits)}`;
    details.push(`write ${place(writeAddress, writeCount, true)} ${operands}`);
  }
  if (readCount > 0) details.push(`read ${place(readAddress, readCount, false)}`);
  return details;
}

function replyDetails({ functionCode, read, readCount }: Transaction): string {
  if (functionCode === FunctionCode.Diagnostics) return hex(read[0]!);
  if (functionCode === FunctionCode.GetCommEventCounter) return `status ${hex(read[0]!)}, ${read[1]} events`;
  return readCount > 0 ? valuesText(read, readCount, addressesBits(functionCode)) : 'done';
}

export function exceptionLine(request: Transaction, outcome: Outcome): string {
  return `EXC ${heading(request)}: exception ${exceptionCode(outcome)} ${exceptionName(outcome)} (${outcomeName(outcome)})`;
}

/** A request in plain text: its REQ line, then a RSP or EXC line if it was answered. */
export function traceLines(request: Transaction, outcome: Outcome, device: Device): string[] {
  const details = requestDetails(request, device).join(', ');
  const requestLine = `REQ ${heading(request)}${details && `: ${details}`}`;
  if (outcome === Outcome.Ok) return [requestLine, `RSP ${heading(request)}: ${replyDetails(request)}`];
  return exceptionCode(outcome) === 0 ? [requestLine] : [requestLine, exceptionLine(request, outcome)];
}
