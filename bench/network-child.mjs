// One measurement for network.ts, in a process of its own: node network-child.mjs LOAD SLAVES FRAMES
import { Network } from '../build/network/index.js';

const FRAMES_A_SECOND = 100_000;
const WARM_UP_FRAMES = 300_000;

const [load, slaves, frames] = [process.argv[2], Number(process.argv[3]), Number(process.argv[4])];

/** A star: one adapter and the slaves around one switch, with the same total of frames whatever their number. */
function star() {
  const network = new Network();
  const [plc, hub] = [network.adapter('plc'), network.switch('hub')];
  network.link(plc, hub, { speed: 1000, length: 5 });
  for (let index = 0; index < slaves; index++) {
    const slave = network.modbusSlave(`slave${index}`);
    network.link(slave, hub, { speed: 1000, length: 10 });
    const rate = FRAMES_A_SECOND / slaves;
    const delay = `${(2 * index * 1e6) / FRAMES_A_SECOND}us`;
    if (load === 'polls') plc.polls(slave, { register: 40001, count: 10, rate: rate / 2, delay });
    else plc.sends(slave, { pattern: 'poisson', rate, size: 512 });
  }
  return network;
}

const durationOf = (count) => `${count / FRAMES_A_SECOND}s`;
star().run(durationOf(WARM_UP_FRAMES));

const before = process.cpuUsage();
const result = star().run(durationOf(frames));
const { user, system } = process.cpuUsage(before);
const peakMb = process.resourceUsage().maxRSS / 1024;
console.log(JSON.stringify({ frames: result.frames, cpuSeconds: (user + system) / 1e6, peakMb }));
