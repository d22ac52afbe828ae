import type { Bench } from '../../bench/bench.ts';
import type { InputPoint } from '../../bench/points/input-point.ts';
import { MILLISECOND, MINUTE, type Microseconds, SECOND } from '../../core/clock.ts';
import { tidy } from '../../core/signals.ts';
import type { NumberFormat } from '../../io/number-format.ts';
import type { SweepCell } from '../../report/sweep/result.ts';
import type { Scenario } from '../../scenario/load.ts';

export interface SingleFault extends Pick<SweepCell, 'target' | 'fault'> {
  /** As a scenario's `fault:` step has it. */
  readonly written: Readonly<Record<string, string | number>>;
}

function inputFaults({ signal: { name: signal }, scaling }: InputPoint, { outline }: Scenario): SingleFault[] {
  const stuck = (value: string | number) => ({ type: 'stuck', signal, value });
  const frozen = { frozen: { type: 'stuck', signal } };
  // Only a `range` says where the transmitter's scale ends; otherwise it ends with the channel's.
  const top = ({ span, max }: NumberFormat) => (outline.inputs?.[signal]?.range ? span[1] : max);
  // The open wire of a digital input is the same as stuck off.
  const faults = scaling
    ? {
        ...frozen,
        'open wire': { type: 'open_wire', signal },
        'full scale': stuck(tidy(top(scaling.format) * scaling.scale + scaling.offset)),
      }
    : { 'stuck on': stuck('ON'), 'stuck off': stuck('OFF'), ...frozen };
  return Object.entries(faults).map(([fault, written]) => ({
    target: signal,
    fault: fault as SingleFault['fault'],
    written,
  }));
}

/** Each way in which one input that the scenario names, or the link to one node, can fail. */
export function singleFaults({ wiring, scenario, rack: { nodes } }: Bench): SingleFault[] {
  const links = nodes.flatMap(({ name: node }) =>
    (['cable', 'kbus'] as const).map((type) => ({
      target: nodes.length > 1 ? `${node}.link` : 'link',
      fault: type,
      written: { type, node },
    })),
  );
  return [...wiring.inputs.flatMap((input) => inputFaults(input, scenario)), ...links];
}

/** `count` times that divide a stretch evenly, moved to round figures and to ticks. */
export function evenMoments(from: Microseconds, to: Microseconds, count: number, tick: Microseconds): Microseconds[] {
  const gap = (to - from) / (count + 1);
  const step = [MINUTE, SECOND, 100 * MILLISECOND].find((each) => each % tick === 0 && 5 * each <= gap) ?? tick;
  return Array.from({ length: count }, (_, index) => Math.round((from + (index + 1) * gap) / step) * step);
}
