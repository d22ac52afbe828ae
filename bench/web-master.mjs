// A master in a process of its own, so that the benchmark's browsers do not delay its clock. It sends a request every
// millisecond or so, each tenth one a write that changes the outputs, and reports its latencies when asked.
import { once } from 'node:events';
import { connect } from 'node:net';
import { setTimeout } from 'node:timers/promises';

const [port, outputWords] = process.argv.slice(2).map(Number);
const socket = connect({ host: '127.0.0.1', port, noDelay: true });
const framed = (pdu) => Buffer.concat([Buffer.from([0, 1, 0, 0, 0, pdu.length + 1, 1]), pdu]);
const read = framed(Buffer.from([4, 0, 0, 0, 64]));
const write = (byte) =>
  framed(
    Buffer.concat([Buffer.from([16, 0, 0, 0, outputWords, 2 * outputWords]), Buffer.alloc(2 * outputWords, byte)]),
  );

const latencies = [];
process.on('message', () => process.send(latencies.splice(0)));
for (let count = 0; process.connected; count++) {
  const sentAt = performance.now();
  socket.write(count % 10 === 0 ? write(Math.random() * 256) : read);
  const [reply] = await once(socket, 'data');
  latencies.push(performance.now() - sentAt);
  if (reply[7] > 0x7f) throw new Error(`the node answered with exception ${reply[8]}`);
  await setTimeout(1);
}
socket.destroy();
