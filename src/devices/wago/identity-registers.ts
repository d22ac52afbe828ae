import { constant, type Register, type RegisterEntry, run, textWords } from '../register.ts';
import type { Layout } from './layout.ts';
import type { Identity } from './settings.ts';

const CONSTANTS = [
  ['zero', 0x0000],
  ['all ones', 0xffff],
  ['byte-order check', 0x1234],
  ['odd bits', 0xaaaa],
  ['even bits', 0x5555],
  ['greatest positive', 0x7fff],
  ['greatest negative', 0x8000],
  ['half positive', 0x3fff],
  ['half negative', 0x4000],
] as const;

const block = (name: string, words: number, content: readonly number[]): Register => ({
  name,
  words,
  read: () => content,
});

const text = (name: string, words: number, content: string): Register => block(name, words, textWords(content, words));

/** The registers that never change: constants, the coupler's identity, and what is on its rail. */
export function identityRegisters(identity: Identity, { inputs, outputs, moduleWords }: Layout): RegisterEntry[] {
  const rail = [identity.item, ...moduleWords];
  const moduleList = (first: number, last: number) =>
    block(`module list ${first}-${last}`, last - first + 1, rail.slice(first, last + 1));
  return [
    ...run(0x1022, [
      constant('bits of word outputs', 16 * outputs.words),
      constant('bits of word inputs', 16 * inputs.words),
      constant('number of digital outputs', outputs.bits),
      constant('number of digital inputs', inputs.bits),
    ]),
    [0x1031, block('MAC address', 3, identity.mac)],
    ...run(
      0x2000,
      CONSTANTS.map(([name, value]) => constant(`constant: ${name}`, value)),
    ),
    ...run(0x2010, [
      constant('firmware index', identity.firmwareIndex),
      constant('series', identity.series),
      constant('item number', identity.item),
      constant('firmware major', identity.firmwareMajor),
      constant('firmware minor', identity.firmwareMinor),
    ]),
    [0x2020, text('device description', 16, identity.description)],
    // Documented as 8 words, but hardware answers a read of 16.
    [0x2021, text('firmware build time', 16, identity.buildTime)],
    [0x2022, text('firmware build date', 16, identity.buildDate)],
    [0x2023, text('firmware loader', 32, identity.loader)],
    [0x2030, moduleList(0, 64)],
    [0x2031, moduleList(65, 128)],
    [0x2032, moduleList(129, 192)],
    [0x2033, moduleList(193, 255)],
    [0x2036, block('coupler diagnostics', 17, [])],
  ];
}
