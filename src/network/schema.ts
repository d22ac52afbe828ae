import { z } from 'zod';
import { duration, positiveDuration, text } from '../files/schemas.ts';
import { FunctionCode } from '../io/transaction.ts';
import { DEFAULT_OVERHEAD, FULL_FRAME } from './frame-sizes.ts';

/** Diagnostics belong to a serial line, and move no process data. */
export const POLLED_FUNCTIONS = Object.values(FunctionCode).filter((code) => code !== FunctionCode.Diagnostics);

const ip = z
  .ipv4({ error: 'an IPv4 address such as 10.0.0.1' })
  .optional()
  .describe('A label: nothing is ever sent to it');

export const adapterSchema = z.strictObject({ ip });

export const switchSchema = z.strictObject({
  buffer: z.int().min(1).max(64_000_000).optional().describe('Bytes that may wait at each port; 128000 unless given'),
  latency: duration.optional().describe('From the end of a frame until it is queued at the next port; 0 unless given'),
});

export const slaveSchema = z.strictObject({
  ip,
  unit_id: z.int().min(0).max(255).optional().describe('The Modbus unit identifier, as a label'),
  processing: duration.optional().describe('How long it works on each request, one at a time; 0 unless given'),
  node: text.optional().describe("In a scenario: the node that this slave stands for; the slave's name unless given"),
});

const outageSchema = z.strictObject({
  at: duration.describe('When the link goes down'),
  for: positiveDuration.optional().describe('How long it stays down; to the end unless given'),
});

export const linkSchema = z.strictObject({
  between: z.array(text).length(2, { error: 'two names, such as [plc, sw1]' }).describe('The two ends'),
  speed: z.number().min(0.001).max(1_000_000).default(100).describe('Mb/s, in each direction'),
  length: z.number().min(0).max(1_000_000).default(0).describe('Metres'),
  loss: z.number().min(0).max(1).default(0).describe('The chance that a frame is lost: 0.01 is one in a hundred'),
  down: z.array(outageSchema).default([]).describe('Times at which the link carries nothing'),
});

export const limitsSchema = z
  .strictObject({
    mean: positiveDuration.optional().describe('The most that the mean latency may be'),
    p99: positiveDuration.optional().describe('The most that the 99th percentile may be'),
    max: positiveDuration.optional().describe('The most that any one poll may take'),
  })
  .refine((limits) => Object.values(limits).some(Boolean), { error: 'a map with mean, p99 or max in it' });

export const pollSchema = z.strictObject({
  name: text.optional().describe('What the report calls it'),
  from: text.describe('The adapter that asks'),
  to: text.describe('The slave that answers'),
  register: z.int().min(0).max(465_536).optional().describe('The first address as a manual gives it, such as 40001'),
  function: z
    .literal(POLLED_FUNCTIONS)
    .optional()
    .describe('The function code; unless given, the read that goes with the register'),
  count: z.int().min(1).default(1).describe('How many registers or bits'),
  write_count: z.int().min(1).optional().describe('For function 23: how many registers are written'),
  rate: z.number().positive().max(1_000_000).optional().describe('Polls a second'),
  every: positiveDuration.optional().describe('The time between polls, in place of rate'),
  delay: duration.optional().describe('When polling starts; the first poll goes out one period later'),
  timeout: positiveDuration.optional().describe('How long the master waits for a reply; 500ms unless given'),
  limits: limitsSchema.optional().describe("Limits on this poll's latency, laid over those of the file"),
});

export const trafficSchema = z.strictObject({
  name: text.optional().describe('What the report calls it'),
  from: text.describe('The adapter or slave that sends'),
  to: text.describe('The adapter or slave that receives'),
  pattern: z.enum(['constant', 'poisson', 'burst']).default('constant').describe('How the frames are spaced'),
  rate: z.number().positive().optional().describe('Frames a second, on average'),
  mbps: z.number().positive().optional().describe('Mb/s on average, in place of rate'),
  size: z.int().min(64).max(9018).default(FULL_FRAME).describe('Bytes in each Ethernet frame'),
  burst: z.int().min(1).optional().describe('For the pattern burst: how many frames go out back to back'),
  start: duration.optional().describe('When it starts; at 0 unless given'),
  stop: positiveDuration.optional().describe('When it stops; never unless given'),
});

const observationSchema = z.strictObject({
  metric: z.literal('modbus_latency').describe('What is plotted'),
  on: text.describe('The adapter whose polls are plotted'),
  every: positiveDuration.optional().describe('The time that each point covers'),
});

export const settingsSchema = z.strictObject({
  name: text.optional().describe("What the report calls the network; the file's name unless given"),
  seed: z.int().min(0).max(0xffff_ffff).default(0).describe('The seed of loss and of Poisson traffic'),
  overhead: z.int().min(0).max(1000).default(DEFAULT_OVERHEAD).describe('Bytes on the wire around each Modbus PDU'),
  retransmit: positiveDuration.optional().describe("TCP's first retransmission delay; 200ms unless given"),
  limits: limitsSchema.optional().describe('Limits on the latency of every poll'),
});

/** `sw1:` with nothing after it is as good as `sw1: {}`. */
const named = <Options extends z.ZodType>(options: Options) => z.record(z.string(), options.nullable()).default({});

export const networkFileSchema = z.strictObject({
  ...settingsSchema.shape,
  duration: positiveDuration.optional().describe('How long `wago-sim net` runs; a scenario runs for its own time'),
  master: text.optional().describe('In a scenario: the adapter of the built-in PLC; plc unless given'),
  adapters: named(adapterSchema).describe('PLCs, cameras, computers: whatever polls, sends or receives'),
  switches: named(switchSchema).describe('Store-and-forward switches'),
  slaves: named(slaveSchema).describe('Modbus TCP slaves'),
  links: z.array(linkSchema).describe('Full-duplex cables, which may not form a loop'),
  polls: z.array(pollSchema).default([]).describe('Requests that an adapter repeats'),
  traffic: z.array(trafficSchema).default([]).describe('Background traffic, which is never sent again if lost'),
  observe: z.array(observationSchema).default([]).describe('What to plot; every adapter that polls unless given'),
});

export const scenarioNetworkSchema = z
  .union([z.string(), networkFileSchema])
  .describe("A network file, or the same keys inline: the built-in PLC's exchanges go through it");

export type NetworkFile = z.output<typeof networkFileSchema>;
export type Limits = z.output<typeof limitsSchema>;
