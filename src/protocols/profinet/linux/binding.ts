import { createSocket, type Socket } from 'node:dgram';
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { workerModule } from '../../../core/package.ts';
import type { Door } from '../../../io/door.ts';
import type { Binding } from '../../binding.ts';
import { HostAdapter } from '../adapter.ts';
import { type Port, Station, type StationSetup } from '../station.ts';
import { submodulesOf } from '../submodules.ts';
import { hostAddresses } from './addresses.ts';
import { ints, type Libc, loadLibc } from './libc.ts';
import { openSockets, type Sockets } from './sockets.ts';
import type { WorkerCommand } from './worker.ts';

/** The longest that a change of the inputs waits before it goes to the thread that sends them. */
const POLL_MS = 2;
const ONE = ints(1, 0);

/** A station on a network interface. */
export class ProfinetBinding implements Binding {
  private station: Station;
  private readonly port: Port;
  private readonly adapter: HostAdapter;
  private readonly udp: Socket;
  private readonly worker: Worker;
  private readonly timer: NodeJS.Timeout;

  static async open(name: string, acceptsAddress: boolean, setup: StationSetup): Promise<Binding> {
    const libc = loadLibc();
    const binding = new ProfinetBinding(name, acceptsAddress, setup, libc, openSockets(libc, name));
    await once(binding.worker, 'message');
    return binding;
  }

  private constructor(
    readonly address: string,
    acceptsAddress: boolean,
    private setup: StationSetup,
    private readonly libc: Libc,
    private readonly sockets: Sockets,
  ) {
    this.adapter = new HostAdapter(sockets.mac, hostAddresses(libc, address, sockets.index), acceptsAddress);
    this.worker = new Worker(workerModule('profinet'), { workerData: sockets });
    this.udp = createSocket('udp4').bind({ fd: sockets.udp });
    this.port = {
      adapter: this.adapter,
      now: () => performance.now(),
      command: (command) => this.command(command),
      sendDatagram: (datagram, { host, port }) => this.udp.send(datagram, port, host),
    };
    this.station = new Station(this.port, setup);
    this.worker.on('message', (report) => this.station.hear(report));
    // A datagram that cannot be sent is like one that is lost. No answer can go to port 0.
    this.udp.on('error', () => {});
    this.udp.on('message', (datagram, { address: host, port }) => {
      if (port !== 0) this.station.receiveDatagram(datagram, { host, port });
    });
    this.timer = setInterval(() => this.station.poll(), POLL_MS);
  }

  /** As when a real station's modules are changed, the controller has to connect again. */
  rebind(door: Door): void {
    if (door === this.setup.door) return;
    const identity = { ...this.setup.identity, station: this.station.name };
    this.setup = { ...this.setup, door, identity, modules: submodulesOf(door.device) };
    this.station.close();
    this.station = new Station(this.port, this.setup);
  }

  async close(): Promise<void> {
    const { worker, udp, libc, sockets } = this;
    clearInterval(this.timer);
    worker.removeAllListeners('message');
    this.station.close();
    this.command({ type: 'close' });
    await Promise.all([once(worker, 'exit'), once(udp.close(), 'close')]);
    libc.close(sockets.packet);
    libc.close(sockets.wake);
    this.adapter.restore();
  }

  private command(command: WorkerCommand): void {
    this.worker.postMessage(command);
    this.libc.write(this.sockets.wake, ONE, ONE.length);
  }
}
