import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { lines, playbackRig } from './playback-rig.ts';

const LINEAR = 'interpolation: linear';
const BOTH = `aliases: [inflow, gate_open]\n${LINEAR}`;
const HOUR = 3600;
const WEEK = 168 * HOUR;

const hourlyWeek = lines(
  'time,inflow,gate_open',
  ...Array.from(
    { length: 169 },
    (_, hour) => `${hour * HOUR},${10 + (hour % 24) / 4},${hour % 3 === 1 ? 'ON' : 'OFF'}`,
  ),
);

describe('long playback', () => {
  test('a 100,000-row file streams, and values at arbitrary ticks match the interpolation exactly', async () => {
    const sample = (row: number) => (row * 37) % 101;
    const csv = `time,inflow\n${Array.from({ length: 100_001 }, (_, row) => `${row * 4},${sample(row)}`).join('\n')}`;
    const rig = playbackRig({ csv, settings: LINEAR });
    rig.runTo(1);
    // Progress comes from the bytes read, so this shows that the file was not taken in whole.
    expect(rig.dataset.progress).toBeLessThan(0.001);
    const times = (await fc.sample(fc.integer({ min: 1, max: 399_999 }), { seed: 1, numRuns: 500 })).sort(
      (a, b) => a - b,
    );
    const expected = times.map((time) => {
      const row = Math.floor(time / 4);
      return sample(row) + ((sample(row + 1) - sample(row)) * (time % 4)) / 4;
    });
    expect(rig.trace(rig.inflow, ...times)).toEqual(expected);
    expect(rig.finish()).toBe(400_000);
  });

  test('analog values are interpolated between samples and digital values never are', () => {
    const csv = lines('time,inflow,gate_open', '0,10,OFF', '8,30,ON', '12,-10,OFF');
    const analog = playbackRig({ csv, settings: BOTH });
    expect(analog.trace(analog.inflow, 0, 1, 4, 7, 8, 9, 12, 20)).toEqual([10, 12.5, 20, 27.5, 30, 20, -10, -10]);
    const digital = playbackRig({ csv, settings: BOTH });
    expect(digital.trace(digital.gate, 0, 4, 7, 8, 11, 12)).toEqual([0, 0, 0, 1, 1, 0]);
  });

  test('four repeats of a week give four identical sequences, with no jump in time at the seams', () => {
    const rig = playbackRig({ csv: hourlyWeek, settings: `${BOTH}\nrepeat: 4`, tick: 450 });
    const loops = [0, 1, 2, 3].map((loop) =>
      Array.from({ length: WEEK / 450 }, (_, tick) => [
        ...rig.trace(rig.inflow, loop * WEEK + tick * 450),
        rig.gate.value,
      ]),
    );
    expect(loops[0]!.slice(7, 10)).toEqual([
      [10.21875, 0],
      [10.25, 1],
      [10.28125, 1],
    ]);
    expect(loops.slice(1)).toEqual([loops[0], loops[0], loops[0]]);
    expect(rig.dataset.finished).toBe(false);
    expect(rig.finish()).toBe(4 * WEEK);
  });

  test('a time factor of 10 plays a week in 16.8 hours', () => {
    const rig = playbackRig({ csv: hourlyWeek, settings: `${BOTH}\ntime_factor: 10` });
    expect(rig.trace(rig.inflow, 180, 360)).toEqual([10.125, 10.25]);
    expect(rig.finish()).toBe(60_480);
  });
});

describe('timing', () => {
  const ramp = lines('time,inflow', '0,10', '10,20');

  test('values hold unless interpolation is asked for', () => {
    const rig = playbackRig({ csv: ramp });
    expect(rig.trace(rig.inflow, 0, 9, 10)).toEqual([10, 10, 20]);
  });

  test('before its offset a dataset leaves its signals alone, and the offset is not sped up', () => {
    const rig = playbackRig({ csv: ramp, settings: `${LINEAR}\noffset: 4s\ntime_factor: 2` });
    rig.inflow.value = 3;
    expect(rig.trace(rig.inflow, 0, 3, 4, 5)).toEqual([3, 3, 10, 12]);
    expect(rig.finish()).toBe(9);
  });

  test('the first row of a repeat takes the place of the last row of the one before', () => {
    const rig = playbackRig({ csv: ramp, settings: `${LINEAR}\nrepeat: 2` });
    expect(rig.trace(rig.inflow, 9, 10, 11, 20)).toEqual([19, 10, 11, 20]);
  });

  test('a file that starts late repeats without a pause', () => {
    const rig = playbackRig({ csv: lines('time,inflow', '5,10', '15,20'), settings: `${LINEAR}\nrepeat: 2` });
    expect(rig.trace(rig.inflow, 4, 5, 14, 15, 16)).toEqual([0, 10, 19, 10, 11]);
    expect(rig.finish()).toBe(25);
  });

  test('a period holds the last values until the next repeat', () => {
    const rig = playbackRig({ csv: ramp, settings: `${LINEAR}\nrepeat: 2\nperiod: 30s` });
    expect(rig.trace(rig.inflow, 10, 29, 30, 35)).toEqual([20, 20, 10, 15]);
    expect(rig.finish()).toBe(60);
  });

  test('two rows with one time make a step', () => {
    const rig = playbackRig({ csv: lines('time,inflow', '0,0', '2,2', '2,50', '4,52'), settings: LINEAR });
    expect(rig.trace(rig.inflow, 1, 2, 3)).toEqual([1, 50, 51]);
  });

  test('decimal times land on their tick', () => {
    const rig = playbackRig({ csv: lines('time,inflow', '0,0', '0.3,1', '0.7,2'), tick: 0.1 });
    expect(rig.trace(rig.inflow, 0.2, 0.3, 0.6, 0.7)).toEqual([0, 1, 1, 2]);
  });

  test('progress follows the playback through its repeats', () => {
    const rig = playbackRig({ csv: hourlyWeek, settings: `${BOTH}\nrepeat: 2`, tick: HOUR });
    const shares = [0, 0.5, 1.5, 2].map((weeks) => {
      rig.runTo(weeks * WEEK);
      return Math.round(rig.dataset.progress * 20) / 20;
    });
    expect(shares).toEqual([0, 0.25, 0.75, 1]);
  });
});

describe('sparse columns', () => {
  const LAST = 4096;
  const seconds = Array.from({ length: LAST + 1 }, (_, second) => second);
  const settings = `aliases: [inflow, level]\n${LINEAR}\nrepeat: 2`;
  const dense = seconds.map((second) => `inflow,${second},${second % 7}`);
  const sparse = [`level,0,0`, `level,${LAST},${2 * LAST}`];

  test.each([
    ['columns', ['time,inflow,level', ...seconds.map((at) => `${at},${at % 7},${at % LAST === 0 ? 2 * at : ''}`)]],
    ['tags in order of time', ['VarName,time,VarValue', sparse[0]!, ...dense, sparse[1]!]],
    ['tags one after the other', ['VarName,time,VarValue', ...dense, ...sparse]],
  ])('a sample thousands of rows away is found in a file of %s', (_form, rows) => {
    const rig = playbackRig({ csv: lines(...rows), settings });
    const times = [0, 1, 1500, 4095, 4096, 4097, 7000];
    expect(times.map((time) => [...rig.trace(rig.inflow, time), rig.level.value])).toEqual(
      times.map((time) => [(time % LAST) % 7, 2 * (time % LAST)]),
    );
    expect(rig.finish()).toBe(2 * LAST);
  });

  test('any pattern of empty cells plays like a plain search for the neighbouring samples', async () => {
    const spacing = fc.constantFrom(1, 2, 7, 1100, 2500);
    const cases = fc.record({ spacings: fc.tuple(spacing, spacing, spacing), factor: fc.constantFrom(1, 13, 1300) });
    const property = fc.property(cases, ({ spacings, factor }) => {
      const last = 2600;
      const valueAt = (row: number, column: number) => ((row * 7 + column) % 11) % (column === 2 ? 2 : 11);
      const cell = (row: number, column: number) => (row % spacings[column]! && row < last ? '' : valueAt(row, column));
      const rows = Array.from({ length: last + 1 }, (_, row) => [row, cell(row, 0), cell(row, 1), cell(row, 2)].join());
      const rig = playbackRig({
        csv: lines('time,inflow,level,gate_open', ...rows),
        settings: `aliases: [inflow, level, gate_open]\n${LINEAR}\nrepeat: 2\ntime_factor: ${factor}`,
      });
      for (let time = 0; time * factor < 2 * last; time++) {
        rig.runTo(time);
        const row = (time * factor) % last;
        for (const [column, signal] of [rig.inflow, rig.level, rig.gate].entries()) {
          const before = row - (row % spacings[column]!);
          const after = Math.min(last, before + spacings[column]!);
          const share = signal.digital ? 0 : (row - before) / (after - before);
          const expected = valueAt(before, column) + (valueAt(after, column) - valueAt(before, column)) * share;
          if (signal.value !== expected) return false;
        }
      }
      return true;
    });
    await fc.assert(property, { seed: 2, numRuns: 25 });
  });
});
