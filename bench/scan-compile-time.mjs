// Prints the elapsed and the CPU milliseconds that a fresh process takes to load the compiler, compile 10,000 lines,
// all of them in use, and run the first scan. The project is copies of scan.st under other names.

import { readFileSync } from 'node:fs';

const LINES = 10_000;

const station = readFileSync(new URL('scan.st', import.meta.url), 'utf8').split('CONFIGURATION')[0];
const sources = Array.from({ length: Math.ceil(LINES / station.split('\n').length) }, (_, copy) => ({
  file: `station${copy}.st`,
  text: station.replace(/\b(ScaleAI|FB_Pump|FB_PI|Station)\b/g, `$1_${copy}`),
}));

const [startedAt, before] = [performance.now(), process.cpuUsage()];
const { Clock } = await import('../build/core/clock.js');
const { compile } = await import('../build/st/index.js');
for (const scan of compile(sources).instantiate(new Clock(1000)).tasks) scan();
const { user, system } = process.cpuUsage(before);
// The CPU time includes V8's optimiser, which works on other threads and holds nothing up.
console.log(performance.now() - startedAt, (user + system) / 1000);
