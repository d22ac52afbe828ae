import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { UserError } from '../../core/errors.ts';
import { commonNodeKeys } from '../../devices/profile.ts';
import type { RackNode } from '../rack.ts';
import type { PointRow } from './config-views.ts';
import { checked } from './input.ts';
import { matchModules, modulesOf, type NodeDocument } from './node-document.ts';
import type { Reconfigurer } from './reconfigurer.ts';

const exportSchema = z.strictObject({
  formatVersion: z.literal(1),
  node: z.looseObject({
    modules: z.array(z.union([z.string(), z.int(), z.looseObject({})])).optional(),
    // As a path, it could name any file on this machine.
    points: z.array(z.looseObject({})).optional(),
  }),
  settings: z.record(z.string(), z.number()).default({}),
});
export type ExportedNode = z.output<typeof exportSchema>;

/** A node's name and where it listens belong to the bench, and do not travel. */
const part = (document: NodeDocument, ofBench: boolean): NodeDocument =>
  Object.fromEntries(Object.entries(document).filter(([key]) => Object.hasOwn(commonNodeKeys, key) === ofBench));

/** Undefined for a device that is not a register map. */
export const pointsOf = ({ definition }: RackNode): PointRow[] | undefined =>
  'points' in definition ? (definition.points as PointRow[]) : undefined;

export function exportNode({ node, powered }: Reconfigurer): ExportedNode {
  const points = pointsOf(powered);
  return {
    formatVersion: 1,
    node: { ...part(node.document, false), ...(points && { points }) },
    settings: powered.door.device.retained?.() ?? {},
  };
}

/** All of it takes effect and is saved, or none. */
export function importNode(reconfigurer: Reconfigurer, content: unknown): void {
  const { node, store } = reconfigurer;
  reconfigurer.allow();
  const given = checked(content, exportSchema, 'an exported configuration');
  const document = { ...part(node.document, true), ...part(given.node, false) };
  const { device } = reconfigurer.tryOut(document).door;
  const delivered = device.retained?.() ?? {};
  device.restore?.(given.settings);
  const taken = device.retained?.() ?? {};
  const refused = Object.entries(given.settings).find(([key, value]) => !isDeepStrictEqual(taken[key], value));
  if (refused) throw new UserError(`the device has no setting "${refused[0]}" that can be ${refused[1]}`);

  reconfigurer.prepareToSave();
  const moves = matchModules(modulesOf(node.document), modulesOf(document));
  const { edits, retained } = node;
  node.edit(document, moves);
  node.retained = Object.fromEntries(Object.entries(taken).filter(([key, value]) => value !== delivered[key]));
  try {
    store.save();
  } catch (error) {
    Object.assign(node, { edits, retained });
    throw error;
  }
  reconfigurer.renew(moves);
  reconfigurer.conclude(`configuration imported, and saved to ${node.file}`);
}
