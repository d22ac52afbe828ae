import { once } from 'node:events';
import { connect } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { bytes, LOOPBACK, probe, probeReply, spaced } from '../support/modbus-wire.ts';
import { freePort, startWagoSim } from '../support/process.ts';
import { Project } from '../support/project.ts';

async function master(port: number) {
  const socket = connect(port, LOOPBACK).on('error', () => {});
  onTestFinished(() => void socket.destroy());
  socket.write(bytes(probe()));
  const [reply] = await once(socket, 'data');
  expect(spaced(reply)).toBe(spaced(bytes(probeReply())));
  return { closed: new Promise((resolve) => socket.on('close', resolve)) };
}

test.each(['SIGINT', 'SIGTERM'] as const)(
  'a service set up by its environment is healthy with every Modbus slot taken, and %s stops it cleanly',
  async (signal) => {
    const project = new Project({ 'node.yaml': 'modules: [750-430]' });
    const env = { WAGO_SIM_NODE: 'node.yaml', WAGO_SIM_PORT: '0', WAGO_SIM_WEB_PORT: '0', FORCE_COLOR: undefined };
    const service = startWagoSim(['serve'], project.folder, env);
    const port = Number(await service.printed(/Modbus TCP listening on 127\.0\.0\.1:(\d+)/));
    const webPort = await service.printed(/Web UI: http:\/\/127\.0\.0\.1:(\d+)/);
    const masters = await Promise.all(Array.from({ length: 15 }, () => master(port)));

    const health = await project.cli(['health'], { env: { WAGO_SIM_HOST: '0.0.0.0', WAGO_SIM_WEB_PORT: webPort } });
    expect(health).toEqual({ status: 0, stdout: 'ok\n', stderr: '' });

    expect(await service.kill(signal)).toBe(0);
    await Promise.all(masters.map(({ closed }) => closed));
    expect(service.output.match(/connection from \S+ opened/g)).toHaveLength(15);
    expect(service.output).toMatch(/^(\P{Cc}+\n)+stopped\n$/u);
  },
);

test('the health check fails when nothing listens', async () => {
  const port = await freePort();
  expect(await new Project().cli(['health', '--web-port', String(port)])).toEqual({
    status: 1,
    stdout: '',
    stderr: `wago-sim: 127.0.0.1:${port} failed the health check: connect ECONNREFUSED 127.0.0.1:${port}\n`,
  });
});
