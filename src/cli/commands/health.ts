import type { Command } from 'commander';
import { messageOf } from '../../core/errors.ts';
import { formatEndpoint, LOOPBACK } from '../../protocols/listen.ts';
import { DEFAULT_WEB_PORT, option, webPortFrom } from '../options.ts';
import { EXIT_STATUS, type Terminal } from '../terminal.ts';

const PATIENCE_MS = 3000;
const LOOPBACK_OF: Readonly<Record<string, string>> = { '0.0.0.0': LOOPBACK, '::': '::1' };

export function addHealthCommand(program: Command, terminal: Terminal): void {
  program
    .command('health')
    .description('ask a running serve whether it is well, without taking a Modbus connection; exit status 1 if not')
    .option('--host <address>', 'the address that it listens on (default: 127.0.0.1; env: WAGO_SIM_HOST)')
    .addOption(option.webPort())
    .action(async (flags: { host?: string; webPort?: number }) => {
      const bound = flags.host || terminal.env.WAGO_SIM_HOST || LOOPBACK;
      const port = flags.webPort ?? webPortFrom(terminal) ?? DEFAULT_WEB_PORT;
      const address = formatEndpoint({ host: LOOPBACK_OF[bound] ?? bound, port });
      try {
        const reply = await fetch(`http://${address}/api/health`, { signal: AbortSignal.timeout(PATIENCE_MS) });
        // Another program may hold the port.
        if ((await reply.text()) !== '{"status":"ok"}')
          throw new Error(`it is not a bench in good health (HTTP ${reply.status})`);
        terminal.stdout.write('ok\n');
      } catch (error) {
        terminal.stderr.write(
          `wago-sim: ${address} failed the health check: ${messageOf((error as Error).cause ?? error)}\n`,
        );
        terminal.exitStatus = EXIT_STATUS.FAIL;
      }
    });
}
