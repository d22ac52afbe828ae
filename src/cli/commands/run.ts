import { type Command, Option } from 'commander';
import type { Shard } from '../../campaign/shard.ts';
import type { Microseconds } from '../../core/clock.ts';
import type { Endpoint } from '../../protocols/listen.ts';
import { addFieldbusOptions, type FieldbusFlags, withFieldbusEnvironment } from '../fieldbus-options.ts';
import { type OpcUaFlags, opcuaOption } from '../opcua-options.ts';
import { option, parseEndpoint, parseTime } from '../options.ts';
import type { Terminal } from '../terminal.ts';

export interface RunFlags extends OpcUaFlags, FieldbusFlags {
  program?: string[];
  node?: string;
  plc?: 'builtin' | 'external';
  out?: string;
  json?: boolean;
  seed?: number;
  trace?: boolean;
  connectTimeout?: Microseconds;
  plcServer?: Endpoint;
  agentPort?: number;
  webPort?: number;
  realTime?: boolean;
  pdf?: boolean;
  coverage?: boolean;
  requirements?: string;
  filter?: string[];
  jobs?: number;
  shard?: Shard;
  watch?: boolean;
}

export function addRunCommand(program: Command, terminal: Terminal): void {
  addFieldbusOptions(program.command('run'))
    .description('run scenarios and give a verdict: exit status 0 PASS, 1 FAIL, 2 a bad file, 3 ERROR')
    .argument('<scenario...>', 'scenario files, or folders of them')
    .addOption(option.program())
    .option('--node <file>', "a node file, in place of the scenario's")
    .addOption(
      new Option('--plc <kind>', 'external: wait for a real PLC and run in real time').choices(['builtin', 'external']),
    )
    .option('--connect-timeout <time>', 'how long to wait for a real PLC (default: 60s)', parseTime)
    .option('--plc-server <host:port>', "a real PLC's own Modbus server, for aliases of type plc", parseEndpoint)
    .addOption(option.agentPort())
    .addOption(option.webPort('show the run in a browser, and ask its prompts there too').conflicts('watch'))
    .option('--real-time', 'hold the built-in PLC to the wall clock, so that people can follow')
    .addOption(opcuaOption.port())
    .addOption(opcuaOption.insecure())
    .addOption(option.out())
    .addOption(option.json())
    .addOption(option.pdf())
    .addOption(option.requirements())
    .option('--coverage', 'count the statements and branches of the program that run, for the report and lcov.info')
    .addOption(option.filter())
    .addOption(option.jobs())
    .addOption(option.shard())
    .addOption(new Option('--watch', 'run again whenever an input file changes').conflicts(['json', 'shard']))
    .addOption(option.seed())
    .option('--trace', 'log every transaction, of the built-in PLC and of continuous runs too')
    .addOption(option.verbose())
    .action(async (paths: string[], flags: RunFlags) => {
      const { runAndReport, watchAndReport } = await import('../run-and-report.ts');
      await (flags.watch ? watchAndReport : runAndReport)(paths, withFieldbusEnvironment(flags, terminal), terminal);
    });
}
