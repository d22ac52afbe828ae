import { describe, expect, it } from 'vitest';
import { benchProject, Project, refusalOf, runOnBench } from '../support/project.ts';

const OEE = 'producing: { running: 1 }, good: good, ideal_cycle_time: 1s';

/** Ten ticks of a second each. A step is seen from the tick after it. */
const line = (steps: string, oee = `${OEE}, scrap: bad`, more = '') =>
  new Project({
    'test.yaml': `plc: none
timing: { tick: 1s }
until: 9s
variables: { running: 1, shift: 1, good: 100, bad: 0 }
oee: { ${oee} }
invariants: [{ require: { oee.oee: ">= 0" } }]
sequence: [${steps}]
${more}`,
  });

describe('OEE', () => {
  const SHIFT = '{ set: good = 103 }, { at: 3s, set: bad = 1 }, { at: 7s, set: running = 0 }';

  it('follows ISO 22400, from what the counters gained', async () => {
    const { oee, production } = await line(SHIFT).run();
    expect(oee).toEqual({ availability: 80, performance: 50, quality: 75, oee: 30 });
    expect(production).toEqual({
      plannedMs: 10_000,
      producingMs: 8000,
      good: 3,
      scrap: 1,
      idealCycleTimeMs: 1000,
      cycleTimeMs: 2000,
    });
  });

  it('counts nothing when the PLC restores a counter that the node had cleared', async () => {
    const { production } = await runOnBench(`
      oee: { producing: { start: OFF }, good: speed, total: speed, ideal_cycle_time: 1s }
      sequence:
        - set: level = 30
        - wait: 1s
        - fault: { type: kbus, for: 100ms }
        - set: level = 32
        - assert: { speed: 32, within: 1s }`);
    expect(production!.good).toBe(32);
  });

  it('is in result.json and the report', async () => {
    const project = line(SHIFT);
    await project.cli(['run', './test.yaml', '--out', './out']);
    expect(JSON.parse(project.read('out/result.json')).oee.oee).toBe(30);
    const text = project.read('out/report.html').replace(/(<[^>]+>|\s)+/g, ' ');
    expect(text).toContain('Availability 80.0 % 8 s producing, of 10 s planned');
    expect(text).toContain('Quality 75.0 % 3 good and 1 scrap OEE 30.0 %');
    expect(text).toContain('Cycle time 2 s');
  });

  it('can be checked while it runs', async () => {
    const checks = `{ assert: { oee.cycle_time: -1, oee.quality: 0 } }, ${SHIFT},
      { at: 9s, assert: { oee.availability: 80, oee.performance: 50, oee.cycle_time: 2, oee.good: 3, oee.scrap: 1 } },
      { assert: { oee.oee: "> 30" } }`;
    expect((await line(checks).run()).checks.map(({ verdict }) => verdict)).toEqual(['PASS', 'PASS', 'PASS', 'FAIL']);
  });

  it('is 0, with no cycle time, when nothing is made', async () => {
    const { oee, production } = await line('').run();
    expect([oee, production?.cycleTimeMs]).toEqual([{ availability: 100, performance: 0, quality: 0, oee: 0 }, null]);
  });

  it('takes a total in place of scrap', async () => {
    const { production } = await line('{ set: { good: 102, bad: 5 } }', `${OEE}, total: bad`).run();
    expect(production).toMatchObject({ good: 2, scrap: 3 });
  });

  it('leaves out setup, and time that is not planned', async () => {
    const steps = '{ at: 4s, set: good = 106 }, { at: 5s, set: { shift: 0, good: 200 } }';
    const setup = 'setup: [{ set: good = 105 }, { wait: 2s }]';
    const { production } = await line(steps, `${OEE}, scrap: bad, planned: { shift: 1 }`, setup).run();
    expect(production).toMatchObject({ plannedMs: 3000, good: 1 });
  });

  it.each([
    ['an unsigned word', 65_534, 1, 3],
    ['a signed word', 32_767, -32_768, 1],
    ['a double word', 2 ** 32 - 1, 1, 2],
    ['a reset', 50_000, 0, 0],
    ['a step back', 100, 99, 0],
  ])('counts across the fall of %s', async (_, from, to, pieces) => {
    const setup = `setup: [{ set: good = ${from} }, { wait: 1s }]`;
    expect((await line(`{ set: good = ${to} }`, undefined, setup).run()).production?.good).toBe(pieces);
  });

  it('counts the pulses of a digital signal, and says when the ideal is beaten', async () => {
    const project = benchProject(`
      oee: { producing: { level: 0 }, good: valve, scrap: stop, ideal_cycle_time: 1s }
      sequence: [{ repeat: 3, steps: [{ pulse: start, for: 50ms }, { wait: 100ms }] }, { assert: { oee.good: 3 } }]`);
    expect((await project.cli(['run', './test.yaml', '--out', './out'])).status).toBe(0);
    expect(project.read('out/report.html')).toContain('so the ideal cycle time is too long');
  });

  it('earns nothing from a forced output, and cannot pass a check on one', async () => {
    const { verdict, oee, production } = await runOnBench(`
      oee: { producing: { pump: ON }, good: level, scrap: stop, ideal_cycle_time: 1s }
      sequence: [{ force: pump = ON }, { wait: 1s }, { assert: { oee.availability: "< 50" } }]`);
    expect([verdict, oee?.availability]).toEqual(['ERROR', 0]);
    expect(production?.doubt).toBe('"pump" is forced, so its value says nothing of the PLC');
  });

  it('counts nothing from a counter while it is forced', async () => {
    const { production } = await runOnBench(`
      oee: { producing: { stop: OFF }, good: speed, scrap: stop, ideal_cycle_time: 1s }
      sequence: [{ set: level = 2 }, { wait: 1s }, { force: speed = 50 }, { wait: 1s }, { assert: { stop: OFF } }]`);
    expect(production?.good).toBe(2);
  });

  it('suggests its own signals', async () => {
    expect(await refusalOf(line('{ assert: { oee.qualty: 1 } }'))).toContain('did you mean "oee.quality"?');
  });

  it.each([
    [OEE, 'oee takes either "scrap" or "total"'],
    [`${OEE}, scrap: bda`, 'unknown signal "bda"; expected one of running, shift, good, bad'],
    [`${OEE}, scrap: bad, planned: { shift: RISING }`, 'an edge lasts one tick, so it cannot measure a time'],
  ])('refuses { %s }', async (oee, message) => {
    expect(await refusalOf(line('', oee))).toContain(`test.yaml:5: ${message}`);
  });
});
