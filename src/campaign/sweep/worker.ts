import { guarded } from '../grading.ts';
import { serveTasks } from '../pool/serve.ts';
import { brokenCell, CellRunner, type Finding, type SweepWork } from './cells.ts';

await serveTasks<SweepWork, never, Finding>((work) => {
  const runner = new CellRunner(work);
  return guarded((task, _, signal) => runner.run(task, signal), brokenCell);
});
