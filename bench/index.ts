// Runs every benchmark, or those named, with nothing else competing: npm run bench [-- NAME...]
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { cpus } from 'node:os';
import { fileURLToPath } from 'node:url';

const ALL = [
  'modbus',
  'profiles',
  'demo',
  'scan',
  'soak',
  'dataset',
  'network',
  'report',
  'suite',
  'web',
  'mutate',
  'nodes',
  'opcua',
  'profinet',
  'wide',
  'endurance',
];

const beside = (path: string): string => fileURLToPath(new URL(path, import.meta.url));
const names = process.argv.length > 2 ? process.argv.slice(2) : ALL;
const unknown = names.find((name) => !existsSync(beside(`${name}.ts`)));
if (unknown) throw new Error(`there is no benchmark "${unknown}"; there are ${ALL.join(', ')}`);

console.log(`Node ${process.version}, ${cpus().length} x ${cpus()[0]?.model}`);
const missed = names.filter((name) => {
  console.log(`\n== ${name}`);
  const args = [beside('../node_modules/jiti/lib/jiti-cli.mjs'), beside(`${name}.ts`)];
  return spawnSync(process.execPath, args, { stdio: 'inherit' }).status !== 0;
});
console.log(missed.length > 0 ? `\nMissed a target or failed: ${missed.join(', ')}` : '\nEvery target is met.');
process.exitCode = missed.length > 0 ? 1 : 0;
