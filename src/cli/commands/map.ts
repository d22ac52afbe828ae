import { type Command, Option } from 'commander';
import { option } from '../options.ts';
import type { Terminal } from '../terminal.ts';

export function addMapCommand(program: Command, terminal: Terminal): void {
  program
    .command('map')
    .description("print a node's address map, in wire and manual numbering")
    .argument('<node>', 'the node file')
    .addOption(
      new Option(
        '--format <format>',
        'st gives variable declarations, gsdml the PROFINET device description, comli the COMLI map',
      )
        .choices(['text', 'csv', 'st', 'gsdml', 'comli'])
        .default('text'),
    )
    .addOption(option.ioBase())
    .action(
      async (
        file: string,
        { format, ioBase = 0 }: { format: 'text' | 'csv' | 'st' | 'gsdml' | 'comli'; ioBase?: number },
      ) => {
        const [{ loadRack }, { addressMap }] = await Promise.all([
          import('../../bench/rack.ts'),
          import('../../report/address-map.ts'),
        ]);
        const node = loadRack([file]).nodes[0]!;
        if (format === 'gsdml') terminal.stdout.write(await (await import('../../bench/profinet.ts')).gsdmlOf(node));
        else if (format === 'comli')
          terminal.stdout.write(
            (await import('../../report/comli-map.ts')).comliMapText(node.door.device, node.definition),
          );
        else terminal.stdout.write(addressMap(node.door.device, format, ioBase));
      },
    );
}
