// Measures what one PROFINET frame with new outputs costs the thread that runs the bench:
//   npm run build && npx jiti bench/profinet.ts
import { createRequire } from 'node:module';

const built = <Module>(path: string): Module => createRequire(import.meta.url)(`../build/${path}.js`);
const { Rack } = built<typeof import('../src/bench/rack.ts')>('bench/rack');
const { parseYaml } = built<typeof import('../src/files/yaml.ts')>('files/yaml');
const { Exchange } = built<typeof import('../src/protocols/profinet/exchange.ts')>('protocols/profinet/exchange');
const { Members } = built<typeof import('../src/protocols/profinet/members.ts')>('protocols/profinet/members');
const { Slots } = built<typeof import('../src/protocols/profinet/slots.ts')>('protocols/profinet/slots');
const { submodulesOf } = built<typeof import('../src/protocols/profinet/submodules.ts')>(
  'protocols/profinet/submodules',
);

const FRAMES = 2000;
/** A twentieth of an 8 ms cycle. */
const MOST_MICROSECONDS = 400;

function microsecondsPerFrame(groups: number): number {
  const entry = parseYaml(`modules: [${Array(groups).fill('DI_16, DO_16, AI_2, AO_2')}]`, 'node.yaml');
  const { door } = new Rack([{ name: undefined, entry }]).nodes[0]!;
  const slots = new Slots(submodulesOf(door.device));
  const placed = slots.modules.map(({ inputs, outputs, ...place }, index) => ({
    ...{ ...place, api: 0, inputLength: inputs.length, outputLength: outputs.length },
    ...{ inputOffset: 6 * index, outputOffset: 6 * index, consumerStatusOffset: 6 * index + 5 },
  }));
  const members = new Members(placed, slots);
  for (const member of members.all) {
    members.tell(member);
    member.phase = 'operating';
  }
  const exchange = new Exchange(door, slots, 1440);
  const frame = { data: new Uint8Array(1440).fill(0x80), status: 0x35 };
  const round = () => {
    const before = process.cpuUsage();
    for (let count = 0; count < FRAMES; count++) exchange.run(members.standing, frame);
    const { user, system } = process.cpuUsage(before);
    return (user + system) / FRAMES;
  };
  const best = Math.min(round(), round(), round());
  if (!exchange.live || door.device.image.outputs[0] !== 0x8080) throw new Error('the frames drove no output');
  return best;
}

for (const groups of [1, 60]) {
  const cost = microsecondsPerFrame(groups);
  const met = cost <= MOST_MICROSECONDS;
  console.log(
    `${4 * groups} modules: ${cost.toFixed(1)} µs a frame; target ${MOST_MICROSECONDS} ${met ? 'met' : 'MISSED'}`,
  );
  if (!met) process.exitCode = 1;
}
