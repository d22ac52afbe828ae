// What OPC UA costs: at start-up while it is off, and in the tick's lateness while 1,000 changing signals are subscribed.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { OPCUACertificateManager } from 'node-opcua-certificate-manager';
import {
  AttributeIds,
  MessageSecurityMode,
  OPCUAClient,
  SecurityPolicy,
  TimestampsToReturn,
  UserTokenType,
} from 'node-opcua-client';
import { atMost, inRepository, median, scratch } from './command.ts';

const SIGNALS = 1000;
const TICK_MS = 10;
const MEASURED_MS = 20_000;
const WARM_UP_MS = 3000;
const PAIRS = 15;

/** The compiled modules, and a copy from which OPC UA has been cut. */
function startUp(): void {
  const copyOf = (name: string) => {
    for (const path of ['build', 'package.json'])
      cpSync(inRepository(path), join(scratch, name, path), { recursive: true });
    symlinkSync(inRepository('node_modules'), join(scratch, name, 'node_modules'), 'junction');
    return join(scratch, name, 'build/cli');
  };
  const [whole, cut] = [copyOf('whole'), copyOf('cut')];
  writeFileSync(
    join(cut, 'opcua.js'),
    'export const openOpcUa = () => {}, stateFolderOfRun = openOpcUa, openLiveOpcUa = () => [];',
  );
  const time = (folder: string) => {
    const args = ['run', inRepository('examples/first-fat/scenario.yaml'), '--out', join(scratch, 'out')];
    const started = performance.now();
    const { status } = spawnSync(process.execPath, [join(folder, 'bin.js'), ...args]);
    if (status !== 0) throw new Error(`the run exited with ${status}`);
    return performance.now() - started;
  };
  const pairs = Array.from({ length: PAIRS }, () => [time(whole), time(cut)] as const);
  const [off, without] = [0, 1].map((side) => Math.min(...pairs.map((pair) => pair[side]!))) as [number, number];
  console.log(
    `a short run, best of ${PAIRS}: ${off.toFixed(0)} ms with OPC UA off, ${without.toFixed(0)} ms without it`,
  );
  atMost('start-up with OPC UA off', off / without, 1.05, 'x');
}

/** Every signal changes on every tick, and the plant notes the wall time of each. */
const PLANT = `import { writeFileSync } from 'node:fs';
export default (plant) => {
  const signals = Array.from({ length: ${SIGNALS} }, (_, index) => plant.drive('s' + index));
  const times = [];
  process.on('exit', () => writeFileSync('times.json', JSON.stringify(times)));
  return () => {
    times.push(performance.timeOrigin + performance.now());
    for (const signal of signals) signal.value += 0.5;
  };
};`;

/** Subscribes to every signal, over the encrypted channel, for the time measured. It gives when that began. */
async function subscribe(url: string): Promise<number> {
  const client = OPCUAClient.create({
    securityMode: MessageSecurityMode.SignAndEncrypt,
    securityPolicy: SecurityPolicy.Basic256Sha256,
    clientCertificateManager: new OPCUACertificateManager({
      rootFolder: join(scratch, 'client'),
      automaticallyAcceptUnknownCertificate: true,
    }),
  });
  const login = { type: UserTokenType.UserName, userName: 'admin', password: 'simu' } as const;
  return client.withSessionAsync({ endpointUrl: url, userIdentity: login }, async (session) => {
    const subscription = await session.createSubscription2({
      requestedPublishingInterval: 100,
      publishingEnabled: true,
    });
    const items = Array.from({ length: SIGNALS }, (_, index) => ({
      nodeId: `ns=2;s=Signals.s${index}`,
      attributeId: AttributeIds.Value,
    }));
    const group = await subscription.monitorItems(
      items,
      { samplingInterval: 100, queueSize: 1 },
      TimestampsToReturn.Both,
    );
    const from = Date.now();
    let notifications = 0;
    group.on('changed', () => notifications++);
    await setTimeout(MEASURED_MS);
    const perSecond = (1000 * notifications) / MEASURED_MS;
    console.log(`${perSecond.toFixed(0)} notifications a second`);
    if (perSecond < 5 * SIGNALS) throw new Error('the subscription did not keep up, so the figure proves nothing');
    return from;
  });
}

/** How late each tick was, in rising order, during `watch`. That gets what the bench printed to match `ready`. */
async function latenessOf(options: string[], ready: RegExp, watch: (printed: string) => Promise<number>) {
  const args = [inRepository('dist/cli/bin.js'), 'run', 'load.yaml', '--real-time', ...options];
  const bench = spawn(process.execPath, args, { cwd: scratch, stdio: ['ignore', 'pipe', 'ignore'] });
  const closed = once(bench, 'close');
  const printed = await new Promise<string>((resolve, reject) => {
    bench.stdout.on('data', (text) => ready.exec(text)?.forEach(resolve));
    closed.then(([status]) => reject(new Error(`wago-sim ${args.slice(1).join(' ')} exited with ${status}`)));
  });
  const from = await watch(printed).finally(() => bench.kill('SIGINT'));
  await closed;

  // A tick is never early, so the one that is earliest against an even beat marks the deadlines.
  const times: number[] = JSON.parse(readFileSync(join(scratch, 'times.json'), 'utf8'));
  const offsets = times
    .filter((time) => time >= from && time < from + MEASURED_MS)
    .map((time, tick) => time - tick * TICK_MS)
    .sort((a, b) => a - b);
  return offsets.map((offset) => offset - offsets[0]!);
}

async function lateness(): Promise<void> {
  const variables = Object.fromEntries(Array.from({ length: SIGNALS }, (_, index) => [`s${index}`, 0]));
  const invariants = [{ require: { s0: '>= 0' } }];
  const scenario = { plc: 'none', until: '10min', variables, plugins: ['plant.js'], invariants };
  writeFileSync(join(scratch, 'plant.js'), PLANT);
  writeFileSync(join(scratch, 'load.yaml'), JSON.stringify(scenario));
  const off = await latenessOf([], /without a PLC/, async () => {
    await setTimeout(WARM_UP_MS);
    return setTimeout(MEASURED_MS, Date.now());
  });
  const on = await latenessOf(['--opcua-port', '0'], /opc\.tcp:\S+/, subscribe);

  const percentile99 = (late: number[]) => late[Math.floor(0.99 * late.length)]!;
  for (const [name, late] of Object.entries({ off, on })) {
    const figures = [median(late), percentile99(late), late.at(-1)!].map((figure) => figure.toFixed(2));
    console.log(`OPC UA ${name}, lateness of ${late.length} ticks (median, 99th, worst): ${figures.join(', ')} ms`);
  }
  atMost(`lateness with ${SIGNALS} signals subscribed, 99th percentile`, percentile99(on), 5, ' ms');
}

await lateness();
startUp();
