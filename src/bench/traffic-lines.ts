import type { Device } from '../io/device.ts';
import { addressesBits, Outcome, type Transaction } from '../io/transaction.ts';
import { outcomeName, traceLines, valuesText } from '../protocols/modbus/trace.ts';

/** A request, and its reply if it had one. That of another protocol than Modbus is told by its channels. */
export function trafficLines(request: Transaction, outcome: Outcome, device: Device): string[] {
  const { via, functionCode, readCount, writeCount } = request;
  if (!via) return traceLines(request, outcome, device);
  const bits = addressesBits(functionCode);
  const action =
    writeCount > 0
      ? `write ${via.channels} = ${valuesText(request.written, writeCount, bits)}`
      : `read ${via.channels}`;
  const asked = `REQ ${via.protocol}: ${action}`;
  if (outcome === Outcome.Pending) return [asked];
  if (outcome !== Outcome.Ok) return [asked, `EXC ${via.protocol}: refused (${outcomeName(outcome)})`];
  return [asked, `RSP ${via.protocol}: ${readCount > 0 ? valuesText(request.read, readCount, bits) : 'done'}`];
}
