import { type Command, Option } from 'commander';
import { option } from '../options.ts';
import type { Terminal } from '../terminal.ts';

const FORMATS = ['text', 'csv', 'st', 'gsdml', 'comli'] as const;

interface MapFlags {
  format: (typeof FORMATS)[number];
  ioBase?: number;
}

async function mapOf(file: string, { format, ioBase = 0 }: MapFlags): Promise<string> {
  const { loadRack } = await import('../../bench/rack.ts');
  const node = loadRack([file]).nodes[0]!;
  const { door, definition } = node;
  if (format === 'gsdml') return (await import('../../bench/profinet.ts')).gsdmlOf(node);
  const { comliMapText, configuresComli } = await import('../../report/comli-map.ts');
  if (format === 'comli') return comliMapText(door.device, definition);
  const map = (await import('../../report/address-map.ts')).addressMap(door.device, format, ioBase, definition.points);
  return format === 'text' && configuresComli(definition) ? `${map}\n${comliMapText(door.device, definition)}` : map;
}

export function addMapCommand(program: Command, terminal: Terminal): void {
  const meanings = 'st gives variable declarations, gsdml the PROFINET device description, comli the COMLI map';
  program
    .command('map')
    .description("print a node's address map, in wire and manual numbering")
    .argument('<node>', 'the node file')
    .addOption(new Option('--format <format>', meanings).choices(FORMATS).default('text'))
    .addOption(option.ioBase())
    .action(async (file: string, flags: MapFlags) => {
      terminal.stdout.write(await mapOf(file, flags));
    });
}
