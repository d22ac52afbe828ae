import { UserError } from '../../core/errors.ts';
import type { Door } from '../../io/door.ts';
import { hex } from '../../io/hex.ts';
import { FunctionCode, Outcome, Transaction, valueRead } from '../../io/transaction.ts';
import { exceptionCode } from '../../protocols/modbus/index.ts';

/** A wire address. Without a unit, it is on that of the device's first channel. */
export interface WirePlace {
  readonly address: number;
  readonly bits?: boolean | undefined;
  readonly unit?: number | undefined;
}

const unitOf = ({ device }: Door, { unit }: WirePlace): number => unit ?? device.channels[0]?.wire.unit ?? 1;

function refuseUnless(outcome: Outcome, { device }: Door, { address, bits = false }: WirePlace, write: boolean): void {
  if (outcome === Outcome.Ok) return;
  const place = `${hex(address)} (${device.describeAddress(address, { bits, write })})`;
  throw new UserError(
    `the node refused to ${write ? 'write' : 'read'} ${place}, with exception ${exceptionCode(outcome)}`,
  );
}

/** Writes as a master would, so that the device's own rules and statistics apply. */
export function writeAt(door: Door, place: WirePlace, value: number): void {
  const request = new Transaction('bench', {
    unit: unitOf(door, place),
    functionCode: place.bits ? FunctionCode.WriteSingleCoil : FunctionCode.WriteSingleRegister,
    writeAddress: place.address,
    writeCount: 1,
  });
  request.written[0] = value;
  // The door lets the bench's own writes through a force, since that is how one is laid.
  const underForces = door.forces.any && door.device.isProcessData(request);
  if (underForces) door.forces.lift();
  const outcome = door.serve(request);
  if (underForces) door.forces.lay();
  refuseUnless(outcome, door, place, true);
}

/** Reads past the door, so that looking leaves no trace in the statistics that a scenario may check. */
export function peekAt(door: Door, place: WirePlace, count = 1): number[] {
  const request = new Transaction('bench', {
    unit: unitOf(door, place),
    functionCode: place.bits ? FunctionCode.ReadCoils : FunctionCode.ReadHoldingRegisters,
    readAddress: place.address,
    readCount: count,
  });
  refuseUnless(door.device.execute(request), door, place, false);
  return Array.from({ length: count }, (_, index) => valueRead(request, index));
}

/** Hears a door's requests, besides whatever hears them already. */
export function tap(door: Door, observe: (transaction: Transaction, outcome: Outcome) => void): void {
  const earlier = door.observer;
  door.observer = {
    observe(transaction, outcome) {
      earlier?.observe(transaction, outcome);
      observe(transaction, outcome);
    },
  };
}
