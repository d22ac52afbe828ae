import { parse } from 'node:path';
import { z } from 'zod';
import { type SourcePosition, suggest } from '../core/errors.ts';
import type { Entry } from '../files/entry.ts';
import type { ListenKeys } from '../protocols/listen-schema.ts';
import { adam4000 } from './adam/profile.ts';
import { beckhoffBk9000 } from './beckhoff/profile.ts';
import { type Pair, readPairs } from './pairs.ts';
import type { DeviceProfile, NodePlan } from './profile.ts';
import { registerMap } from './register-map/profile.ts';
import { wago750352, wago750362 } from './wago/profile.ts';

export const PROFILES: readonly DeviceProfile[] = [wago750362, wago750352, beckhoffBk9000, adam4000, registerMap];
const DEFAULT_PROFILE = wago750362;

export const nodeSchema = z.union(PROFILES.map(({ schema }) => schema));

/** A node file, checked. */
export interface NodeDefinition extends NodePlan {
  name: string;
  device: string;
  profile: DeviceProfile;
  listen: ListenKeys | undefined;
  pairs: readonly Pair[];
  at: SourcePosition;
}

/** Reads a loaded node file, or a node written inline in a scenario. */
export function readNode(entry: Entry): NodeDefinition {
  const profile = profileNamed(entry.get('device'));
  const { name = parse(entry.at.file).name, listen } = entry.parse(profile.schema, 'the node');
  const plan = profile.read(entry);
  const pairs = readPairs(entry.get('pairs'), plan.channels);
  return { name, device: profile.name, profile, listen, pairs, at: entry.at, ...plan };
}

function profileNamed(device: Entry): DeviceProfile {
  if (!device.exists) return DEFAULT_PROFILE;
  const profile = PROFILES.find(({ name }) => name === device.content);
  if (profile) return profile;
  const written = device.isMap || device.isList ? JSON.stringify(device.value) : String(device.content);
  const names = PROFILES.map(({ name }) => name);
  throw device.error(`unknown device "${written}"; ${suggest(written, names)}`);
}
