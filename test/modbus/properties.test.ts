import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Outcome } from '../../src/io/transaction.ts';
import { decodeReply, encodeRequest } from '../../src/protocols/modbus/client-pdu.ts';
import { LARGE_NODE, TestNode, transaction } from '../support/modbus-node.ts';
import { bytes, eventually, frame, probe, probeReply, serve, spaced, TestSession } from '../support/modbus-wire.ts';

const SEED = 750_362;
const word = fc.integer({ min: 0, max: 0xffff });

/** Most addresses are illegal, so chance is steered to the edges of the areas and to the registers. */
const EDGES = [0, 0x100, 0x200, 0x400, 0x1000, 0x1030, 0x2000, 0x2030, 0x6000, 0x62fc, 0x7000, 0x8000, 0x85f8, 0x9000];
const nearEdge = fc.tuple(fc.constantFrom(...EDGES), fc.integer({ min: -20, max: 20 }));
const address = fc.oneof(word, { weight: 5, arbitrary: nearEdge.map(([edge, offset]) => (edge + offset) & 0xffff) });
const count = fc.oneof(fc.constant(1), fc.integer({ min: 1, max: 120 }));

const request = fc
  .record({
    functionCode: fc.constantFrom(1, 2, 3, 4, 5, 6, 11, 15, 16, 22, 23),
    readAddress: address,
    readCount: count,
    writeAddress: address,
    writeCount: count,
    written: fc.array(fc.oneof(word, fc.constantFrom(0, 1, 0xaa55)), { minLength: 2, maxLength: 8 }),
  })
  .map((fields) => {
    const { functionCode } = fields;
    const readCount = functionCode <= 4 || functionCode === 23 ? fields.readCount : 0;
    const writeCount = [15, 16, 23].includes(functionCode) ? fields.writeCount : +[5, 6, 22].includes(functionCode);
    return { ...fields, readCount, writeCount };
  });

const framed = (pdu: Uint8Array) => bytes(frame(spaced(Buffer.from(pdu))));
const goodFrame = request.map((fields) => {
  const pdu = Buffer.alloc(260);
  return framed(pdu.subarray(0, encodeRequest(pdu, 0, transaction(fields))));
});
const anyPdu = fc.tuple(fc.nat(24), fc.uint8Array()).map(([code, data]) => Uint8Array.of(code, ...data));
const damagedFrame = fc.tuple(goodFrame, fc.nat(), fc.nat(255)).map(([good, at, byte]) => {
  const damaged = Buffer.from(good);
  damaged[at % damaged.length] = byte;
  return damaged;
});
const soundFrames = fc.array(fc.oneof(goodFrame, anyPdu.map(framed)), { minLength: 1 });
const anyBytes = fc.array(fc.oneof(goodFrame, anyPdu.map(framed), damagedFrame, fc.uint8Array({ maxLength: 300 })));
const cuts = fc.array(fc.nat());

function cut(parts: Uint8Array[], places: number[]): Buffer[] {
  const stream = Buffer.concat(parts);
  const ends = [...places.map((place) => place % (stream.length + 1)).sort((a, b) => a - b), stream.length];
  return ends.map((end, index) => stream.subarray(ends[index - 1] ?? 0, end));
}

test('any bytes, cut anywhere, never crash or wedge a session', async () => {
  const property = fc.property(anyBytes, cuts, (parts, places) => {
    const master = new TestSession();
    master.send(...cut(parts, places));
    // A frame left unfinished swallows the master's next tries, but for no more than the longest frame's length.
    const replies = Array.from({ length: 24 }, () => master.send(probe(0x4242)));
    expect(replies.at(-1)).toBe(probeReply(0x4242));
  });
  await fc.assert(property, { seed: SEED, numRuns: 500 });
});

test('any bytes, cut anywhere, leave the server serving and free their slot', async () => {
  const { door, master } = await serve();
  const property = fc.property(anyBytes, cuts, async (parts, places) => {
    const { socket } = await master();
    for (const chunk of cut(parts, places)) await new Promise((resolve) => socket.write(chunk, resolve));
    socket.end();
    await eventually(() => door.connections).toBe(0);
  });
  await fc.assert(property, { seed: SEED, numRuns: 60 });
  expect(await (await master()).ask(probe())).toBe(probeReply());
});

test('sound frames get one reply each, the same wherever the stream is cut', async () => {
  const property = fc.property(soundFrames, cuts, (frames, places) => {
    const whole = new TestSession();
    expect(new TestSession().send(...cut(frames, places))).toBe(whole.send(...frames));
    expect(whole.writes).toHaveLength(frames.length);
  });
  await fc.assert(property, { seed: SEED, numRuns: 300 });
});

test('a request has the same effect and result over the wire as straight through the door', async () => {
  const [near, far] = [new TestNode(LARGE_NODE), new TestSession(new TestNode(LARGE_NODE))];
  const property = fc.property(request, (fields) => {
    const [direct, remote] = [transaction(fields), transaction(fields)];
    const pdu = Buffer.alloc(260);
    const reply = bytes(far.send(framed(pdu.subarray(0, encodeRequest(pdu, 0, remote)))));
    const outcome = near.door.serve(direct);
    const overLimit = outcome === Outcome.TooManyRegisters;
    expect(decodeReply(reply, 7, reply.length, remote)).toBe(overLimit ? Outcome.BadData : outcome);
    expect(`${remote.read} ${far.node.outputs}`).toBe(`${direct.read} ${near.outputs}`);
  });
  await fc.assert(property, { seed: SEED, numRuns: 2000 });
});

function nodeWithInputs() {
  const node = new TestNode(LARGE_NODE);
  const { inputs } = node.door.device.image;
  inputs.set(inputs.map((_, index) => 0x5a5a ^ (index * 257)));
  return { node, inputs, before: inputs.slice() };
}

test('no request changes an input, and a refused one changes no output', async () => {
  const { node, inputs, before } = nodeWithInputs();
  const property = fc.property(request, (fields) => {
    const outputs = `${node.outputs}`;
    if (typeof node.request(fields) === 'string') expect(`${node.outputs}`).toBe(outputs);
    expect(`${inputs}`).toBe(`${before}`);
  });
  await fc.assert(property, { seed: SEED, numRuns: 3000 });
});

test.each([5, 6, 15, 16, 22, 23])('function %d changes no input at any of the 65536 addresses', (functionCode) => {
  const { node, inputs, before } = nodeWithInputs();
  const writeCount = [15, 16, 23].includes(functionCode) ? 3 : 1;
  const write = transaction({ functionCode, writeCount, readCount: +(functionCode === 23), written: [1, 0xfffe, 7] });
  for (write.writeAddress = 0; write.writeAddress <= 0xffff; write.writeAddress++) node.door.serve(write);
  expect(inputs).toEqual(before);
  expect(node.outputs.some(Boolean)).toBe(true);
});
