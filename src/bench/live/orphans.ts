import { formatProblem, UserError } from '../../core/errors.ts';
import type { Channel } from '../../io/channel.ts';
import type { Scenario } from '../../scenario/load.ts';
import { channelOf } from '../points/addressing.ts';
import { Rack } from '../rack.ts';
import type { LiveNode } from './live-node.ts';

export interface AliasReview {
  /** By alias: why it has no channel any more. */
  readonly orphans: ReadonlyMap<string, string>;
  /** Aliases whose numbers now lead to another channel, though theirs is still on the rail. */
  readonly shifts: readonly string[];
}

function attempt(find: () => Channel): Channel | string {
  try {
    return find();
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return error.problems[0]!.message;
  }
}

/** Compares where a scenario's aliases lead on the edited nodes with where they lead in the node files. */
export function reviewAliases({ outline, root }: Scenario, nodes: readonly LiveNode[]): AliasReview {
  const orphans = new Map<string, string>();
  const shifts: string[] = [];
  for (const node of nodes.filter(({ edits }) => edits)) {
    const [saved, edited] = new Rack([node.source, node].map(({ entry }) => ({ name: node.name, entry }))).nodes;
    const { origins } = node;
    for (const side of ['inputs', 'outputs'] as const) {
      for (const [name, entry] of root.get(side).fields) {
        const { type, ...alias } = outline[side]![name]!;
        if (type === 'plc' || (alias.node ?? node.name) !== node.name) continue;
        const [before, now] = [saved!, edited!].map((on) => attempt(() => channelOf({ type, ...alias }, entry, on)));
        if (typeof before !== 'object') continue;
        const orphan = (why: string) =>
          orphans.set(name, formatProblem({ message: `"${name}" has lost its channel: ${why}`, at: entry.at }));
        if (typeof now !== 'object') {
          orphan(now!);
          continue;
        }
        const origin = origins.length === 0 ? now.slot : origins[now.slot];
        const unplugged = origins.length > 0 && !origins.includes(before.slot);
        // A new module in the place of an unplugged one inherits its aliases; a neighbour that moves up does not.
        if (unplugged && origin !== null) orphan(`its ${before.article} was unplugged from slot ${before.slot}`);
        else if (!unplugged && (origin !== before.slot || now.index !== before.index)) {
          shifts.push(`"${name}" is now ${now.code} in slot ${now.slot}, which is not the channel that it was`);
        }
      }
    }
  }
  return { orphans, shifts };
}
