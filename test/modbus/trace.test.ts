import { expect, test } from 'vitest';
import { Outcome } from '../../src/io/transaction.ts';
import { exceptionCode, functionName, traceLines } from '../../src/protocols/modbus/index.ts';
import { TestNode, transaction } from '../support/modbus-node.ts';
import { frame, TestSession } from '../support/modbus-wire.ts';

test.each([
  [
    frame('04 0003 0002', 7),
    'REQ id=7 unit=1 FC4 Read Input Registers: read 0x0003 x2 (%IW3 input word)',
    'RSP id=7 unit=1 FC4 Read Input Registers: 0x0000 0x0205',
  ],
  [
    frame('02 0000 000a'),
    'REQ id=1 unit=1 FC2 Read Discrete Inputs: read 0x0000 x10 (%IX0.0 input bit)',
    'RSP id=1 unit=1 FC2 Read Discrete Inputs: 10100000 01',
  ],
  [
    frame('05 0009 ff00'),
    'REQ id=1 unit=1 FC5 Write Single Coil: write 0x0009 x1 (%QX1.1 output bit) = 1',
    'RSP id=1 unit=1 FC5 Write Single Coil: done',
  ],
  [
    frame('16 1000 00ff 0100'),
    'REQ id=1 unit=1 FC22 Mask Write Register: write 0x1000 x1 (watchdog time) AND 0x00FF OR 0x0100',
    'RSP id=1 unit=1 FC22 Mask Write Register: done',
  ],
  [
    frame('17 0200 0001 0000 0001 02 beef'),
    'REQ id=1 unit=1 FC23 Read/Write Multiple Registers: write 0x0000 x1 (%QW0 output word) = 0xBEEF, read 0x0200 x1 (%QW0 output word, read-back mirror)',
    'RSP id=1 unit=1 FC23 Read/Write Multiple Registers: 0xBEEF',
  ],
  [
    frame('0b'),
    'REQ id=1 unit=1 FC11 Get Comm Event Counter',
    'RSP id=1 unit=1 FC11 Get Comm Event Counter: status 0x0000, 0 events',
  ],
  [
    frame('03 0100 0001'),
    'REQ id=1 unit=1 FC3 Read Holding Registers: read 0x0100 x1 (illegal area)',
    'EXC id=1 unit=1 FC3 Read Holding Registers: exception 2 Illegal Data Address (BadAddress)',
  ],
  [
    frame('2b 0e'),
    'RAW 00 01 00 00 00 03 01 2B 0E (BadFunction)',
    'EXC id=1 unit=1 FC43 Unknown Function: exception 1 Illegal Function (BadFunction)',
  ],
  ['0001 0005 0002 01 0b', 'RAW 00 01 00 05 00 02 01 0B (BadProtocol)'],
  ['00'.repeat(300), `RAW ${'00 '.repeat(260)}and 40 more bytes (BadLength)`],
])('trace %#', (request, ...lines) => {
  const master = new TestSession();
  master.node.door.device.image.inputs[4] = 0x0205;
  master.send(request);
  expect(master.trace).toEqual(lines);
});

test('a request with no reply has only its REQ line', () => {
  const request = transaction({ functionCode: 3, readAddress: 0x1010, readCount: 1 });
  expect(traceLines(request, Outcome.Pending, new TestNode().door.device)).toEqual([
    'REQ id=0 unit=0 FC3 Read Holding Registers: read 0x1010 x1 (unassigned register)',
  ]);
});

test('outcomes have their exception codes, and functions their names', () => {
  expect(Object.fromEntries(Object.entries(Outcome).map(([name, outcome]) => [name, exceptionCode(outcome)]))).toEqual({
    Ok: 0,
    DeviceFailure: 4,
    BadProtocol: 0,
    BadLength: 3,
    BadFunction: 1,
    BadAddress: 2,
    BadData: 3,
    TooManyRegisters: 3,
    TooManyBits: 3,
    NoSuchUnit: 11,
    Acknowledge: 5,
    Busy: 6,
    NegativeAcknowledge: 7,
    MemoryParity: 8,
    NoGatewayPath: 10,
    Pending: 0,
  });
  expect([15, 99].map(functionName)).toEqual(['Write Multiple Coils', 'Unknown Function']);
});
