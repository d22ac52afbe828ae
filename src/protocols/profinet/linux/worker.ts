import { parentPort, receiveMessageOnPort, workerData } from 'node:worker_threads';
import koffi from 'koffi';
import { join, zeros } from '../bytes.ts';
import { type CyclicCommand, CyclicEngine } from '../cyclic.ts';
import { ints, loadLibc, shorts } from './libc.ts';
import type { Sockets } from './sockets.ts';

export type WorkerCommand = CyclicCommand | { readonly type: 'close' };

const POLLIN = 1;
/** So that a flood of frames does not hold up the next cycle. */
const MOST_FRAMES_AT_ONCE = 256;
/** A thread cannot be ended while it waits in C, so this is the longest that it delays the process's exit. */
const LONGEST_WAIT_MS = 100;

/** Node's timers are good to a millisecond at best, so this thread waits in the kernel, and has no event loop. */
function run({ mac, packet, wake }: Sockets, port: NonNullable<typeof parentPort>): void {
  const libc = loadLibc();
  const engine = new CyclicEngine(
    mac,
    (frame) => libc.write(packet, frame, frame.length),
    (report) => port.postMessage(report),
  );
  const watched = join(...[packet, wake].map((descriptor) => join(ints(descriptor), shorts(POLLIN, 0))));
  const received = zeros(2048);
  const timespec = koffi.sizeof('long') === 8 ? new BigInt64Array(2) : new Int32Array(2);
  port.postMessage({ type: 'tally', counts: {}, strikes: {} });
  for (;;) {
    libc.read(wake, received, 8);
    for (let next = receiveMessageOnPort(port); next; next = receiveMessageOnPort(port)) {
      const command = next.message as WorkerCommand;
      if (command.type === 'close') return;
      engine.obey(command, performance.now());
    }
    // Taken before the frames are read, so that time lost on this thread is not held against the controller.
    const now = performance.now();
    for (let count = 0; count < MOST_FRAMES_AT_ONCE; count++) {
      const length = libc.read(packet, received, received.length);
      if (length < 0) break;
      engine.receive(received.subarray(0, length), performance.now());
    }
    const waitMs = Math.max(0, Math.min(LONGEST_WAIT_MS, engine.advance(now) - performance.now()));
    const nanoseconds = Math.ceil(waitMs * 1e6);
    timespec[1] = timespec instanceof BigInt64Array ? BigInt(nanoseconds) : nanoseconds;
    libc.ppoll(watched, 2, timespec, null);
  }
}

run(workerData, parentPort!);
