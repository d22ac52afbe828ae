import type { Clock } from '../core/clock.ts';
import type { NodeFault, SensorFault, WireFault } from '../core/commands.ts';
import { RunError, type SourcePosition, UserError } from '../core/errors.ts';
import { seededRandom } from '../core/random.ts';
import type { InputPoint } from './points/input-point.ts';
import type { RackNode } from './rack.ts';

type At = SourcePosition | undefined;

/** What a fault does, and how that is undone. */
export interface Effect {
  start(): void;
  /** Left out if nothing but a master can undo it. */
  end?(): void;
  /** For a wire fault: how many requests it has struck since it started. */
  readonly struck?: number;
}

const toggling = (set: (on: boolean) => void): Effect => ({ start: () => set(true), end: () => set(false) });

export function nodeEffect(fault: NodeFault, { name, door, definition }: RackNode, at: At): Effect {
  const { device } = door;
  const needs = (ability: unknown) => {
    if (!ability) throw new UserError(`the device ${definition.device} has no ${fault.type} fault`, at);
  };
  switch (fault.type) {
    case 'kbus':
      return toggling((on) => door.setBusFault(on));
    case 'cable':
      return toggling((cablePulled) => Object.assign(door, { cablePulled }));
    case 'refuse':
      return toggling((refusesConnections) => Object.assign(door, { refusesConnections }));
    case 'illegal_address':
      return toggling((refusesAddresses) => Object.assign(door, { refusesAddresses }));
    case 'watchdog':
      needs(device.expireWatchdog);
      return { start: () => device.expireWatchdog!() };
    case 'diagnosis':
      needs(device.setDiagnosis);
      return toggling((on) => device.setDiagnosis!(on ? fault : { module: 0, channel: 0, value: 0 }));
    case 'led':
      needs(device.setErrorLed);
      return toggling((on) => device.setErrorLed!(on ? fault : { code: 0, argument: 0 }));
    case 'pull_module':
    case 'wrong_module': {
      const { type, slot } = fault;
      if (!device.channels.some((channel) => channel.slot === slot)) {
        throw new UserError(`${name} has no module with channels in slot ${slot}`, at);
      }
      return toggling((on) => {
        // A fault that nothing shows would let the checks after it pass untried.
        if (on && !door.counters.has('profinet')) throw new RunError(`a ${type} fault needs ${name} on PROFINET`, at);
        door.setModuleFault(type, slot, on);
      });
    }
  }
}

export function wireEffect(fault: WireFault, { name, door }: RackNode, seed: number, at: At): Effect {
  if (fault.unit !== undefined && !door.hasUnit(fault.unit)) {
    const units = new Set(door.device.channels.map(({ wire }) => wire.unit));
    throw new UserError(`${name} has no unit ${fault.unit}; it has ${[...units].join(', ')}`, at);
  }
  const laid = { fault, random: seededRandom(seed, `wire ${name} ${JSON.stringify(fault)}`), struck: 0 };
  return {
    start() {
      laid.struck = 0;
      door.wire.add(laid);
    },
    end: () => door.wire.remove(laid),
    get struck() {
      return laid.struck;
    },
  };
}

export function sensorEffect(
  fault: SensorFault,
  point: InputPoint,
  { clock, seed }: { clock: Clock; seed: number },
  at: At,
): Effect {
  if (point.signal.digital && (fault.type === 'drift' || fault.type === 'noise')) {
    throw new UserError(`a ${fault.type} fault needs an analog input, and "${fault.signal}" is digital`, at);
  }
  const starting = (start: () => void): Effect => ({ start, end: () => point.mend(fault.type) });
  switch (fault.type) {
    case 'open_wire':
      return starting(() => point.breakWire());
    case 'stuck':
      return starting(() => {
        const value = fault.value ?? point.sensed;
        point.distort('stuck', () => value);
      });
    case 'drift':
      return starting(() => {
        const since = clock.now;
        point.distort('drift', (value) => value + (fault.rate * (clock.now - since)) / fault.per);
      });
    case 'noise': {
      const random = seededRandom(seed, `sensor noise ${fault.signal}`);
      return starting(() => point.distort('noise', (value) => value + fault.band * (2 * random() - 1)));
    }
  }
}
