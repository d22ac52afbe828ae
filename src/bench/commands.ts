import type { Command } from '../core/commands.ts';
import { type SourcePosition, suggest, UserError } from '../core/errors.ts';
import { type Signal, tidy } from '../core/signals.ts';
import { firstUnitOf } from '../io/device.ts';
import { FunctionCode, Outcome, Transaction, valueRead } from '../io/transaction.ts';
import { exceptionCode } from '../protocols/modbus/index.ts';
import type { Probe, ProbeReply } from '../scenario/rig.ts';
import type { Bench } from './bench.ts';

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
      return bench.faults.prepare(command.fault, at);
    case 'clearFault':
      return bench.faults.prepareClear(command.filter, at);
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
        for (const point of bench.wiring.inPlc) point.sample();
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

export function prepareProbe(
  { node, unit, bits, address, count, write }: Probe,
  at: At,
  bench: Bench,
): () => ProbeReply {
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
  const request = new Transaction('bench', {
    unit: unit ?? firstUnitOf(door.device),
    ...(write === undefined ? reading : writing),
  });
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
