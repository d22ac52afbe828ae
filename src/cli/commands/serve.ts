import { type Command, Option } from 'commander';
import type { Microseconds } from '../../core/clock.ts';
import type { Endpoint } from '../../protocols/listen.ts';
import { addFieldbusOptions, type FieldbusFlags, withFieldbusEnvironment } from '../fieldbus-options.ts';
import { type OpcUaFlags, opcuaOption } from '../opcua-options.ts';
import { collect, option, parseEndpoint, parseTime } from '../options.ts';
import type { Terminal } from '../terminal.ts';

export interface ServeFlags extends OpcUaFlags, FieldbusFlags {
  node?: string[];
  scenario?: string;
  program?: string[];
  env?: string;
  plc?: 'builtin' | 'external';
  plcServer?: Endpoint;
  connectTimeout?: Microseconds;
  agentPort?: number;
  set?: string[];
  commands?: string;
  monitor?: boolean;
  web?: boolean;
  webPort?: number;
  learn?: string;
  state?: string;
  factoryReset?: boolean;
  dedicatedIp?: boolean;
  project?: string;
  out?: string;
  seed?: number;
}

export function addServeCommand(program: Command, terminal: Terminal): void {
  const command = program
    .command('serve')
    .description('bench mode: serve nodes in real time until stopped, with a web UI and a console')
    .option('--node <file>', 'a node file; repeatable (env: WAGO_SIM_NODE)', collect(String))
    .option('--scenario <file>', "keep a scenario's signals, plant and PLC running; its steps run once, at the start")
    .addOption(option.program())
    .addOption(option.env())
    .option('--set <name=value>', 'set an input before the first request: DI0.1=ON; repeatable', collect(String))
    .option('--commands <file>', 'console commands to carry out before the first request')
    .option('--monitor', 'show a live table of the channels, and take commands on standard input')
    .addOption(option.webPort())
    .option('--no-web', 'do without the web UI')
    .option('--state <file>', 'where live changes are kept (default: NODE.state.json; env: WAGO_SIM_STATE)')
    .option('--learn <file>', 'accept every address that a master asks for, and write a register map (.yaml or .csv)')
    .option('--factory-reset', 'drop the stored changes, and start from the node file')
    .option('--dedicated-ip', 'listen on the address that the DIP switch and the port settings give');
  addFieldbusOptions(command)
    .addOption(
      new Option('--plc <kind>', "external: leave the scenario's program to a real PLC").choices([
        'builtin',
        'external',
      ]),
    )
    .option('--plc-server <host:port>', "a real PLC's own Modbus server, for aliases of type plc", parseEndpoint)
    .option('--connect-timeout <time>', 'how long a scenario waits for a real PLC (default: 60s)', parseTime)
    .addOption(option.agentPort())
    .addOption(opcuaOption.port())
    .addOption(opcuaOption.insecure())
    .option('--project <folder>', 'whose scenarios can be started (default: the folder that holds the files given)')
    .option('--out <folder>', 'where each scenario gets a folder of results (default: out)')
    .addOption(option.seed())
    .addOption(option.verbose())
    .action(async (flags: ServeFlags) => {
      const { serve } = await (flags.learn === undefined ? import('../serve.ts') : import('../learn.ts'));
      const { WAGO_SIM_NODE: node, WAGO_SIM_STATE: state } = terminal.env;
      const defaults = { ...(node && { node: [node] }), ...(state && { state }) };
      await serve(withFieldbusEnvironment({ ...defaults, ...flags }, terminal), terminal);
    });
}
