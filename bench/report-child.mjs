// Writes a saved run's report again, and prints the seconds that it took. For a PDF they include loading its library.
import { readRun, writeReport } from '../build/report/document/index.js';

const [folder, format] = process.argv.slice(2);
const run = readRun(folder);
const { name: title, verdict, reason } = run.result;
const started = performance.now();
await writeReport(folder, { title, verdict, reason, runs: [run] }, { pdf: format === 'pdf' });
console.log((performance.now() - started) / 1000);
