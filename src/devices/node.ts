import { parse } from 'node:path';
import { type SourcePosition, suggest } from '../core/errors.ts';
import type { Entry } from '../files/entry.ts';
import type { ListenKeys } from '../protocols/listen-schema.ts';
import type { DeviceProfile, NodePlan } from './profile.ts';
import { wago750352, wago750362 } from './wago/profile.ts';

export const PROFILES: readonly DeviceProfile[] = [wago750362, wago750352];
const DEFAULT_PROFILE = wago750362;

export const nodeSchema = DEFAULT_PROFILE.schema;

/** A node file, checked. */
export interface NodeDefinition extends NodePlan {
  name: string;
  device: string;
  profile: DeviceProfile;
  listen: ListenKeys | undefined;
  at: SourcePosition;
}

/** Reads a loaded node file, or a node written inline in a scenario. */
export function readNode(entry: Entry): NodeDefinition {
  const profile = profileNamed(entry.get('device'));
  const { name = parse(entry.at.file).name, listen } = entry.parse(profile.schema, 'the node');
  return { name, device: profile.name, profile, listen, at: entry.at, ...profile.read(entry) };
}

function profileNamed(device: Entry): DeviceProfile {
  // What is not text is left to the schema, which says what it should be.
  if (typeof device.content !== 'string') return DEFAULT_PROFILE;
  const profile = PROFILES.find(({ name }) => name === device.content);
  if (profile) return profile;
  const names = PROFILES.map(({ name }) => name);
  throw device.error(`unknown device "${device.content}"; ${suggest(device.content, names)}`);
}
