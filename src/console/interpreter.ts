import { RunError, suggest, UserError } from '../core/errors.ts';
import { readText, refuseUnlessText } from '../files/text.ts';
import { textTable } from '../report/table.ts';
import { BENCH_COMMANDS } from './bench-commands.ts';
import type { Call, ConsoleCommand } from './command.ts';
import { NODE_COMMANDS } from './node-commands.ts';
import { SIGNAL_COMMANDS } from './signal-commands.ts';
import { settingValue, splitWords } from './words.ts';

const SETTINGS = 'KEY=VALUE';
const FOOTNOTE = 'With several nodes, add node=NAME. Answer a prompt with yes or no, and your name.';

const COMMANDS: readonly ConsoleCommand[] = [
  ...SIGNAL_COMMANDS,
  ...NODE_COMMANDS,
  ...BENCH_COMMANDS,
  {
    usage: 'help',
    summary: 'Lists the commands',
    run: ({ print }) => print(textTable(COMMANDS.map(({ usage, summary }) => [usage, summary])) + FOOTNOTE),
  },
];

const nameOf = ({ usage }: ConsoleCommand): string[] => usage.split(' ').filter((word) => /^[a-z]/.test(word));
export const COMMAND_NAMES = COMMANDS.map((command) => nameOf(command).join(' '));

/** Carries out lines of commands, typed or from a file. A mistake throws a `UserError`. */
export class Interpreter {
  constructor(private readonly around: Pick<Call, 'live' | 'monitor' | 'watches' | 'print' | 'quit'>) {}

  async execute(line: string): Promise<void> {
    // As a scenario's step writes it, `set start = ON` will do too.
    const all = splitWords(line.replace(/^(\s*(?:set|force)\s+[^\s=]+)\s*=/i, '$1 '));
    if (all.length === 0) return;
    const command = COMMANDS.find((each) => nameOf(each).every((word, index) => word === all[index]?.toLowerCase()));
    if (!command) {
      const begun = COMMAND_NAMES.filter((name) => name.startsWith(`${all[0]!.toLowerCase()} `));
      const advice = begun.length > 0 ? `expected ${begun.join(' or ')}` : suggest(all[0]!, COMMAND_NAMES);
      throw new UserError(
        `unknown command "${all[0]}"; ${advice.startsWith('expected one') ? 'help lists them' : advice}`,
      );
    }

    const { length } = nameOf(command);
    const pairs = all.slice(length).map((word) => /^(\w+)=(.*)$/.exec(word) ?? word);
    const words = pairs.filter((pair) => typeof pair === 'string');
    const { node, ...texts } = Object.fromEntries(
      pairs.flatMap((pair) => (typeof pair === 'string' ? [] : [[pair[1]!, pair[2]!]])),
    );
    const settings = Object.fromEntries(Object.entries(texts).map(([key, text]) => [key, settingValue(text)]));
    const expected = command.usage.split(' ').slice(length);
    const places = expected.filter((word) => word !== SETTINGS);
    const fits = words.length <= places.length && words.length >= places.filter((word) => word[0] !== '[').length;
    if (!fits || (Object.keys(settings).length > 0 && !expected.includes(SETTINGS))) {
      throw new UserError(`write it as: ${command.usage}`);
    }
    const { around } = this;
    await command.run({ ...around, words, settings, node, configuration: () => around.live.configuration(node) });
  }

  /** Stops at the first mistake, with its line. */
  async executeFile(file: string): Promise<void> {
    const text = readText(file);
    refuseUnlessText(text, file);
    for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
      try {
        await this.execute(line);
      } catch (error) {
        if (!(error instanceof UserError || error instanceof RunError)) throw error;
        throw new UserError(error.message, { file, line: index + 1 });
      }
    }
  }
}
