import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { Started } from '../support/process.ts';
import { benchProject, ROOT } from '../support/project.ts';

const SCRIPT = `
  import { runScenario } from '${pathToFileURL(join(ROOT, 'dist/index.js'))}';
  async function heapAfter(runs) {
    for (let run = 0; run < runs; run++) await runScenario('test.yaml');
    gc();
    return process.memoryUsage().heapUsed;
  }
  const before = await heapAfter(100);
  console.log((await heapAfter(200)) - before);`;

test('a finished run leaves nothing in memory', async () => {
  const yaml = 'plant: { ramp: { type: expression, input: time, output: level } }\nsequence: [assert: { pump: OFF }]';
  const script = new Started(
    process.execPath,
    ['--expose-gc', 'runs.mjs'],
    benchProject(yaml, { 'runs.mjs': SCRIPT }).folder,
  );
  expect(await script.exited, script.output).toBe(0);
  // The engine's own compiled code still grows a little.
  expect(Number(script.output)).toBeLessThan(2_000_000);
});
