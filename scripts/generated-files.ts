import type { Command } from 'commander';
import { z } from 'zod';
import { createProgram } from '../src/cli/main.ts';
import { nodeSchema } from '../src/devices/index.ts';
import { networkFileSchema } from '../src/network/index.ts';
import { requirementsSchema } from '../src/report/traceability.ts';
import { scenarioSchema } from '../src/scenario/schema.ts';
import { packagingCellFiles } from './packaging-cell.ts';

const jsonSchema = (title: string, schema: z.ZodType): string =>
  `${JSON.stringify({ title, ...z.toJSONSchema(schema, { io: 'input', target: 'draft-7' }) }, null, 2)}\n`;

function commandSection(command: Command): string {
  const row = (name: string, description: string) => `| \`${name}\` | ${description.replaceAll('|', '\\|')} |`;
  const help = command.createHelp();
  const description = command.description();
  return [
    `## ${command.name()}`,
    '',
    `\`wago-sim ${command.name()} ${command.usage()}\``,
    '',
    `${description[0]!.toUpperCase()}${description.slice(1)}.`,
    '',
    '| Argument or option | Meaning |',
    '|---|---|',
    ...command.registeredArguments.map((argument) => row(argument.name(), argument.description)),
    ...command.options.map((option) => row(option.flags, help.optionDescription(option))),
  ].join('\n');
}

function commandReference(): string {
  const { stdout, stderr } = process;
  const program = createProgram({ stdout, stderr, env: {}, signal: new AbortController().signal, exitStatus: 0 });
  const introduction = [
    '# Commands',
    '',
    '<!-- Generated from the option tables by `npm run generate`. -->',
    '',
    'Exit status: 0 PASS, 1 FAIL, 2 bad usage or a bad file, 3 ERROR. Of several scenarios, FAIL outranks ERROR.',
    'A mistake prints one line on standard error: `wago-sim: error: FILE:LINE: what is wrong`.',
  ].join('\n');
  return `${[introduction, ...program.commands.map(commandSection)].join('\n\n')}\n`;
}

/** Paths from the repository's root, and what belongs in each. */
export const generatedFiles = (): Map<string, string> =>
  new Map([
    ['schemas/node.schema.json', jsonSchema('wago-sim node', nodeSchema)],
    ['schemas/scenario.schema.json', jsonSchema('wago-sim scenario', scenarioSchema())],
    ['schemas/network.schema.json', jsonSchema('wago-sim network', networkFileSchema)],
    ['schemas/requirements.schema.json', jsonSchema('wago-sim requirements', requirementsSchema)],
    ['docs/commands.md', commandReference()],
    ...packagingCellFiles(),
  ]);
