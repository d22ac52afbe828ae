import { z } from 'zod';
import { oneOrMore, unitId, word } from '../../files/schemas.ts';
import { hex } from '../../io/hex.ts';
import { checkOptions } from '../checks/ledger.ts';
import { stepKind } from './step.ts';

const probeSchema = z.strictObject({
  node: z.string().optional(),
  unit_id: unitId.optional().describe('On a node of several units; the first unless given'),
  register: word.optional().describe('The wire address of a word'),
  bit: word.optional().describe('The wire address of a bit'),
  count: z.int().min(1).max(2000).optional(),
  write: word.optional().describe("Writes one of the device's own registers"),
  expect: oneOrMore(word).optional().describe('The values that must be read'),
  exception: z.int().min(1).max(11).optional().describe('The exception that must be answered'),
  label: checkOptions.label,
  requirement: checkOptions.requirement,
});

export const probeStep = stepKind(
  { probe: probeSchema.describe("One request of the bench's own to a node") },
  ({ probe }, entry, context) => {
    const { node, register, bit, write, exception = 0, label, requirement } = probe;
    if ((register === undefined) === (bit === undefined)) throw entry.error('a probe takes either "register" or "bit"');
    if (probe.expect !== undefined && (write !== undefined || exception)) {
      throw entry.error('"expect" is for a read that is served; it cannot go with "write" or "exception"');
    }
    const values = probe.expect === undefined ? undefined : [probe.expect].flat();
    const [address, count] = [register ?? bit!, probe.count ?? values?.length ?? 1];
    const send = context.rig.prepareProbe(
      { node, unit: probe.unit_id, bits: bit !== undefined, address, count, write },
      entry.at,
    );
    const answer = (code: number, read: readonly number[] | undefined) =>
      code ? `exception ${code}` : read?.length ? read.join(', ') : 'no exception';

    const wanted = answer(exception, values);
    const expected = `${bit === undefined ? 'register' : 'bit'} ${hex(address)} gives ${wanted}`;
    const check = context.declare({ kind: 'probe', expected, label, requirement, at: entry.at });
    return {
      start() {
        const reply = send();
        const actual = answer(reply.exception, values && reply.values);
        if (actual === wanted) check.decide({ verdict: 'PASS', actual });
        else check.decide({ verdict: 'FAIL', actual, reason: 'the node gave another answer' });
      },
    };
  },
);
