import { UserError } from '../core/errors.ts';
import { parseValue } from '../core/signals.ts';
import { textTable } from '../report/table.ts';
import { faultKinds } from '../scenario/steps/fault-forms.ts';
import type { Call, ConsoleCommand } from './command.ts';
import { numberIn, wirePlaceIn } from './words.ts';

/** `node=north` puts a name on that node. */
const signalIn = ({ words, node }: Call): string => (node === undefined ? words[0]! : `${node}.${words[0]}`);

/** A fault's signal may stand alone after its type. */
function faultIn({ words: [type, signal], settings, node }: Call): Record<string, unknown> {
  const place = signal === undefined ? node && { node } : { signal: node ? `${node}.${signal}` : signal };
  return { ...(type !== 'all' && { type }), ...place, ...settings };
}

function faultHelp(): string {
  const rows = faultKinds().map(({ type, summary, fields }) => {
    const own = fields.filter(({ kind }) => kind !== 'node' && kind !== 'signal');
    const keys = own.map(({ name, required }) => (required ? `${name}=` : `[${name}=]`));
    return [type, summary, [...(fields.some(({ kind }) => kind === 'signal') ? ['SIGNAL'] : []), ...keys].join(' ')];
  });
  return textTable(rows);
}

export const SIGNAL_COMMANDS: readonly ConsoleCommand[] = [
  {
    usage: 'set NAME VALUE',
    summary: "Sets an input, a variable or plc.Main.x. On an output it is a master's write",
    run: (call) => call.live.panel.hand.act(signalIn(call), { action: 'set', value: call.words[1]! }),
  },
  {
    usage: 'toggle NAME',
    summary: 'Switches a digital signal over',
    run: (call) => call.live.panel.hand.act(signalIn(call), { action: 'toggle' }),
  },
  {
    usage: 'pulse NAME [TIME] [VALUE]',
    summary: 'Switches it ON and back, for 500ms unless given. OFF pulses a closed contact',
    run(call) {
      const [, duration = '500ms', value = 1] = call.words;
      call.live.panel.hand.act(signalIn(call), { action: 'pulse', duration, value });
    },
  },
  {
    usage: 'ramp NAME TO TIME',
    summary: 'Moves an analog signal evenly to a value',
    run(call) {
      const [, written, duration] = call.words;
      const to = parseValue(written);
      if (to === undefined) throw new UserError(`a ramp ends at a number, not at "${written}"`);
      call.live.panel.hand.act(signalIn(call), { action: 'ramp', to, duration: duration! });
    },
  },
  {
    usage: 'force NAME VALUE',
    summary: 'Holds what the PLC sees of an input, or an output whatever the PLC writes',
    run: (call) => call.live.panel.hand.act(signalIn(call), { action: 'force', value: call.words[1]! }),
  },
  {
    usage: 'release NAME',
    summary: 'Ends a force; "release all" ends every one',
    run(call) {
      const { hand } = call.live.panel;
      if (call.words[0] === 'all') hand.releaseAll();
      else hand.act(signalIn(call), { action: 'release' });
    },
  },
  {
    usage: 'write ADDRESS VALUE KEY=VALUE',
    summary: 'Writes a register as a master would; table=coil and unit=N say where',
    run: ({ live, node, words, settings }) => live.panel.hand.write(node, wirePlaceIn(words[0]!, settings), words[1]!),
  },
  {
    usage: 'watch NAME [COUNT] KEY=VALUE',
    summary: 'Prints a signal, or registers from an address, now and at each change',
    run(call) {
      const { words, watches, node, settings } = call;
      if (!/^\d/.test(words[0]!)) return watches.signal(signalIn(call));
      const count = words[1] === undefined ? undefined : numberIn(words[1], 'the count', 1, 125);
      watches.registers(words[0]!, node, wirePlaceIn(words[0]!, settings), count);
    },
  },
  { usage: 'unwatch [NAME]', summary: 'Ends one watch, or all', run: ({ watches, words }) => watches.remove(words[0]) },
  {
    usage: 'reset stats',
    summary: 'Clears the statistics, as register 0x1029 does',
    run: ({ live, node }) => live.panel.hand.resetStatistics(node),
  },
  {
    usage: 'fault [TYPE] [SIGNAL] KEY=VALUE',
    summary: 'Injects a fault: fault delay time=200ms for=5s. Alone, it lists the types',
    run: (call) => (call.words.length === 0 ? call.print(faultHelp()) : call.live.panel.hand.fault(faultIn(call))),
  },
  {
    usage: 'clear TYPE [SIGNAL] KEY=VALUE',
    summary: 'Clears the faults of a type; "clear all" clears every one',
    run: (call) => call.live.panel.hand.clearFault(faultIn(call)),
  },
];
