import { describe, expect, test } from 'vitest';
import { Network } from '../../src/network/index.ts';
import { POLLED_FUNCTIONS } from '../../src/network/schema.ts';
import { firstPoll, lane, plc, poll, run, sensor } from './support.ts';

const slow = (processing: string) => ({ slaves: { sensor: { processing } } });

describe('the round trip', () => {
  test('through one switch is 27.83 us, and the first poll goes out after one period', () => {
    const { frames, polls } = run();
    expect(frames).toBe(18);
    expect(polls).toMatchObject([{ count: 9, meanUs: 27.83, p99Us: 27.83, maxUs: 27.83, timeouts: 0, skipped: 0 }]);
  });

  test.each([
    { overhead: 60, requestBytes: 65, replyBytes: 82, meanUs: 23.67 },
    { overhead: 61, requestBytes: 66, replyBytes: 83, meanUs: 23.99 },
  ])('is $meanUs us with frames of $requestBytes and $replyBytes bytes', ({ overhead, ...expected }) => {
    expect(firstPoll({ overhead })).toMatchObject(expected);
  });

  test("adds the slave's processing once and the switch's latency twice", () => {
    expect(firstPoll({ ...slow('1ms'), switches: { sw1: { latency: '4us' } } }).meanUs).toBe(1035.83);
  });

  test('is stored and forwarded at the speed of each link on the way', () => {
    const links = [
      { between: ['a', 'root'], speed: 1000 },
      { between: ['sensor', 'b'], speed: 10 },
      { between: ['root', 'b'], length: 2000 },
      { between: ['plc', 'a'] },
    ];
    // 173 bytes at 0.08, 0.008, 0.08 and 0.8 us each, and 10 us of cable each way. The spare adapter is the tree's root.
    const network = { adapters: { spare: null, plc: null }, switches: { a: null, b: null, root: null } };
    expect(firstPoll({ ...network, links: [...links, { between: ['spare', 'root'] }] }).meanUs).toBe(187.464);
  });

  test('keeps its precision after a month', () => {
    const daily = { ...poll, rate: undefined, every: '1d' };
    expect(firstPoll({ duration: '30d', polls: [daily] }).maxUs).toBeCloseTo(27.83, 2);
  });

  test('is the same from the library as from a file', () => {
    const network = new Network({ name: 'net' });
    const master = network.adapter('plc', { ip: '10.0.0.1' });
    const sw1 = network.switch('sw1');
    const slave = network.modbusSlave('sensor', { ip: '10.0.0.10', unit_id: 1 });
    network.link(master, sw1, { speed: 100, length: 5 });
    network.link(slave, sw1, { speed: 100, length: 10 });
    master.polls(slave, { register: 40001, count: 10, rate: 1 });
    master.sends(slave, { pattern: 'poisson', mbps: 1 });
    network.observe('modbus_latency', { on: master, every: '500ms' });

    const traffic = [{ from: 'plc', to: 'sensor', pattern: 'poisson', mbps: 1 }];
    const observe = [{ metric: 'modbus_latency', on: 'plc', every: '500ms' }];
    expect(network.run('10s')).toEqual(run({ traffic, observe }));
    expect(() => network.switch('sw1')).toThrow(/^"sw1" is declared twice$/);
  });
});

describe('frame sizes', () => {
  const PDU_SIZES = [
    [{ function: 1, count: 17 }, 5, 5],
    [{ function: 2, count: 2000 }, 5, 252],
    [{ function: 3, count: 125 }, 5, 252],
    [{ function: 4, count: 1 }, 5, 4],
    [{ function: 5 }, 5, 5],
    [{ function: 6 }, 5, 5],
    [{ function: 11 }, 1, 5],
    [{ function: 15, count: 9 }, 8, 5],
    [{ function: 16, count: 123 }, 252, 5],
    [{ function: 22 }, 7, 7],
    [{ function: 23, count: 4, write_count: 121 }, 252, 10],
  ] as const;

  test.each(PDU_SIZES)('of %o are PDUs of %i and %i bytes, and 73 more', (terms, request, reply) => {
    const polls = [{ from: 'plc', to: 'sensor', rate: 1, ...terms }];
    expect(firstPoll({ polls })).toMatchObject({ requestBytes: 73 + request, replyBytes: 73 + reply });
  });

  test('are checked for every function that can be polled', () => {
    expect(PDU_SIZES.map(([terms]) => terms.function)).toEqual(POLLED_FUNCTIONS);
  });

  test("follow the table that a manual's register is in", () => {
    const polls = [10001, 30001, 40001, 300001, 465536].map((register) => ({ ...poll, register }));
    expect(run({ polls }).polls.map((each) => each.function)).toEqual([2, 4, 3, 4, 3]);
  });
});

describe('a master', () => {
  test('starts its first period after the delay, and does not drift', () => {
    expect(firstPoll({ polls: [{ ...poll, rate: 2, delay: '8s' }] }).count).toBe(3);
    expect(firstPoll({ polls: [{ ...poll, rate: 3 }] }).count).toBe(29);
  });

  test('has one request in flight to a slave, and the wait for its turn counts', () => {
    expect(run({ polls: [poll, poll, poll] }).polls.map(({ maxUs }) => maxUs)).toEqual([27.83, 55.66, 83.49]);
  });

  test('asks two slaves at once, one frame and its gap apart', () => {
    const links = [plc, sensor, { ...sensor, between: ['other', 'sw1'] }];
    const { polls } = run({ slaves: { sensor: {}, other: {} }, links, polls: [poll, { ...poll, to: 'other' }] });
    // The longer replies set the pace: (95 + 12) x 0.08 = 8.56 us.
    expect(polls.map(({ maxUs }) => maxUs)).toEqual([27.83, 36.39]);
  });

  test('waits while the slave works for another master', () => {
    const links = [plc, sensor, { ...plc, between: ['hmi', 'sw1'] }];
    const polls = [poll, { ...poll, from: 'hmi' }];
    const result = run({ ...slow('1ms'), adapters: { plc: {}, hmi: {} }, links, polls });
    expect(result.polls.map(({ maxUs }) => maxUs)).toEqual([1027.83, 2027.83]);
  });

  test('skips a turn that comes while the last is open', () => {
    const polls = [{ ...poll, rate: 10 }];
    expect(firstPoll({ ...slow('150ms'), duration: '1s', polls })).toMatchObject({ count: 5, skipped: 4 });
  });

  test('does not take a late reply for the answer to the next request', () => {
    const polls = [{ ...poll, rate: 50_000, timeout: '20us' }];
    const figures = firstPoll({ duration: '1ms', polls });
    expect(figures).toMatchObject({ count: 0, timeouts: 49, meanUs: null, p99Us: null, maxUs: null });
  });

  test('follows a poll that is open at the end to its reply', () => {
    expect(firstPoll({ ...slow('400ms'), duration: '1001ms' })).toMatchObject({ count: 1, maxUs: 400_027.83 });
  });
});

describe('a link that goes down', () => {
  const down = (...outages: object[]) => ({ links: [plc, { ...sensor, down: outages }] });

  test('delays a poll by the retransmission time', () => {
    const result = run(down({ at: '1.9s', for: '200ms' }));
    expect(result.polls[0]).toMatchObject({ count: 9, maxUs: 200_027.83, retransmissions: 1, timeouts: 0 });
    expect(lane(result, 'sw1', 'sensor').lost).toBe(1);
  });

  test('doubles the wait at each further attempt', () => {
    // Sent at 2 s, then 50, 100 and 200 ms apart.
    const figures = firstPoll({ ...down({ at: '2s', for: '300ms' }), retransmit: '50ms' });
    expect(figures).toMatchObject({ maxUs: 350_027.83, retransmissions: 3 });
  });

  test('loses a reply that is on the wire, which the slave sends again', () => {
    const result = run(down({ at: '2000015us', for: '1us' }));
    expect(result.polls[0]!.maxUs).toBe(200_027.83);
    expect([lane(result, 'sw1', 'sensor').lost, lane(result, 'sensor', 'sw1').lost]).toEqual([0, 1]);
  });

  test('times polls out, in whatever order and overlap the outages are written', () => {
    const outages = [{ at: '7.5s' }, { at: '2.5s', for: '100ms' }, { at: '1.5s', for: '3.4s' }];
    expect(firstPoll(down(...outages))).toMatchObject({ count: 4, timeouts: 5 });
  });
});

describe('the 99th percentile', () => {
  const withOutages = (count: number) => {
    const down = Array.from({ length: count }, (_, index) => ({ at: `${index + 1}s`, for: '1ms' }));
    return firstPoll({ duration: '201s', links: [plc, { ...sensor, down }] }).p99Us!;
  };

  test('leaves out the slowest 2 of 200, and is at most 0.5 % too high', () => {
    expect(withOutages(2)).toBeGreaterThanOrEqual(27.83);
    expect(withOutages(2)).toBeLessThan(27.83 * 1.0051);
  });

  test('takes in the third slowest', () => {
    expect(withOutages(3)).toBe(200_027.83);
  });
});

describe('the series', () => {
  const observe = (every: string) => [{ metric: 'modbus_latency', on: 'plc', every }];

  test('has the mean, the maximum and the misses of each interval', () => {
    const links = [plc, { ...sensor, down: [{ at: '2s', for: '1ms' }, { at: '4s' }] }];
    expect(run({ duration: '5s', links, observe: observe('2s') }).series[0]!.points).toEqual([
      { atMs: 2000, count: 1, meanUs: 27.83, maxUs: 27.83, missed: 0 },
      { atMs: 4000, count: 2, meanUs: 100_027.83, maxUs: 200_027.83, missed: 0 },
      { atMs: 5000, count: 0, meanUs: null, maxUs: null, missed: 1 },
    ]);
  });

  test('widens its intervals to stay within 2000 points', () => {
    const { everyMs, points } = run({ duration: '10000s', observe: observe('1s') }).series[0]!;
    expect([everyMs, points.length]).toEqual([5000, 2000]);
  });
});
