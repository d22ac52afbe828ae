import type { OverlaysView } from '../../src/web/api.ts';
import { call } from '../client.ts';
import { formatValue, parseNumber, parseValue } from '../format.ts';
import { Badge } from '../parts/badge.tsx';
import { Button } from '../parts/buttons.tsx';
import { Card, Empty } from '../parts/card.tsx';
import { Field, Form, type Typed } from '../parts/form.tsx';
import { type Column, Grid } from '../parts/grid.tsx';
import { findItem, SignalField } from '../signals/picker.tsx';
import { useLayout, useLocked, useNode, useStore, useTopic } from '../state/hooks.ts';
import { FaultForm } from './fault-form.tsx';

const UNKNOWN = <Empty title="Not known while disconnected" />;

function ActiveForces() {
  const store = useStore();
  const layout = useLayout();
  const locked = useLocked();
  const forces = useTopic('overlays')?.forces;
  const columns: Column<OverlaysView['forces'][number]>[] = [
    { title: 'Signal', cell: ({ signal }) => findItem(layout, signal)?.title ?? signal },
    {
      title: 'Forced to',
      class: 'mono',
      cell: ({ signal, value }) => formatValue(value, findItem(layout, signal) ?? { digital: false, unit: null }),
    },
    {
      title: 'Release',
      width: 96,
      class: 'tool',
      cell: ({ signal }, tabIndex) => (
        <Button
          disabled={locked}
          tabIndex={tabIndex}
          onClick={() => store.attempt(store.act(signal, { action: 'release' }))}
        >
          Release
        </Button>
      ),
    },
  ];
  const releaseAll = (
    <Button disabled={locked || !forces?.length} onClick={() => store.attempt(call('POST /api/release-all'))}>
      Release all
    </Button>
  );
  const none = (
    <Empty title="Nothing is forced">A force overrides what the PLC sees or writes, until it is released.</Empty>
  );
  return (
    <Card title="Active forces" fill tools={releaseAll}>
      <Grid
        label="Forces"
        columns={columns}
        rows={forces ?? []}
        keyOf={({ signal }) => signal}
        empty={forces ? none : UNKNOWN}
      />
    </Card>
  );
}

function ActiveFaults() {
  const store = useStore();
  const locked = useLocked();
  const faults = useTopic('overlays')?.faults;
  const clear = (body = {}) => store.attempt(call('POST /api/diagnostics/clear-fault', { body }));
  const columns: Column<OverlaysView['faults'][number]>[] = [
    { title: 'Fault', width: 150, cell: ({ type }) => <Badge tone="doubt">{type.replaceAll('_', ' ')}</Badge> },
    { title: 'Details', cell: ({ text }) => text },
    {
      title: 'Clear',
      width: 80,
      class: 'tool',
      cell: ({ id }, tabIndex) => (
        <Button disabled={locked} tabIndex={tabIndex} onClick={() => clear({ id })}>
          Clear
        </Button>
      ),
    },
  ];
  const clearAll = (
    <Button disabled={locked || !faults?.length} onClick={() => clear()}>
      Clear all
    </Button>
  );
  const none = (
    <Empty title="No fault is injected">Break a sensor, the local bus or the wire, and watch the PLC cope.</Empty>
  );
  return (
    <Card title="Active faults" fill tools={clearAll}>
      <Grid
        label="Faults"
        columns={columns}
        rows={faults ?? []}
        keyOf={({ id }) => id}
        empty={faults ? none : UNKNOWN}
      />
    </Card>
  );
}

function ForceForm() {
  const store = useStore();
  const force = async (typed: Typed) =>
    store.act(typed('signal').trim(), { action: 'force', value: parseValue(typed('value')) });
  return (
    <Card title="Force a signal">
      <Form class="action" disabled={useLocked()} onSubmit={force}>
        <SignalField only={({ place }) => place !== undefined} />
        <Field label="Value, or ON or OFF" name="value" required />
        <Button kind="primary">Force</Button>
      </Form>
    </Card>
  );
}

function WriteForm() {
  const { notices } = useStore();
  const node = useNode()?.name;
  const write = async (typed: Typed): Promise<void> => {
    const table = typed('table') as 'coil' | 'holding';
    const [unit, address] = [parseNumber(typed('unit')), parseNumber(typed('address'))];
    await call('POST /api/force', { node, body: { table, unit, address, value: parseValue(typed('value')) } });
    notices.show('done', `Wrote ${typed('value')} to ${table} ${typed('address')}`);
  };
  return (
    <Card title="Write once, as a master would">
      <Form class="action" disabled={useLocked()} onSubmit={write}>
        <Field label="Unit ID" name="unit" value={1} required />
        <Field label="Table" name="table" choices={['holding', 'coil']} />
        <Field label="Wire address" name="address" required />
        <Field label="Raw value" name="value" required />
        <Button>Write</Button>
      </Form>
    </Card>
  );
}

export const ForcesPage = () => (
  <div class="columns">
    <div class="stack">
      <ForceForm />
      <WriteForm />
      <ActiveForces />
    </div>
    <div class="stack">
      <FaultForm />
      <ActiveFaults />
    </div>
  </div>
);
