import { accepting, anyValue, type Register, type RegisterEntry, run } from '../register.ts';
import { BootMode, isKey, LONGEST_RESPONSE_DELAY_MS, type StoredSettings } from './settings.ts';

export interface ErrorLed {
  readonly code: number;
  readonly argument: number;
}

export interface Diagnosis {
  readonly module: number;
  readonly channel: number;
  readonly value: number;
}

/** What a write to a register can have the coupler do, once the request has ended. */
export type Command = 'clear statistics' | 'restart local bus' | 'restart' | 'factory settings';

export interface CouplerControls {
  readonly settings: StoredSettings;
  readonly led: ErrorLed;
  readonly diagnosis: Diagnosis;
  readonly connections: number;
  statisticsWords(): readonly number[];
  order(command: Command): void;
}

const isBootMode = (value: number): boolean => Object.values<number>(BootMode).includes(value);

/** Settings, diagnostics and commands. */
export function systemRegisters(coupler: CouplerControls): RegisterEntry[] {
  const setting = (
    name: string,
    key: Exclude<keyof StoredSettings, 'watchdog'>,
    accepts: (value: number) => boolean = anyValue,
  ): Register => ({
    name,
    read: () => [coupler.settings[key]],
    write: accepting(accepts, (value) => {
      coupler.settings[key] = value;
    }),
  });
  const command = (name: Command, accepts: (value: number) => boolean): Register => ({
    name,
    write: accepting(accepts, () => coupler.order(name)),
  });
  const diagnosisWords = ({ module, channel, value }: Diagnosis) => [module, channel, value];

  return [
    ...run(0x1020, [
      { name: 'LED error code', read: () => [coupler.led.code] },
      { name: 'LED error argument', read: () => [coupler.led.argument] },
    ]),
    [0x1028, setting('boot configuration', 'bootMode', isBootMode)],
    [
      0x1029,
      { ...command('clear statistics', isKey), name: 'statistics', words: 9, read: () => coupler.statisticsWords() },
    ],
    [0x102a, { name: 'number of connections', read: () => [coupler.connections] }],
    [0x102b, command('restart local bus', anyValue)],
    [0x1030, setting('idle timeout', 'idleTimeout')],
    [0x1037, setting('response delay', 'responseDelayMs', (value) => value <= LONGEST_RESPONSE_DELAY_MS)],
    [0x1038, setting('IP type of service', 'typeOfService')],
    [0x1050, { name: 'module diagnosis', words: 3, read: () => diagnosisWords(coupler.diagnosis) }],
    [0x2035, setting('process image settings', 'imageSettings')],
    [0x2040, command('restart', isKey)],
    // There is no file system to act on, so these two only check their key.
    [0x2041, { name: 'format file system', write: isKey }],
    [0x2042, { name: 'unpack web pages', write: isKey }],
    [0x2043, command('factory settings', (value) => value === 0x55aa)],
  ];
}
