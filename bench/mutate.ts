// Mutates the pump station's control blocks against every scenario but the soak, twice:
//   npm run build && npx jiti bench/mutate.ts
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { atMost, inRepository, scratch, timeCommand } from './command.ts';

const LONGEST_SECONDS = 120;
const LEAST_SCORE = 90;

const inStation = (path: string) => inRepository(`examples/pump-station/${path}`);
const scenarios = ['control', 'further', 'simulation', 'closed-loop.yaml', 'single-faults.yaml'].map((path) =>
  inStation(`scenarios/${path}`),
);
const options = ['--only', inStation('control'), '--jobs', '2', '--min-score', String(LEAST_SCORE)];

const [first, second] = [1, 2].map((round) => {
  const { seconds, megabytes } = timeCommand(['mutate', ...scenarios, ...options]);
  const result = readFileSync(join(scratch, 'out', 'mutation.json'), 'utf8');
  const { killed, total, score } = JSON.parse(result);
  console.log(`Round ${round}: ${killed} of ${total} killed, ${score.toFixed(1)} %, in ${megabytes.toFixed(0)} MB`);
  atMost('The whole command on two threads', seconds, LONGEST_SECONDS, ' s');
  return result;
});
console.log(first === second ? 'Both rounds gave the same result.' : 'The rounds DIFFER.');
if (first !== second) process.exitCode = 1;
