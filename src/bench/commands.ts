import type { Command, Fault, FaultFilter } from '../core/commands.ts';
import { type SourcePosition, suggest, UserError } from '../core/errors.ts';
import { type Signal, tidy } from '../core/signals.ts';
import { FunctionCode, Outcome, Transaction, valueRead } from '../io/transaction.ts';
import { exceptionCode } from '../protocols/modbus/index.ts';
import type { Probe, ProbeReply } from '../scenario/rig.ts';
import type { Bench } from './bench.ts';
import { clearNodeFaults, prepareNodeFault, prepareSensorFault, SENSOR_FAULTS } from './faults.ts';
import { InputPoint } from './points/input-point.ts';

type At = SourcePosition | undefined;

/** Checks a command against a bench, and returns what carries it out. */
export function prepareCommand(command: Command, at: At, bench: Bench): () => void {
  switch (command.type) {
    case 'set':
      return prepareSet(bench.signals.get(command.signal, at), command.value, at, bench);
    case 'force':
    case 'release': {
      const signal = bench.signals.get(command.signal, at);
      const point = bench.wiring.pointOf(signal);
      if (!point?.force)
        throw new UserError(`only a node's inputs and outputs can be forced, not "${signal.name}"`, at);
      if (command.type === 'release') return () => point.release!();
      refuseImpossible(signal, command.value, at, bench);
      return () => point.force!(command.value);
    }
    case 'fault':
      return prepareFault(command.fault, at, bench);
    case 'clearFault':
      return prepareClear(command.filter, at, bench);
    case 'maintenanceReset': {
      const { parameters } = bench;
      const names = command.parameter === undefined ? [...parameters.keys()] : [command.parameter];
      const unknown = names.find((name) => !parameters.has(name));
      if (unknown) throw new UserError(`unknown parameter "${unknown}"; ${suggest(unknown, parameters.keys())}`, at);
      if (names.length === 0)
        throw new UserError('there is nothing to maintain: the scenario has no "degradation"', at);
      return () => {
        for (const name of names) parameters.get(name)!.service();
      };
    }
    case 'restartPlc': {
      const { builtin } = bench.plc;
      if (!builtin) throw new UserError('only the built-in PLC can be restarted; mark the step "only: builtin"', at);
      return () => {
        bench.plcRestarts++;
        builtin.program.restart(command.kind);
      };
    }
  }
}

function refuseImpossible(signal: Signal, value: number, at: At, { wiring }: Bench): void {
  const refusal = wiring.pointOf(signal)?.refusal(value);
  if (refusal) throw new UserError(`"${signal.name}" cannot be ${tidy(value)}: ${refusal}`, at);
}

function prepareSet(signal: Signal, value: number, at: At, bench: Bench): () => void {
  signal.refuseUnlessSettable('a set command', at);
  refuseImpossible(signal, value, at, bench);
  const point = bench.wiring.pointOf(signal);
  if (point?.set) return () => point.set!(value);
  return () => {
    signal.value = value;
  };
}

function sensor(name: string, at: At, { signals, wiring }: Bench): InputPoint {
  const point = wiring.pointOf(signals.get(name, at));
  if (point instanceof InputPoint) return point;
  throw new UserError(`a sensor fault needs one of a node's inputs, and "${name}" is not one`, at);
}

function prepareFault(fault: Fault, at: At, bench: Bench): () => void {
  if ('signal' in fault) {
    const point = sensor(fault.signal, at, bench);
    if (fault.type === 'stuck' && fault.value !== undefined) refuseImpossible(point.signal, fault.value, at, bench);
    return prepareSensorFault(fault, point, bench, at);
  }
  const inject = prepareNodeFault(fault, bench.rack.node(fault.node, at), at);
  return () => {
    inject();
    bench.wiring.sampleNodes();
  };
}

function prepareClear({ type, node, signal }: FaultFilter, at: At, bench: Bench): () => void {
  const { rack, wiring } = bench;
  if (type === 'watchdog')
    throw new UserError('only a master can recover an expired watchdog, as on the real device', at);
  const ofSensor = type !== undefined && SENSOR_FAULTS.includes(type);
  if (type !== undefined && (ofSensor ? node : signal) !== undefined) {
    throw new UserError(`a ${type} fault belongs to a ${ofSensor ? 'signal, not a node' : 'node, not a signal'}`, at);
  }
  const nodes = signal !== undefined ? [] : node === undefined ? rack.nodes : [rack.node(node, at)];
  const inputs = node !== undefined ? [] : signal === undefined ? wiring.inputs : [sensor(signal, at, bench)];
  return () => {
    for (const each of nodes) clearNodeFaults(each, type);
    for (const input of inputs) input.mend(type);
    wiring.sampleNodes();
  };
}

export function prepareProbe({ node, bits, address, count, write }: Probe, at: At, bench: Bench): () => ProbeReply {
  const { door } = bench.rack.node(node, at);
  const reading = {
    functionCode: bits ? FunctionCode.ReadCoils : FunctionCode.ReadHoldingRegisters,
    readAddress: address,
    readCount: count,
  };
  const writing = {
    functionCode: bits ? FunctionCode.WriteSingleCoil : FunctionCode.WriteSingleRegister,
    writeAddress: address,
    writeCount: 1,
  };
  const request = new Transaction('bench', write === undefined ? reading : writing);
  if (write !== undefined) {
    request.written[0] = bits ? Number(write !== 0) : write;
    // A scenario that could write outputs could pass in the PLC's place.
    if (door.device.isProcessData(request)) throw new UserError('a probe cannot write outputs; force them instead', at);
  }
  return () => {
    const outcome = door.serve(request);
    bench.wiring.sampleNodes();
    const length = outcome === Outcome.Ok ? request.readCount : 0;
    return {
      exception: exceptionCode(outcome),
      values: Array.from({ length }, (_, index) => valueRead(request, index)),
    };
  };
}
