import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { inPackage } from '../core/package.ts';
import type { ServeFlags } from './commands/serve.ts';
import { serve } from './serve.ts';
import type { Terminal } from './terminal.ts';

const EXAMPLE = fileURLToPath(inPackage('examples/tank/'));

/** Serves a copy of the example, so that whatever is saved goes with it and the package stays as it was installed. */
export async function serveDemo(flags: ServeFlags, terminal: Terminal): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'wago-sim-demo-'));
  try {
    cpSync(EXAMPLE, folder, { recursive: true });
    terminal.stdout.write('A tank, its pump and a level controller on the built-in PLC. Ctrl-C stops them.\n');
    // Any free port, since Modbus's own needs administrator rights on most systems.
    await serve({ ...flags, port: 0, scenario: join(folder, 'plant.yaml'), set: ['auto_switch=ON'] }, terminal);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
