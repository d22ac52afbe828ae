import { hex } from '../../src/io/hex.ts';
import type { DiagnosticsView, NodeSummary } from '../../src/web/api.ts';
import { call } from '../client.ts';
import { capitalised, formatCount } from '../format.ts';
import { Badge } from '../parts/badge.tsx';
import { Button } from '../parts/buttons.tsx';
import { Card, Empty, Facts } from '../parts/card.tsx';
import { EventLog } from '../parts/event-log.tsx';
import { type Column, Grid } from '../parts/grid.tsx';
import { MasterBadge, WatchdogBadge } from '../shell/node-badges.tsx';
import { useBench, useLocked, useNode, useStore, useTopic } from '../state/hooks.ts';

const inWords = (name: string): string =>
  name === 'ModTcpMessageCounter'
    ? 'Messages'
    : capitalised(name.replace(/(?<=[a-z])[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`).replaceAll('_', ' '));

const Counts = ({ of }: { of: Record<string, number> }) => (
  <Facts of={Object.entries(of).map(([name, count]) => [inWords(name), formatCount(count)])} />
);

function NodeCards({ node, state }: { node: NodeSummary; state: DiagnosticsView }) {
  const store = useStore();
  const locked = useLocked();
  const { watchdog, statistics, diagnosis, led, counters } = state;
  // Other makers keep the same facts elsewhere.
  const register = (address: number) => (node.device.startsWith('wago') ? hex(address) : undefined);
  const reset = () => store.attempt(call('POST /api/diagnostics/reset-stats', { node: node.name }));
  return (
    <div class="stack narrow">
      <Card title="Communication">
        <Facts
          of={[
            ['Master', <MasterBadge key="master" state={state} />],
            ['Watchdog', watchdog ? <WatchdogBadge {...watchdog} /> : 'none', register(0x1006)],
            ['Connections', state.connections, register(0x102a)],
            ['Requests', formatCount(state.requests)],
            ['Exceptions', formatCount(state.exceptions)],
          ]}
        />
      </Card>
      {Object.entries(counters).map(([protocol, counts]) => (
        <Card key={protocol} title={protocol.toUpperCase()}>
          <Counts of={counts} />
        </Card>
      ))}
      {statistics && (
        <Card
          title="Statistics"
          tools={
            <>
              <span class="mono faint">{register(0x1029)}</span>
              <Button disabled={locked} onClick={reset}>
                Reset
              </Button>
            </>
          }
        >
          <Counts of={statistics} />
        </Card>
      )}
      {led && diagnosis && (
        <Card title="Local bus" tools={<a href="#/forces">Inject or clear a fault</a>}>
          <Facts
            of={[
              ['LED error code', led.code ? <Badge tone="bad">{led.code}</Badge> : 0, register(0x1020)],
              ['LED error argument', led.argument, register(0x1021)],
              [
                'Module diagnosis',
                diagnosis.module || diagnosis.channel || diagnosis.value ? (
                  <Badge tone="bad">
                    module {diagnosis.module}, channel {diagnosis.channel}: {hex(diagnosis.value)}
                  </Badge>
                ) : (
                  'none'
                ),
                register(0x1050),
              ],
            ]}
          />
        </Card>
      )}
    </div>
  );
}

function AllNodes({ states }: { states: Record<string, DiagnosticsView> }) {
  const rows = useBench().nodes.flatMap((node) => (states[node.name] ? { ...node, state: states[node.name]! } : []));
  const columns: Column<(typeof rows)[number]>[] = [
    { title: 'Node', width: 130, cell: ({ name }) => name },
    { title: 'Device', width: 130, class: 'muted', cell: ({ device }) => device },
    { title: 'Listens on', cell: ({ listening }) => listening },
    { title: 'Master', width: 124, cell: ({ state }) => <MasterBadge state={state} /> },
    { title: 'Watchdog', width: 104, cell: ({ state }) => state.watchdog && <WatchdogBadge {...state.watchdog} /> },
    { title: 'Requests', width: 96, class: 'mono right', cell: ({ state }) => formatCount(state.requests) },
    { title: 'Exceptions', width: 90, class: 'mono right', cell: ({ state }) => formatCount(state.exceptions) },
  ];
  return (
    <Card title="All nodes" fill>
      <Grid label="Nodes" columns={columns} rows={rows} keyOf={({ name }) => name} empty={null} />
    </Card>
  );
}

export function DiagnosticsPage() {
  const { nodes } = useBench();
  const node = useNode();
  const states = useTopic('diagnostics');
  const state = node && states?.[node.name];
  return (
    <div class="columns">
      {state ? (
        <NodeCards node={node} state={state} />
      ) : (
        <div class="stack narrow">
          <Card title="Communication">
            <Empty title={node ? 'Not known while disconnected' : 'This bench has no node'} />
          </Card>
        </div>
      )}
      <div class="stack">
        {nodes.length > 1 && states && <AllNodes states={states} />}
        <EventLog />
      </div>
    </div>
  );
}
