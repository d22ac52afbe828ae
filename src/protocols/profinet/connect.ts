import { hex } from '../../io/hex.ts';
import { BLOCK_HEADER, BlockType, block, RESPONSE, readBlock } from './blocks.ts';
import { ascii, fromHex, join, padded, quoted, type Reader, u16, uuid } from './bytes.ts';
import { PROFINET } from './ethernet.ts';
import { demand, Problem, Refusal } from './status.ts';

/** The unit of cycle times and of the cycle counter. */
export const CLOCK_MS = 0.03125;
export const MOST_CYCLIC_DATA = 1440;
const LONGEST_HOLD_MS = 1920;
const LARGEST_ALARM = 200;
export const DEVICE_ALARM_REFERENCE = 1;

const RelationType = { Controller: 1, Supervisor: 6 } as const;
const Direction = { Input: 1, Output: 2 } as const;

export interface Place {
  readonly api: number;
  readonly slot: number;
  readonly subslot: number;
}

export interface Placement extends Place {
  readonly offset: number;
}

export interface RelationTerms {
  readonly type: number;
  readonly id: string;
  readonly sessionKey: number;
  readonly mac: string;
  readonly object: string;
  readonly activityTimeoutMs: number;
  /** In quotes. */
  readonly name: string;
}

/** One direction of cyclic data. */
export interface Iocr {
  readonly direction: number;
  readonly reference: number;
  readonly length: number;
  readonly frameId: number;
  readonly periodMs: number;
  readonly holdMs: number;
  readonly tag: number;
  readonly data: readonly Placement[];
  readonly consumerStatuses: readonly Placement[];
}

export interface AlarmTerms {
  readonly timeoutMs: number;
  readonly retries: number;
  readonly reference: number;
  readonly tag: number;
}

/** A submodule as the controller's project has it. */
export interface Expected extends Place {
  readonly moduleIdent: number;
  readonly ident: number;
  readonly inputLength: number;
  readonly outputLength: number;
}

export interface CyclicTerms {
  readonly input: Iocr;
  readonly output: Iocr;
  readonly alarms: AlarmTerms;
  readonly expected: readonly Expected[];
}

export interface ConnectRequest {
  readonly relation: RelationTerms;
  /** A tool that only reads records has none. */
  readonly cyclic: CyclicTerms | undefined;
}

const within = (value: number, least: number, most: number): boolean => value >= least && value <= most;

function readRelation(fields: Reader): RelationTerms {
  const terms = {
    type: fields.u16(),
    id: fields.uuid(),
    sessionKey: fields.u16(),
    mac: fields.mac(),
    object: fields.uuid(),
    activityTimeoutMs: 100 * fields.skip(4).u16(),
    name: quoted(fields.bytes(fields.skip(2).u16())),
  };
  const known = terms.type === RelationType.Controller || terms.type === RelationType.Supervisor;
  demand(known, Problem.RelationBlock + 4, `connections of type ${hex(terms.type)} are not supported`);
  demand(within(terms.activityTimeoutMs, 100, 100_000), Problem.RelationBlock + 10, 'a bad activity timeout');
  return terms;
}

function readIocr(fields: Reader): Iocr {
  const [direction, reference] = [fields.u16(), fields.u16()];
  const rtClass = fields.skip(2).u32() & 15;
  const [length, proposedId] = [fields.u16(), fields.u16()];
  const periodMs = fields.u16() * fields.u16() * CLOCK_MS;
  const holdMs = fields.skip(10).u16() * periodMs;
  const tag = fields.u16();
  const apis = fields.skip(6).list(() => {
    const api = fields.u32();
    const place = () => ({ api, slot: fields.u16(), subslot: fields.u16(), offset: fields.u16() });
    return { data: fields.list(place), statuses: fields.list(place) };
  });
  const frameId =
    direction === Direction.Output && proposedId === 0xffff ? (rtClass === 1 ? 0xc000 : 0x8000) : proposedId;
  demand(within(direction, 1, 2), Problem.IocrBlock + 4, 'multicast data is not supported');
  demand(within(rtClass, 1, 2), Problem.IocrBlock + 7, 'only RT is supported, not IRT or RT over UDP');
  demand(within(length, 40, MOST_CYCLIC_DATA), Problem.IocrBlock + 8, `a cyclic frame cannot hold ${length} bytes`);
  demand(within(frameId, 0x8000, 0xfbff), Problem.IocrBlock + 9, `${hex(frameId)} is not the ID of an RT frame`);
  demand(within(periodMs, 1, 512), Problem.IocrBlock + 11, `the update time must be 1 to 512 ms, not ${periodMs}`);
  const holds = within(holdMs, periodMs, LONGEST_HOLD_MS);
  demand(holds, Problem.IocrBlock + 16, `the watchdog must be one cycle to ${LONGEST_HOLD_MS} ms, not ${holdMs}`);
  const [data, consumerStatuses] = [apis.flatMap(({ data }) => data), apis.flatMap(({ statuses }) => statuses)];
  return { direction, reference, length, frameId, periodMs, holdMs, tag, data, consumerStatuses };
}

function readAlarmTerms(fields: Reader): AlarmTerms {
  const timeoutMs = 100 * fields.skip(8).u16();
  const terms = { timeoutMs, retries: fields.u16(), reference: fields.u16(), tag: fields.skip(4).u16() };
  demand(timeoutMs > 0, Problem.AlarmBlock + 7, 'an alarm timeout of 0');
  demand(within(terms.retries, 3, 15), Problem.AlarmBlock + 8, `alarms take 3 to 15 retries, not ${terms.retries}`);
  return terms;
}

function readExpectedModule(fields: Reader): Expected[] {
  const module = { api: fields.u32(), slot: fields.u16(), moduleIdent: fields.u32() };
  return fields.skip(2).list(() => {
    const submodule = { ...module, subslot: fields.u16(), ident: fields.u32(), inputLength: 0, outputLength: 0 };
    for (let descriptions = (fields.u16() & 3) === 3 ? 2 : 1; descriptions > 0; descriptions--) {
      submodule[fields.u16() === Direction.Output ? 'outputLength' : 'inputLength'] = fields.u16();
      fields.skip(2);
    }
    return submodule;
  });
}

export function readConnect(blocks: Reader): ConnectRequest {
  const first = readBlock(blocks);
  demand(first.type === BlockType.Relation, Problem.RelationBlock, 'the AR block is not the first');
  const relation = readRelation(first.fields);
  if (relation.type === RelationType.Supervisor && blocks.left === 0) return { relation, cyclic: undefined };

  const iocrs: Iocr[] = [];
  const expected: Expected[] = [];
  let alarms: AlarmTerms | undefined;
  while (blocks.left > 0) {
    const { type, fields } = readBlock(blocks);
    if (type === BlockType.Iocr) iocrs.push(readIocr(fields));
    else if (type === BlockType.AlarmChannel) alarms = readAlarmTerms(fields);
    else if (type === BlockType.Expected) expected.push(...fields.list(() => readExpectedModule(fields)).flat());
    else throw new Refusal(Problem.UnknownBlock, `blocks of type ${hex(type)} are not supported`);
  }
  const [input, output] = [Direction.Input, Direction.Output].map((way) =>
    iocrs.find((each) => each.direction === way),
  );
  demand(input && output && iocrs.length === 2, Problem.IocrMissing, 'it takes one input frame and one output frame');
  demand(alarms, Problem.AlarmChannelMissing, 'the alarm block is missing');
  return { relation, cyclic: { input, output, alarms, expected } };
}

export function connectResponse({ relation, cyclic }: ConnectRequest, mac: string): Buffer {
  const { type, id, sessionKey } = relation;
  const accepted = block(BlockType.Relation + RESPONSE, [
    u16(type),
    uuid(id),
    u16(sessionKey),
    fromHex(mac),
    u16(PROFINET),
  ]);
  if (!cyclic) return accepted;
  const iocrs = [cyclic.input, cyclic.output].map(({ direction, reference, frameId }) =>
    block(BlockType.Iocr + RESPONSE, [u16(direction, reference, frameId)]),
  );
  const alarms = block(BlockType.AlarmChannel + RESPONSE, [u16(1, DEVICE_ALARM_REFERENCE, LARGEST_ALARM)]);
  return join(accepted, ...iocrs, alarms);
}

export const serverBlock = (station: string): Buffer =>
  block(BlockType.Server, [padded(join(u16(station.length), ascii(station)), 4, BLOCK_HEADER)]);
