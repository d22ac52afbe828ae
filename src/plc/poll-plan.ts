import { type Channel, isInput, wordsOf } from '../io/channel.ts';
import type { Device } from '../io/device.ts';
import { addressesBits, FunctionCode } from '../io/transaction.ts';

/** Up to this many unused addresses cost less than a request of their own. */
const LONGEST_GAP = 16;

export const endOf = (channel: Channel): number => channel.wire.address + wordsOf(channel);

/** Inputs before outputs, and bits before words. */
const turnOf = ({ type, wire }: Channel): number =>
  (isInput(type) ? 0 : 2) + (addressesBits(wire.functionCode) ? 0 : 1);

const inPollingOrder = (a: Channel, b: Channel): number =>
  turnOf(a) - turnOf(b) ||
  a.wire.unit - b.wire.unit ||
  a.wire.functionCode - b.wire.functionCode ||
  a.wire.address - b.wire.address;

const follows = ({ wire }: Channel, before: Channel): boolean =>
  wire.unit === before.wire.unit && wire.functionCode === before.wire.functionCode && wire.address <= endOf(before);

function longestRequest({ limits }: Device, channel: Channel): number {
  const { functionCode } = channel.wire;
  if (functionCode === FunctionCode.WriteSingleCoil || functionCode === FunctionCode.WriteSingleRegister) return 1;
  return [limits.readBits, limits.readWords, limits.writeBits, limits.writeWords][turnOf(channel)]!;
}

/** Stretches of neighbouring addresses that begin and end with a channel in use, each small enough for a request. */
export function runsOf(device: Device, inUse: ReadonlySet<Channel>): Channel[][] {
  const ordered = device.channels.toSorted(inPollingOrder);
  const runs: Channel[][] = [];
  let run: Channel[] | undefined;
  let gap: Channel[] = [];
  for (const [index, channel] of ordered.entries()) {
    if (run && !follows(channel, ordered[index - 1]!)) run = undefined;
    if (!inUse.has(channel)) {
      gap.push(channel);
      continue;
    }
    const longestGap = device.hasSettings && !isInput(channel.type) ? 0 : LONGEST_GAP;
    const near = run && channel.wire.address - endOf(run.at(-1)!) <= longestGap;
    if (run && near && endOf(channel) - run[0]!.wire.address <= longestRequest(device, channel))
      run.push(...gap, channel);
    else {
      run = [channel];
      runs.push(run);
    }
    gap = [];
  }
  return runs;
}
