import { setImmediate, setTimeout } from 'node:timers/promises';
import { Clock, formatDuration, MILLISECOND, toMs } from '../core/clock.ts';
import { messageOf, RunError } from '../core/errors.ts';
import type { Listener } from '../core/events.ts';
import { Pacer } from '../core/pacer.ts';
import { raiseInliningLimits } from '../core/stages.ts';
import { attach, PlantEnv } from '../plant/plant-env.ts';
import type { Bench } from './bench.ts';

/** Decides in lockstep, once a tick, at the plant's place in it. Returning true ends the run. */
export type Agent = (env: PlantEnv) => boolean | undefined | Promise<boolean | undefined>;

export interface RunControls {
  readonly onEvent?: Listener | undefined;
  /** Called between batches of ticks. `share` is from 0 to 1, or undefined if the run's length is unknown. */
  readonly onProgress?: ((progress: { simTimeMs: number; share: number | undefined }) => void) | undefined;
  /** Aborting ends the run as ERROR, with its result files written. */
  readonly signal?: AbortSignal | undefined;
  readonly agent?: Agent | undefined;
  /** Logs every transaction, of the built-in PLC and of continuous runs too. */
  readonly trace?: boolean | undefined;
  /** Holds a run without a real PLC to the wall clock too, so that people can follow it. */
  readonly realTime?: boolean | undefined;
}

/** Batches are sized to take about this long, so that Ctrl-C and the progress bar are heard. */
const BATCH_MS = 25;

/** True if the run is over. A function of its own, so that the engine optimises it apart from the awaiting loop. */
function runTicks(bench: Bench, count: number): boolean {
  for (let done = 0; done < count; done++) {
    bench.tick.begin();
    if (bench.tick.finish()) return true;
  }
  return false;
}

/** Ticks a bench until it is over, and returns true; or until it is aborted, and returns false. */
export async function tickUntilOver(bench: Bench, realTime: boolean, controls: RunControls): Promise<boolean> {
  const { agent, signal, onProgress } = controls;
  const { clock, events } = bench;
  const { prompts } = bench.script;
  const env = new PlantEnv();
  env[attach]({ host: bench, driver: 'the agent' });
  // Only a real PLC runs on while the bench stalls. For any other, a slip changes nothing.
  const slipsMatter = bench.controller === 'external';
  const pacer = new Pacer(slipsMatter ? clock : new Clock(clock.tick), (lost) => {
    if (!slipsMatter) return;
    events.emit({ type: 'slip', lostMs: toMs(lost), message: `the clock slipped by ${formatDuration(lost)}` });
  });

  if (!realTime && bench.ending.isFarOff) raiseInliningLimits();
  let batch = 1;
  let lastPause = performance.now();
  while (!signal?.aborted) {
    if (agent) {
      bench.tick.begin();
      const agentIsDone = await decide(agent, env);
      if (bench.tick.finish() || agentIsDone) return true;
    } else if (runTicks(bench, batch)) return true;

    // A person lives in real time. A batch would run on past a prompt, so a scenario that has one gets none.
    if (realTime || prompts.waiting) await pacer.nextTick(signal);
    const sincePause = performance.now() - lastPause;
    if (!realTime && !agent && !prompts.needed) batch = Math.ceil(batch * Math.min(2, BATCH_MS / sincePause));
    else if (sincePause < BATCH_MS) continue;
    onProgress?.({ simTimeMs: toMs(clock.now), share: bench.ending.progress });
    if (!realTime) await setImmediate();
    lastPause = performance.now();
  }
  return false;
}

/** After the last tick, waits for a real PLC to show that it was alive for the last checks. False if aborted. */
export async function awaitLastWord({ script, plc }: Bench, signal: AbortSignal | undefined): Promise<boolean> {
  const endedAt = performance.now();
  while (script.hindsight.review((performance.now() - endedAt) * MILLISECOND)) {
    if (signal?.aborted) return false;
    plc.remote?.tick();
    await setTimeout(2);
  }
  return true;
}

async function decide(agent: Agent, env: PlantEnv): Promise<boolean> {
  try {
    return (await agent(env)) === true;
  } catch (error) {
    throw new RunError(`the agent failed: ${messageOf(error)}`);
  }
}
