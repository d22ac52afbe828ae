import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { lines, playbackFailure, playbackRig } from './playback-rig.ts';

const sample = (name: string) => readFileSync(new URL(`../fixtures/datasets/${name}`, import.meta.url));
const BOTH = 'aliases: [inflow, gate_open]\ninterpolation: linear';
const LOGGER = 'time_column: datetime\ncolumns: { inflow: Inlet Flow Rate, gate_open: Gate Open }';
const clean = sample('clean.csv').toString();

describe('one recording in many forms', () => {
  test.each<[string, string | Uint8Array, string?]>([
    ['elapsed seconds', clean],
    ['semicolons, decimal commas and day-first dates', sample('semicolon-day-first.csv')],
    ['a spreadsheet with a title and empty cells', sample('spreadsheet.csv')],
    ['a WinCC export', sample('wincc.csv')],
    ['a logger with other headers', sample('logger.csv'), LOGGER],
    ['a logger, declared as ISO 8601', sample('logger.csv'), `${LOGGER}\ntime_format: iso8601`],
    ['validity with an exponent', sample('wincc.csv').toString().replaceAll(';1;4', ';1E+00;4')],
    ['tabs', clean.replaceAll(',', '\t')],
    ['carriage returns alone', clean.replaceAll('\n', '\r')],
    ['mixed line ends and none at the end', clean.replace('\n', '\r\n').trimEnd()],
    ['spaces and quotes around cells', clean.replace(/[^,\n]+/g, ' "$&" ')],
    ['a delimiter after each row', clean.replaceAll('\n', ',\n')],
    ['a title that mentions a header', `Exported;by "night" shift\ntime;08:00\n${clean}`],
    ['a row of units', clean.replace('\n', '\n[s],m3/h,-\n')],
    [
      'digital values with a point among decimal commas',
      sample('semicolon-day-first.csv')
        .toString()
        .replace(/;(\d)$/gm, ';$1.0'),
    ],
    ['a header behind #', `# ${clean}`],
    ['a header that comes again', clean.replace('1200', 'time,inflow,gate_open\n1200')],
    ['comments', `# time,inflow,gate_open\n${clean.replace('ON\n', 'ON  # shift start, gate opened\n# a "note\n')}`],
    [
      'tags under other headers',
      sample('wincc.csv').toString().replace('VarName', 'Tag').replace('VarValue', 'Reading'),
      'tag_column: tag\nvalue_column: reading',
    ],
    [
      'a date column and a time column',
      sample('semicolon-day-first.csv').toString().replaceAll(' ', ';').replace('time', 'Date;Time'),
      'time_column: [Date, Time]',
    ],
  ])('%s', (_form, csv, settings = '') => {
    const rig = playbackRig({ csv, settings: `${BOTH}\n${settings}`, tick: 300 });
    const played = Array.from({ length: 9 }, (_, tick) => [rig.trace(rig.inflow, tick * 300)[0]!, rig.gate.value]);
    expect(played.map(([inflow]) => Number(inflow!.toFixed(9)))).toEqual([
      12.5, 16.375, 20.25, 24.125, 28, 21.375, 14.75, 7.4, 0.05,
    ]);
    expect(played.map(([, gate]) => gate)).toEqual([0, 0, 1, 1, 1, 1, 0, 0, 1]);
    expect(rig.finish()).toBe(2400);
  });
});

describe('numbers', () => {
  test('decimals of any length are read as JavaScript reads them', async () => {
    const decimal = fc.stringMatching(/^-?\d{1,9}\.\d{0,9}$/);
    const cells = ['0.5', ...(await fc.sample(decimal, { seed: 5, numRuns: 2000 }))];
    const rig = playbackRig({ csv: column(',', cells) });
    expect(rig.trace(rig.inflow, ...cells.keys())).toEqual(cells.map((cell) => Number(cell) + 0));
  });

  const column = (delimiter: string, cells: string[]) =>
    lines(`time${delimiter}inflow`, ...cells.map((cell, second) => `${second}${delimiter}${cell}`));

  test.each<[string, string[], number[], string?]>([
    [',', ['1.234', '+2', '-.5e1', '−3'], [1.234, 2, -5, -3]],
    [',', ['"1,234"', '"1,234.5"'], [1234, 1234.5]],
    [';', ['1,234', '0,5'], [1.234, 0.5]],
    [';', ['1.234', '0,5'], [1234, 0.5]],
    [';', ['1.234', '0.125'], [1.234, 0.125]],
    [';', ['1 234,5', '1.234.567'], [1234.5, 1_234_567]],
    [';', ['1,234'], [1.234], 'decimal: comma'],
    [';', ['1,234'], [1234], 'decimal: point'],
  ])('between "%s", %j is %j', (delimiter, cells, values, settings = '') => {
    const rig = playbackRig({ csv: column(delimiter, cells), settings });
    expect(rig.trace(rig.inflow, ...values.keys())).toEqual(values);
  });

  test.each([
    [
      ';',
      ['7', '1,234', '2,500'],
      '3: "1,234" can be 1234 or 1.234, and no other number settles it; add "decimal: point" or "decimal: comma"',
    ],
    [';', ['0,5', '2.25'], '3: "2.25" has a decimal point, but the file is being read with a decimal comma'],
    [',', ['1.234', '"2,5"'], '3: the file has both decimal marks; add "decimal: point" or "decimal: comma"'],
    [',', ['1', '2,5'], '3: the row has 3 cells, but the header has 2'],
  ])('between "%s", %j is refused', (delimiter, cells, message) => {
    expect(playbackFailure({ csv: column(delimiter, cells) })).toBe(`RunError: data.csv:${message}`);
  });
});

describe('dates', () => {
  const timed = (times: string[]) => lines('time;inflow', ...times.map((time, row) => `${time};${row}`));
  const BERLIN = 'timezone: Europe/Berlin';

  test.each<[string[], number, string?]>([
    [['2026-03-23T23:59:00Z', '2026-03-24T01:00:00+01:00'], 1],
    [['2026-03-23 08:00:00+01', '2026-03-23 08:00:59+01', '2026-03-23 08:00:00+00'], 60],
    [['2026-03-23', '2026/03/24 0:05'], 1445],
    [['20260323T080000Z', '20260323T080200Z'], 2],
    [['2026-03-23 08:00:00.250', '2026-03-23 08:01:00,25'], 1],
    [['3/13/2026 12:30:00 AM', '3/13/2026 12:45 pm'], 735],
    [['31-Mar-2026 23:00', 'April 1, 2026 01:00'], 120],
    [['03/04/2026 08:00', '03/04/2026 09:00'], 60],
    [['03.04.26 08:00', '04.04.26 08:00'], 1440, 'date_order: dmy'],
    [['1774252800', '1774253100'], 5, 'time_format: unix'],
    [['46104.25', '46104.5'], 360, 'time_format: spreadsheet'],
    [['29.03.2026 01:30', '29.03.2026 03:30'], 60, BERLIN],
    [['25.10.2026 01:30', '25.10.2026 02:30', '25.10.2026 02:10', '25.10.2026 02:40'], 130, BERLIN],
    [['25.10.2026 00:00', '25.10.2026 01:00', '25.10.2026 02:00', '25.10.2026 02:00'], 180, BERLIN],
    [['2026-11-01 00:00', '2026-11-01 03:00'], 240, 'timezone: America/New_York'],
    [['2026-03-23 08:00', '2026-03-23T08:00:00Z'], 60, 'timezone: UTC+1'],
    [['2026-03-23 08:00', '2026-03-23T12:00:00Z'], 30, 'timezone: utc-3:30'],
  ])('%j lasts %d minutes', (times, minutes, settings = '') => {
    expect(playbackRig({ csv: timed(times), settings, tick: 60 }).finish()).toBe(minutes * 60);
  });

  test('rows a second apart keep their pace through a clock change', () => {
    const times = ['02:59:58', '02:59:59', '02:00:00', '02:00:01', '02:00:11'].map((time) => `25.10.2026 ${time}`);
    const rig = playbackRig({ csv: timed(times), settings: BERLIN });
    expect(rig.trace(rig.inflow, 0, 1, 2, 3, 12, 13)).toEqual([0, 1, 2, 3, 3, 4]);
  });

  test('dates that read both ways need date_order', () => {
    const options = { csv: sample('ambiguous-dates.csv'), settings: BOTH, tick: 86_400 };
    expect(playbackFailure(options)).toBe(
      'RunError: data.csv:2: "03/04/2026" can have the day or the month first; add "date_order: dmy" or "date_order: mdy"',
    );
    expect(playbackRig({ ...options, settings: `${BOTH}\ndate_order: dmy` }).finish()).toBe(2 * 86_400);
    expect(playbackRig({ ...options, settings: `${BOTH}\ndate_order: mdy` }).finish()).toBe(61 * 86_400);
  });

  test('a date thousands of rows down settles the order', () => {
    const times = Array.from({ length: 13 * 288 }, (_, row) => {
      const [, month, day, time] = /-(\d+)-(\d+)T(\d+:\d+)/.exec(new Date(row * 300_000).toISOString())!;
      return `"${month}/${day}/1970 ${time}"`;
    });
    expect(playbackRig({ csv: timed(times), tick: 300 }).finish()).toBe(13 * 86_400 - 300);
  });

  test.each<[string[], string, string?]>([
    [
      ['25.10.2026 02:50', '25.10.2026 02:00'],
      '3: the time goes back from "25.10.2026 02:50" to "25.10.2026 02:00"; if the clocks went back, add "timezone"',
    ],
    [['29.03.2026 02:30'], '2: "29.03.2026 02:30" does not exist in Europe/Berlin: the clocks skip it', BERLIN],
    [
      ['46104', '999999999'],
      '3: the time "999999999" is not a number of days since 1900',
      `${BERLIN}\ntime_format: spreadsheet`,
    ],
    [['13/03/2026', '03/14/2026'], '3: "03/14/2026" is no date when the day comes first'],
    [
      ['2026-02-28 10:00', '2026-02-30 10:00'],
      '3: the time "2026-02-30 10:00" is not a date and time such as 2026-03-23 08:00:00 or 23.03.2026 08:00',
    ],
    [
      ['2026-03-23 08:00Z', '2026-03-23 09:00'],
      '3: some times have a UTC offset and some do not; add "timezone" for those without',
    ],
    [
      ['23.03.2026 08:00'],
      '2: the time "23.03.2026 08:00" is not an ISO 8601 time such as 2026-03-23T08:00:00',
      'time_format: iso8601',
    ],
    [
      ['1774252800'],
      '2: the time "1774252800" may be a number of seconds since 1970; add "time_format: unix" or "time_format: seconds"',
    ],
    [
      ['46104.25', '46104.5'],
      '2: the time "46104.25" may be a number of days since 1900; add "time_format: spreadsheet" or "time_format: seconds"',
    ],
  ])('%j is refused', (times, message, settings = '') => {
    expect(playbackFailure({ csv: timed(times), settings, tick: 60 })).toBe(`RunError: data.csv:${message}`);
  });
});
