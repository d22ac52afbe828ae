import { formatValue, tidy } from '../../core/signals.ts';
import { counted } from '../../core/words.ts';
import type { Plan, Point } from '../layout/point.ts';
import type { Scale } from '../layout/scale.ts';
import { schemaComment } from '../project-files.ts';
import { census, portableProblem } from './wording.ts';
import { yamlText } from './yaml-text.ts';

export const PROGRAM_FILES = ['scaling.st', 'loop-check.st', 'io.st'];
/** Two points fix a straight line. Neither is at an end, where saturation would hide a wrong range. */
const PERCENTAGES = [10, 90];
const LEAST_TOLERANCE_PERCENT = 0.1;
const MOST_OMISSIONS_NAMED = 10;

/** Signals stand under `conditions`, because a tag may have the name of an option of `assert`. */
const MAILBOX_AND_MACROS = `
# Five words of the PLC's memory, through which loop-check.st takes orders and answers.
inputs:
  loop_point: { type: plc, at: "%MW0", description: The point under test }
  loop_drive: { type: plc, at: "%MW1", scale: 0.01, unit: "%", description: What the PLC is to put out }
outputs:
  loop_echo: { type: plc, at: "%MW2", description: The point that the PLC reports }
  loop_percent: { type: plc, at: "%MW3", scale: 0.01, unit: "%", description: The analog value that the PLC reads }
  loop_state: { type: plc, at: "%MW4", bit: 0, description: The digital state that the PLC reads }

macros:
  digital_input:
    params: [point, tag, address, active, rest]
    steps:
      - set: { loop_point: $point, $tag: $active }
      - assert: { loop_echo: $point, loop_state: $active, within: 2s, label: "$tag ($address): the PLC reads $active" }
      - set: { $tag: $rest }
      - assert: { loop_echo: $point, loop_state: $rest, within: 2s, label: "$tag ($address): the PLC reads $rest" }
  digital_output:
    params: [point, tag, address]
    steps:
      - set: { loop_point: $point, loop_drive: 100 }
      - assert: { conditions: { $tag: ON }, from: OFF, within: 2s, label: "$tag ($address): the PLC switches it ON" }
      - set: { loop_drive: 0 }
      - assert: { conditions: { $tag: OFF }, from: ON, within: 2s, label: "$tag ($address): the PLC switches it OFF" }
  analog_input:
    params: [point, tag, address, value, percent, shown]
    steps:
      - set: { loop_point: $point, $tag: $value }
      - assert: { loop_echo: $point, loop_percent: $percent, within: 2s, label: "$tag ($address): the PLC reads $shown" }
  analog_output:
    params: [point, tag, address, value, percent, shown]
    steps:
      - set: { loop_point: $point, loop_drive: $percent }
      - assert: { conditions: { $tag: $value }, within: 2s, label: "$tag ($address): the PLC puts out $shown" }

setup:
  - set: { loop_point: 0, loop_drive: 0 }
  - wait_until: { loop_echo: 0, timeout: 10s, label: the PLC answers }

`;

function analogArguments({ alias, type }: Point, { used, resolution, unit, values }: Scale, percent: number) {
  const width = used[1] - used[0];
  const exact = tidy(used[0] + (width * percent) / 100);
  const value = values ? exact : Math.round(exact);
  const onePercent = Math.abs(width) / 100;
  const tolerance = Math.max(LEAST_TOLERANCE_PERCENT, (2 * resolution) / onePercent);
  const about = (middle: number, margin: number) => `${middle} +- ${Number(margin.toPrecision(2))}`;
  const shown = formatValue({ name: alias, role: 'input', digital: false, unit: values ? unit : 'counts' }, value);
  return type === 'ai'
    ? { value, percent: about(percent, tolerance), shown }
    : { value: about(value, tolerance * onePercent), percent, shown };
}

function stepsFor(point: Point, index: number): object[] {
  const { type, alias, address, normal, scale } = point;
  const call = (macro: string, more: object) => ({ macro, with: { point: index + 1, tag: alias, address, ...more } });
  if (scale) {
    const macro = type === 'ai' ? 'analog_input' : 'analog_output';
    return PERCENTAGES.map((percent) => call(macro, analogArguments(point, scale, percent)));
  }
  if (type === 'do') return [call('digital_output', {})];
  return [call('digital_input', normal ? { active: 'OFF', rest: 'ON' } : { active: 'ON', rest: 'OFF' })];
}

/** The report prints it, so that whoever signs sees what the check leaves out. */
function description(plan: Plan, source: string): string {
  const { unplaced } = plan;
  const covered = `Loop check of ${source}: ${census(plan)}.`;
  if (unplaced.length === 0) return covered;
  const named = unplaced.slice(0, MOST_OMISSIONS_NAMED).map(portableProblem).join('; ');
  const rest = unplaced.length > MOST_OMISSIONS_NAMED ? '; README.md has the others' : '';
  return `${covered} ${counted(unplaced.length, 'row')} not checked: ${named}${rest}.`;
}

export function loopScenario(plan: Plan, source: string): string {
  const plc = { program: PROGRAM_FILES, io_base: plan.ioBase || undefined };
  const head = { name: 'loop_check', description: description(plan, source), include: 'io.yaml', plc };
  const sequence = [...plan.points.flatMap(stepsFor), { set: { loop_point: 0, loop_drive: 0 } }];
  return schemaComment('scenario') + yamlText(head, 'plc') + MAILBOX_AND_MACROS + yamlText({ sequence }, 'sequence');
}
