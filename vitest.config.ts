import { defineConfig } from 'vitest/config';

const CODECS = [
  'src/protocols/frame-hunter.ts',
  'src/protocols/modbus/{bytes,client-pdu,codes,mbap,responder,rtu,rtu-session,server-pdu,session,trace}.ts',
  'src/protocols/{comli,profinet}/*.ts',
];
const WATCHDOGS = ['src/devices/*/watchdog*.ts', 'src/devices/mapped/timeouts.ts'];
const VERDICT_LOGIC = [
  'src/scenario/{checks,states}/**',
  'src/scenario/steps/{check-steps,probe-step,prompt-step,marks}.ts',
  'src/scenario/{script,oee,oee-counter}.ts',
  'src/bench/{run,ending}.ts',
  'src/io/first-cycle.ts',
  'src/campaign/{filing,merge,shard-set,suite-files}.ts',
  'src/campaign/sweep/{cells,fault-watch}.ts',
  'src/campaign/mutation/lab.ts',
  'src/report/{junit,traceability,comparison}.ts',
  'src/report/{sweep,mutation}/result.ts',
  'src/network/verdict.ts',
  'src/cli/{terminal,grading}.ts',
];

export default defineConfig({
  test: {
    testTimeout: 60_000,
    // The product has no global state, so files can share a worker and its loaded modules.
    isolate: false,
    maxWorkers: '100%',
    coverage: {
      include: ['src/**/*.ts'],
      reporter: ['text-summary', 'html', 'json-summary'],
      thresholds: {
        statements: 90,
        ...Object.fromEntries([...CODECS, ...WATCHDOGS, ...VERDICT_LOGIC].map((glob) => [glob, { statements: 100 }])),
      },
    },
    projects: [
      { extends: true, test: { name: 'unit', include: ['test/**/*.test.ts'], exclude: ['test/interop/**'] } },
      { extends: true, test: { name: 'interop', include: ['test/interop/**/*.test.ts'], fileParallelism: false } },
    ],
  },
});
