import { expect, test } from 'vitest';
import type { RackNode } from '../../src/bench/rack.ts';
import { TrafficLog } from '../../src/bench/traffic.ts';
import { type BenchEvent, EventStream } from '../../src/core/events.ts';
import { Rig } from '../profinet/rig.ts';
import { comli } from '../support/line-session.ts';
import { eventually } from '../support/modbus-wire.ts';
import { liveProject, startLive } from './support.ts';

test('COMLI traffic is traced by its channels, and not as Modbus', async () => {
  const project = liveProject({ 'node.yaml': '{ modules: [DI_8, DO_8], listen: { port: 0, comli_port: 0 } }' });
  const { live, master, set } = await startLive(project);
  const plc = await master(1);
  const entries = (query = {}) => live.panel.trace.query(query).entries;
  set('DI0.1', 1);
  plc.send(comli('01 1 2 0000 01', ''));
  await eventually(entries).toMatchObject([
    { operation: 'COMLI', unit: null, functionCode: null, request: 'read DI0.0 to DI0.7', reply: '01000000' },
  ]);
  live.panel.hand.fault({ type: 'kbus' });
  plc.send(comli('01 2 0 1000 01', '04'));
  await eventually(() => entries({ only: 'exceptions', search: 'comli' })).toMatchObject([
    { request: 'write DO0.0 to DO0.7 = 00100000', reply: 'refused (DeviceFailure)', refused: true, exception: null },
  ]);
  expect(entries({ functionCode: 2 })).toEqual([]);
  expect(live.panel.diagnostics().counters.comli).toMatchObject({ requests: 2, refused: 1 });
  expect(live.configuration().summary.listening).toMatch(/^Modbus TCP 127\S+, COMLI over TCP 127\S+$/);
});

test.each([true, false])('so is PROFINET traffic in the event log, with all of it logged: %s', (logsAll) => {
  const rig = new Rig('modules: [DO_8, AI_2]').start();
  const { door } = rig;
  const events = new EventStream(door.clock);
  const logged: BenchEvent[] = [];
  events.listen((event) => event.type === 'transaction' && logged.push(event));
  new TrafficLog({ name: 'rack', door } as RackNode, door.clock, events, logsAll);
  rig.data.set(1, [0x01]);
  rig.set('AI0.1', 0x1234);
  rig.wait(16);
  events.emit({ type: 'error', message: 'what came before it is written out' });

  expect(logged.map(({ message }) => message)).toEqual(
    expect.arrayContaining([
      'REQ PROFINET: write DO0.0 to DO0.7 = 10000000 | RSP PROFINET: done',
      'REQ PROFINET: read AI0.0 to AI0.1 | RSP PROFINET: 0x0000 0x1234',
    ]),
  );
  expect(JSON.stringify(logged)).not.toMatch(/FC\d|functionCode|unit/);
});
