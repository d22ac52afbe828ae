import { z } from 'zod';
import { Entry } from '../../files/entry.ts';
import { word } from '../../files/schemas.ts';
import { faultKinds } from '../../scenario/steps/fault-forms.ts';
import type { FaultKind, HandAction } from '../api.ts';
import { REQUEST } from '../body.ts';
import { HttpError } from '../http-error.ts';
import type { Call, Handlers } from '../router.ts';
import type { Site } from '../site.ts';
import { nodeOf } from './reach.ts';

const MOST_TRACE_ENTRIES = 1000;

const value = z.union([z.number(), z.boolean(), z.string()], { error: 'a number, ON or OFF' });
const duration = z.union([z.number(), z.string()], { error: 'milliseconds, or a time such as "500ms"' });
const ACTIONS = {
  set: { value },
  force: { value },
  toggle: {},
  release: {},
  pulse: { duration, value: value.optional() },
  ramp: { to: z.number(), duration },
} satisfies Record<HandAction['action'], z.ZodRawShape>;
const action = z.enum(Object.keys(ACTIONS) as HandAction['action'][]);

const writeSchema = z.strictObject({
  table: z.enum(['coil', 'holding']),
  address: word,
  value,
  unit: z.int().min(0).max(255).optional(),
});

const count = z.string().regex(/^\d+$/, { error: 'a whole number' }).transform(Number).optional();
const traceSchema = z.strictObject({
  ...{ after: count, functionCode: count, unit: count, limit: count },
  node: z.string().optional(),
  search: z.string().optional(),
  only: z.enum(['exceptions', 'writes', 'reads']).optional(),
});

/** The node or the signal is a form's target, and not among its fields. */
const faultForms = (): FaultKind[] =>
  faultKinds().map(({ type, group, summary, fields }) => ({
    ...{ type, group, description: summary, target: group === 'sensor' ? 'signal' : 'node' },
    fields: fields.flatMap(({ name, description, kind, required, choices }) => {
      if (kind === 'node' || kind === 'signal') return [];
      const numeric = typeof choices?.[0] === 'number';
      return { name, description, required, kind: numeric ? 'number' : kind, choices: choices?.map(String) };
    }),
  }));

async function actionOf(call: Call): Promise<HandAction> {
  const body = await call.body();
  const kind = body.parse(z.object({ action }), 'the action').action;
  return body.parse(z.strictObject({ action, ...ACTIONS[kind] }), `a ${kind} action`) as HandAction;
}

/** Handlers take `site.panel` only after their body has come, as the bench may have been replaced meanwhile. */
export function benchRoutes(site: Site) {
  const channelKey = (call: Call): string => {
    const { kind, module, channel } = call.params;
    const code = `${kind!.toUpperCase()}${module}.${channel}`;
    const node = site.panel.bench.rack.node(nodeOf(site, call), undefined);
    const found = site.panel.channels.on(node).find((each) => each.channel.code === code);
    if (!found) throw new HttpError(404, `${node.name} has no channel ${code}`);
    return found.key;
  };

  return {
    'GET /api/bench': () => site.view,
    'GET /api/node': (call) => site.panel.node(nodeOf(site, call)),
    'GET /api/signals': () => site.panel.signals(),
    'GET /api/values': () => ({ timeMs: site.timeMs, readings: site.panel.readings() }),
    'POST /api/channels/:kind/:module/:channel': async (call) => {
      const wanted = await actionOf(call);
      site.panel.hand.act(channelKey(call), wanted);
    },
    'POST /api/signals/:name': async (call) => {
      const wanted = await actionOf(call);
      site.panel.hand.act(call.params.name!, wanted);
    },
    'POST /api/force': async (call) => {
      const { table, value, ...place } = (await call.body()).parse(writeSchema, 'the write');
      site.panel.hand.write(nodeOf(site, call), { ...place, bits: table === 'coil' }, value);
    },
    'GET /api/overlays': () => site.panel.overlays(),
    'POST /api/release-all': () => site.panel.hand.releaseAll(),
    'GET /api/faults': faultForms,

    'GET /api/diagnostics': (call) => site.panel.diagnostics(nodeOf(site, call)),
    'POST /api/diagnostics/reset-stats': (call) => site.panel.hand.resetStatistics(nodeOf(site, call)),
    'POST /api/diagnostics/inject-fault': async (call) => {
      const fault = (await call.body()).parse(z.looseObject({ type: z.string() }), 'the fault');
      site.panel.hand.fault('signal' in fault ? fault : { node: nodeOf(site, call), ...fault });
    },
    'POST /api/diagnostics/clear-fault': async (call) => {
      const filter = (await call.body()).parse(z.looseObject({}), 'the fault to clear');
      site.panel.hand.clearFault('signal' in filter || !call.node ? filter : { node: call.node, ...filter });
    },
    'GET /api/trace': ({ query }) => {
      const given = Object.fromEntries(Object.entries(query).filter(([, text]) => text !== ''));
      const wanted = Entry.of(given, REQUEST).parse(traceSchema, 'the query');
      return site.panel.trace.query({ ...wanted, limit: wanted.limit && Math.min(wanted.limit, MOST_TRACE_ENTRIES) });
    },
    'GET /api/plc/variables': ({ query }) => site.panel.plcVariables.view(query.search),
  } satisfies Partial<Handlers>;
}
