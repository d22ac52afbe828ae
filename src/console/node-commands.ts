import { suggest, UserError } from '../core/errors.ts';
import { readJson } from '../files/json.ts';
import { replaceFile } from '../files/state-file.ts';
import { END_MODULES } from '../io/end-modules.ts';
import { textTable } from '../report/table.ts';
import type { Call, ConsoleCommand } from './command.ts';
import { numberIn, timeIn } from './words.ts';

/** Hands `change` the slots in rail order, to be rearranged; -1 stands for the module that is being plugged. */
function rearrange(call: Call, change: (slots: number[]) => void): void {
  const configuration = call.configuration();
  const { modules } = configuration.modules();
  const slots = [...modules.keys()];
  change(slots);
  configuration.setModules(
    slots.map((slot) => modules[slot] ?? { ...call.settings, article: call.words[0] }),
    slots.map((slot) => (slot < 0 ? null : slot)),
  );
}

const slotIn = (word: string, count: number): number => numberIn(word, 'the slot', 0, count - 1);

function printNetwork({ configuration, print }: Call): void {
  const { dip, port, address, addressAfterRestart, restartRequired, dedicated } = configuration().network();
  const stored = Object.entries(port).map((pair) => pair.join('='));
  print(
    `DIP switch ${dip.toString(2).padStart(8, '0')} (${dip}), address ${address}${dedicated ? '' : ' (shown only)'}`,
  );
  print(stored.join(' '));
  if (restartRequired) print(`restart required, for ${addressAfterRestart}`);
}

/** The settings by their names in a node file. */
const COUPLER_KEYS: Readonly<Record<string, (value: unknown) => { watchdog?: object }>> = {
  type: (type) => ({ watchdog: { type } }),
  time: (time) => ({ watchdog: { timeMs: timeIn(time) } }),
  masks: (masks) => ({ watchdog: { masks: String(masks).split(',').map(Number) } }),
  close_on_timeout: (closeOnTimeout) => ({ watchdog: { closeOnTimeout } }),
  idle_timeout: (time) => ({ idleTimeoutMs: timeIn(time), watchdog: {} }),
  response_delay: (time) => ({ responseDelayMs: timeIn(time), watchdog: {} }),
  mac: (mac) => ({ mac, watchdog: {} }),
};

function setCoupler({ configuration, settings, print }: Call): void {
  const parts = Object.entries(settings).map(([key, value]) => {
    if (Object.hasOwn(COUPLER_KEYS, key)) return COUPLER_KEYS[key]!(value);
    throw new UserError(`unknown setting "${key}"; ${suggest(key, Object.keys(COUPLER_KEYS))}`);
  });
  const joined = (objects: readonly unknown[]) => Object.assign({}, ...objects);
  if (parts.length > 0)
    configuration().setCoupler({ ...joined(parts), watchdog: joined(parts.map((part) => part.watchdog)) });
  const { watchdog, idleTimeoutMs, responseDelayMs, mac } = configuration().coupler();
  const masks = watchdog.masks.map((mask) => `0x${mask.toString(16).toUpperCase()}`);
  print(`type=${watchdog.type} time=${watchdog.timeMs}ms masks=${masks} close_on_timeout=${watchdog.closeOnTimeout}`);
  print(`idle_timeout=${idleTimeoutMs}ms response_delay=${responseDelayMs}ms mac=${mac}`);
}

export const NODE_COMMANDS: readonly ConsoleCommand[] = [
  {
    usage: 'modules',
    summary: 'Lists the rail',
    run({ live, node, print }) {
      const { modules } = live.panel.node(node);
      const rows = modules.map((each) => [
        String(each.slot),
        each.article,
        each.designations.join(' '),
        each.description,
      ]);
      print(textTable([['slot', 'article', 'code', 'description'], ...rows]));
    },
  },
  {
    usage: 'plug ARTICLE [SLOT] KEY=VALUE',
    summary: 'Inserts a module, before the end module unless a slot is given; slots count from 0',
    run(call) {
      const [, at] = call.words;
      const { modules } = call.configuration().modules();
      const end = modules.length - Number(END_MODULES.includes(modules.at(-1)?.article ?? ''));
      rearrange(call, (slots) => slots.splice(at === undefined ? end : slotIn(at, slots.length + 1), 0, -1));
    },
  },
  {
    usage: 'unplug SLOT',
    summary: 'Removes a module',
    run: (call) => rearrange(call, (slots) => slots.splice(slotIn(call.words[0]!, slots.length), 1)),
  },
  {
    usage: 'move SLOT TO',
    summary: 'Moves a module to another slot',
    run: (call) =>
      rearrange(call, (slots) => {
        const [from, to] = call.words.map((word) => slotIn(word, slots.length));
        slots.splice(to!, 0, ...slots.splice(from!, 1));
      }),
  },
  {
    usage: 'name CODE [NAME]',
    summary: 'Names a channel, or takes its name away',
    run: ({ configuration, words: [code, name = null] }) => configuration().setNames({ [code!]: name }),
  },
  {
    usage: 'range CODE [MIN] [MAX]',
    summary: "Sets an analog channel's display range in counts, or returns to the default",
    run({ configuration, words: [code, ...ends] }) {
      configuration().setRanges({ [code!]: ends.length > 0 ? ends.map(Number) : null });
    },
  },
  {
    usage: 'coupler KEY=VALUE',
    summary: 'Shows or sets the watchdog and Modbus settings: coupler type=alternative time=1s',
    run: setCoupler,
  },
  {
    usage: 'dip [NUMBER]',
    summary: 'Shows or sets the address switch: 33, or 00100001 with pole 8 first',
    run(call) {
      const [word] = call.words;
      if (word === undefined) return printNetwork(call);
      const dip = /^[01]{8}$/.test(word) ? Number.parseInt(word, 2) : numberIn(word, 'the switch', 0, 255);
      call.configuration().setNetwork({ dip });
    },
  },
  {
    usage: 'port KEY=VALUE',
    summary: 'Shows or sets the port settings: port baseNetwork=127.0.5.0',
    run(call) {
      if (Object.keys(call.settings).length === 0) printNetwork(call);
      else call.configuration().setNetwork({ port: call.settings });
    },
  },
  {
    usage: 'restart',
    summary: 'Restarts the node, which takes its address',
    run: (call) => call.configuration().restart(),
  },
  {
    usage: 'save',
    summary: 'SAVE CONFIG: writes the edits into the node file',
    run: (call) => call.configuration().save(),
  },
  {
    usage: 'factory reset',
    summary: 'Returns to the node file, with the DIP switch at 0',
    run: (call) => call.configuration().factoryReset(),
  },
  {
    usage: 'export FILE',
    summary: 'Writes the configuration as JSON',
    run({ configuration, words: [file], print }) {
      replaceFile(file!, `${JSON.stringify(configuration().export(), null, 2)}\n`);
      print(`exported to ${file}`);
    },
  },
  {
    usage: 'import FILE',
    summary: 'Applies an exported configuration, and saves it',
    run: ({ configuration, words }) => configuration().import(readJson(words[0]!)),
  },
];
