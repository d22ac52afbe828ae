import { UserError } from '../core/errors.ts';
import { formatEndpoint, LOOPBACK } from '../protocols/listen.ts';
import { type FieldbusSettings, settingsOf } from '../protocols/listen-schema.ts';
import { type BindingContext, PROTOCOLS, type Protocol } from './listeners-protocols.ts';
import type { Rack, RackNode } from './rack.ts';

const MODBUS_PORT = 502;

/** One binding that is to be open. */
export interface Placement {
  readonly node: RackNode;
  readonly protocol: Protocol;
  readonly settings: BindingContext['settings'];
  /** Equal for placements that one open binding can serve in turn. */
  readonly identity: string;
}

export interface PlanOptions extends FieldbusSettings {
  /** A node's own address, above every other setting. It is asked again at each change. */
  readonly hostOf?: ((node: string) => string | undefined) | undefined;
}

const given = (settings: FieldbusSettings): FieldbusSettings =>
  Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined));

const onSocket = ({ medium }: Protocol): boolean => medium === 'tcp' || medium === 'udp';

/** Which protocols each node speaks, and where. Without any named, it is Modbus TCP. */
export function planBindings({ nodes }: Rack, options: PlanOptions): Placement[] {
  const wishes = nodes.flatMap((node) => {
    const own = settingsOf(node.definition.listen);
    // An option overrides a lone node's file; among several nodes it cannot, or they would all share one address.
    const merged = nodes.length === 1 ? { ...own, ...given(options) } : { ...given(options), ...own };
    const named = PROTOCOLS.some(({ key }) => merged[key] !== undefined);
    const host = options.hostOf?.(node.name) ?? merged.host ?? LOOPBACK;
    const settings = { ...(!named && { port: MODBUS_PORT }), ...merged, host };
    return PROTOCOLS.filter(({ key }) => settings[key] !== undefined).map((protocol) => ({
      node,
      protocol,
      settings,
      fixed: nodes.length === 1 || own[protocol.key] !== undefined,
    }));
  });

  // Places that files name come first, so that a port counted on from an option does not take one of them.
  const holders = new Map<string, Pick<Placement, 'node' | 'protocol'>>();
  for (const wish of wishes.toSorted((a, b) => Number(b.fixed) - Number(a.fixed))) {
    const { node, protocol, fixed } = wish;
    const { key, medium } = protocol;
    if (wish.settings[key] === 0) continue;
    const holder = () => holders.get(`${medium} ${placeOf(wish)}`);
    while (holder() && !fixed && onSocket(protocol)) {
      wish.settings = { ...wish.settings, [key]: Number(wish.settings[key]) + 1 };
    }
    const rival = holder();
    if (rival) {
      const both =
        rival.node === node ? `${rival.protocol.name} and ${protocol.name}` : `${node.name} and an earlier node`;
      throw new UserError(`${both} both listen on ${placeOf(wish)}; give each its own`, node.definition.at);
    }
    holders.set(`${medium} ${placeOf(wish)}`, wish);
  }

  return wishes.map(({ node, protocol, settings }) => {
    protocol.check?.(node, settings);
    const rest = protocol.uses?.map((key) => settings[key]);
    return {
      node,
      protocol,
      settings,
      identity: JSON.stringify([protocol.key, placeOf({ protocol, settings }), rest]),
    };
  });
}

function placeOf({ protocol, settings }: Pick<Placement, 'protocol' | 'settings'>): string {
  const place = settings[protocol.key];
  return onSocket(protocol) ? formatEndpoint({ host: settings.host, port: Number(place) }) : String(place);
}
