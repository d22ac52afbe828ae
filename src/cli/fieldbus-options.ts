import { type Command, InvalidArgumentError, Option } from 'commander';
import { messageOf, UserError } from '../core/errors.ts';
import type { FieldbusSettings } from '../protocols/listen-schema.ts';
import { BAUD_RANGE, HIGHEST_SLAVE, SERIAL_FORMATS } from '../protocols/serial-settings.ts';
import { type ListenFlags, option, parsePort, wholeNumber, withEnvironment } from './options.ts';
import type { Terminal } from './terminal.ts';

export type FieldbusFlags = ListenFlags & Omit<FieldbusSettings, 'host' | 'port'>;

const oneOf = (choices: readonly string[]) => (text: string) => {
  const choice = choices.find((each) => each.toLowerCase() === text.toLowerCase());
  if (choice) return choice;
  throw new InvalidArgumentError(`Give one of ${choices.join(', ')}.`);
};

const slave = (what: string) => wholeNumber(what, HIGHEST_SLAVE, 1);

const OPTIONS: readonly [flags: string, help: string, parse: (text: string) => string | number][] = [
  ['--udp-port <number>', 'serve Modbus over UDP', parsePort],
  ['--rtu-port <number>', 'serve Modbus RTU frames over TCP', parsePort],
  ['--rtu-serial <device>', 'serve Modbus RTU on a serial device', String],
  ['--rtu-unit <number>', 'the RTU address of a device without units, 1 unless given', slave('An RTU address')],
  ['--comli-port <number>', 'serve COMLI over TCP', parsePort],
  ['--comli-serial <device>', 'serve COMLI on a serial device', String],
  ['--comli-id <number>', 'the COMLI identity, 1 unless given', slave('A COMLI identity')],
  ['--comli-mode <mode>', 'binary, the default, or ascii', oneOf(['binary', 'ascii'])],
  [
    '--baud <number>',
    'serial speed: 19200 for RTU and 9600 for COMLI unless given',
    wholeNumber('A baud rate', BAUD_RANGE.most, BAUD_RANGE.least),
  ],
  ['--serial-format <format>', '8E1 for RTU and 8N1 for COMLI unless given', oneOf(SERIAL_FORMATS)],
  ['--profinet <interface>', 'be a PROFINET IO device on a network interface', String],
  ['--profinet-station <name>', 'the PROFINET station name at start', String],
  [
    '--profinet-ip <mode>',
    "keep, the default, or accept: a controller may set the interface's address",
    oneOf(['keep', 'accept']),
  ],
];

/** `--comli-port` is `WAGO_SIM_COMLI_PORT`. */
const variableOf = (flags: string): string =>
  `WAGO_SIM_${flags.split(' ')[0]!.slice(2).replaceAll('-', '_').toUpperCase()}`;

/** Adds `--host`, `--port` and the options of every other fieldbus. */
export function addFieldbusOptions(command: Command): Command {
  command.addOption(option.host()).addOption(option.port());
  for (const [flags, help, parse] of OPTIONS) {
    command.addOption(new Option(flags, `${help} (env: ${variableOf(flags)})`).argParser(parse));
  }
  return command;
}

/** `withEnvironment`, and the same for the other fieldbuses. */
export function withFieldbusEnvironment<Flags extends FieldbusFlags>(given: Flags, terminal: Terminal): Flags {
  const filled = OPTIONS.flatMap(([flags, , parse]) => {
    const [key, variable] = [new Option(flags).attributeName(), variableOf(flags)];
    const text = terminal.env[variable];
    if (!text || given[key as keyof Flags] !== undefined) return [];
    try {
      return [[key, parse(text)]];
    } catch (error) {
      throw new UserError(`${variable} is "${text}". ${messageOf(error)}`);
    }
  });
  return { ...withEnvironment(given, terminal), ...Object.fromEntries(filled) };
}

/** The fieldbus settings among a command's flags. */
export function fieldbusSettings(flags: FieldbusFlags): FieldbusSettings {
  const keys = ['host', 'port', ...OPTIONS.map(([each]) => new Option(each).attributeName())];
  return Object.fromEntries(Object.entries(flags).filter(([key]) => keys.includes(key)));
}
