import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { eventually } from '../support/modbus-wire.ts';
import { freePort, startWagoSim } from '../support/process.ts';
import { example, Project } from '../support/project.ts';

const PLANT = example('packaging-cell', 'plant.yaml');
const [STOPPED, IDLE, EXECUTE, ABORTED] = [2, 4, 6, 9];
const NEXT_COMMAND = new Map([
  [ABORTED, 9],
  [STOPPED, 1],
  [IDLE, 2],
]);
const BY_LINK = 2;
const TABLES = { coil: 0, input: 3, holding: 4 };

/** The operator's panel: mbpoll on the PLC's own memory, in OpenPLC's map. */
function panelOn(port: string) {
  const mbpoll = async (table: keyof typeof TABLES, address: number, ...rest: string[]) => {
    const args = ['-1', '-0', '-o', '10', '-p', port, '-t', String(TABLES[table]), '-r', String(address), ...rest];
    const { stdout } = await promisify(execFile)('mbpoll', args);
    return [...stdout.matchAll(/^\[\d+\]:\s+(\d+)/gm)].map(([, value]) => Number(value));
  };
  const read = (table: keyof typeof TABLES, address: number, count = 1) =>
    mbpoll(table, address, '-c', String(count), '127.0.0.1');
  const state = async () => (await read('holding', 0))[0]!;
  return {
    state,
    stopReason: async () => (await read('holding', 1))[0],
    linkFault: async () => (await read('coil', 2))[0],
    outputs: () => read('coil', 800, 5),
    produced: async () => (await read('input', 100))[0]!,
    scanCount: async () => (await read('input', 102))[0]!,
    /** Sends the command that leads on towards Execute, and gives the state that it found. */
    async press() {
      const found = await state();
      const command = NEXT_COMMAND.get(found);
      if (command === undefined) return found;
      await mbpoll('holding', 1024, '127.0.0.1', String(command));
      await mbpoll('coil', 0, '127.0.0.1', '1');
      return found;
    },
  };
}

it('aborts when the plant is killed, and stays Aborted when the plant returns', async () => {
  const project = new Project({
    'plant.yaml': `include: ${JSON.stringify(PLANT)}\nuntil: 10min\ninvariants: [{ require: { faulty_shipped: 0 } }]`,
  });
  const port = await freePort();
  const startPlant = () =>
    startWagoSim(['run', 'plant.yaml', '--plc', 'external', '--port', String(port)], project.folder);
  const plant = startPlant();
  const plc = startWagoSim(['plc', PLANT, '--io', `127.0.0.1:${port}`, '--port', '0']);
  const panel = panelOn(await plc.printed(/listening on 127\.0\.0\.1:(\d+)/));
  const produces = async () => (await panel.press()) === EXECUTE && (await panel.produced()) > 0;

  await plc.printed(/connected to/);
  await eventually(produces).toBe(true);
  expect(await panel.outputs()).toContain(1);

  await plant.kill('SIGKILL');
  await eventually(panel.state).toBe(ABORTED);
  expect([await panel.linkFault(), await panel.stopReason()]).toEqual([1, BY_LINK]);
  expect(await panel.outputs()).toEqual([0, 0, 0, 0, 0]);
  // A Clear that is refused now must not take effect when the link is back.
  await panel.press();

  startPlant();
  await plc.printed(/lost the connection.*connected to/s);
  await eventually(panel.linkFault).toBe(0);
  const back = await panel.scanCount();
  await eventually(panel.scanCount).toBeGreaterThan(back + 20);
  expect([await panel.state(), await panel.produced(), await panel.outputs()]).toEqual([ABORTED, 0, [0, 0, 0, 0, 0]]);

  await eventually(produces).toBe(true);
});
