// Polls each of the given loopback ports every 20 ms with four requests, until the bench closes them, and prints how it went.
import { connect } from 'node:net';

const EVERY_MS = 20;
const frame = (pdu) => Buffer.from(`00010000${(1 + pdu.length / 2).toString(16).padStart(4, '0')}01${pdu}`, 'hex');
const CYCLE = ['0200000020', '0400000014', '0f000000200400000000', `100000001020${'0000'.repeat(16)}`].map(frame);
/** Where the data of a write starts. */
const DATA = 13;
const figures = { cycles: 0, refused: 0 };

function poll(port, index, { length }) {
  const socket = connect({ host: '127.0.0.1', port: Number(port), noDelay: true });
  const requests = CYCLE.map((request) => Buffer.from(request));
  let turn = requests.length;
  let timer;
  socket.on('data', (reply) => {
    if (reply[7] & 0x80) figures.refused++;
    // The outputs follow the inputs.
    if (turn < 2) reply.copy(requests[turn + 2], DATA, 9);
    if (++turn < requests.length) socket.write(requests[turn]);
    else figures.cycles++;
  });
  let dueAt = performance.now() + (EVERY_MS * index) / length;
  const start = () => {
    if (turn === requests.length) {
      turn = 0;
      socket.write(requests[0]);
    }
    dueAt += EVERY_MS;
    timer = setTimeout(start, dueAt - performance.now());
  };
  timer = setTimeout(start, dueAt - performance.now());
  socket.on('error', () => socket.destroy()).on('close', () => clearTimeout(timer));
}

process.argv.slice(2).forEach(poll);
process.on('exit', () => console.log(JSON.stringify(figures)));
