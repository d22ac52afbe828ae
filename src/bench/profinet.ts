import { UserError } from '../core/errors.ts';
import type { Binding } from '../protocols/binding.ts';
import { type FieldbusSettings, settingsOf } from '../protocols/listen-schema.ts';
import type { ProfinetCounters } from '../protocols/profinet/counters.ts';
import { type Identity, identityOf, isStationName } from '../protocols/profinet/identity.ts';
import { type Submodule, submodulesOf } from '../protocols/profinet/submodules.ts';
import type { BindingContext } from './listeners-protocols.ts';
import type { RackNode } from './rack.ts';

/** The device ID follows the node file alone, as its GSDML file does, whatever a scenario calls the node. */
function stationOf(
  { name, door, definition }: RackNode,
  settings: FieldbusSettings,
): { identity: Identity; modules: Submodule[] } {
  const identity = { ...identityOf(definition.name, settings), station: identityOf(name, settings).station };
  if (!isStationName(identity.station)) {
    const rule = 'use lower-case letters, digits, hyphens and dots, as in pump-node';
    const fromFile = definition.listen?.profinet_station === identity.station;
    throw new UserError(
      `"${identity.station}" cannot be a PROFINET station name; ${rule}`,
      fromFile ? definition.at : undefined,
    );
  }
  return { identity, modules: submodulesOf(door.device, definition.at) };
}

export async function openProfinet({ node, settings, counters, ...hooks }: BindingContext): Promise<Binding> {
  const station = stationOf(node, settings);
  if (process.platform !== 'linux') throw new UserError('PROFINET needs Linux, for raw Ethernet');
  const { ProfinetBinding } = await import('../protocols/profinet/linux/binding.ts');
  const setup = { ...hooks, ...station, door: node.door, counters: counters as ProfinetCounters };
  return ProfinetBinding.open(settings.profinet!, settings.profinetIp === 'accept', setup);
}

export async function gsdmlOf(node: RackNode): Promise<string> {
  const { name, definition } = node;
  const { gsdml } = await import('../report/gsdml.ts');
  return gsdml({ name, ...stationOf(node, settingsOf(definition.listen)), listings: definition.modules });
}
