import type { ComponentChildren } from 'preact';
import type { HandAction } from '../../src/web/api.ts';
import { formatNumber, formatValue, parseNumber, withBit } from '../format.ts';
import { Button } from '../parts/buttons.tsx';
import { Dialog } from '../parts/dialog.tsx';
import { Field, Form, type Typed } from '../parts/form.tsx';
import { useCell } from '../state/cell.ts';
import { useLocked, useReading, useStore } from '../state/hooks.ts';
import type { Item, Place } from '../state/items.ts';
import { FORCED } from '../state/readings.ts';
import { inUnits } from './level.ts';
import { Marks } from './marks.tsx';

interface ActionProps {
  item: Item;
  verb: string;
  action(typed: Typed): HandAction;
  children: ComponentChildren;
}

function Action({ item, verb, action, children }: ActionProps) {
  const store = useStore();
  return (
    <Form class="action" disabled={useLocked()} onSubmit={(typed) => store.act(item.key, action(typed))}>
      {children}
      <Button>{verb}</Button>
    </Form>
  );
}

function describePlace({ module, channel: { address, analog } }: Place): string {
  const range = analog?.unbounded
    ? ''
    : analog?.range.map((counts) => formatNumber(inUnits(analog, counts))).join(' to ');
  const where =
    address && `unit ${address.unit} · ${address.table} ${withBit(address.wire, address.bit)} (${address.manual})`;
  return [module.article, where, range && `range ${range}`].filter(Boolean).join(' · ');
}

function Actions({ item }: { item: Item }) {
  const { trends } = useStore();
  const trended = useCell(trends.keys).includes(item.key);
  const reading = useReading(item.key);
  const valueField = (label: string) => (
    <Field label={item.unit ? `${label} (${item.unit})` : label} name="value" choices={choices} required />
  );
  const choices = item.digital ? ['ON', 'OFF'] : undefined;
  const value = (typed: Typed) => (item.digital ? typed('value') : parseNumber(typed('value')));
  return (
    <>
      <div class="inspector-head">
        <div class="row">
          <span class="lane-value">{formatValue(reading?.[0], item)}</span>
          <span class="grow" />
          <Button onClick={() => (trended ? trends.remove(item.key) : trends.add(item.key))}>
            {trended ? 'Remove from trends' : 'Add to trends'}
          </Button>
        </div>
        <Marks item={item} />
        {item.place && <p class="muted">{describePlace(item.place)}</p>}
      </div>
      {item.owner ? (
        <p class="card-foot">Driven by {item.owner}, so it cannot be set.</p>
      ) : (
        <>
          <Action item={item} verb="Set" action={(typed) => ({ action: 'set', value: value(typed) })}>
            {valueField('Set to')}
          </Action>
          {item.digital ? (
            <Action
              item={item}
              verb="Pulse"
              action={(typed) => ({ action: 'pulse', value: value(typed), duration: typed('duration') })}
            >
              {valueField('Pulse to')}
              <Field label="For" name="duration" value="500ms" required />
            </Action>
          ) : (
            <Action
              item={item}
              verb="Ramp"
              action={(typed) => ({ action: 'ramp', to: parseNumber(typed('value')), duration: typed('duration') })}
            >
              {valueField('Ramp to')}
              <Field label="Over" name="duration" value="10s" required />
            </Action>
          )}
        </>
      )}
      {item.place && (
        <Action item={item} verb="Force" action={(typed) => ({ action: 'force', value: value(typed) })}>
          {valueField('Force to')}
        </Action>
      )}
      {((reading?.[2] ?? 0) & FORCED) !== 0 && (
        <Action item={item} verb="Release" action={() => ({ action: 'release' })}>
          <p class="grow muted">The force holds until it is released.</p>
        </Action>
      )}
    </>
  );
}

/** Set, pulse, ramp and force, for whichever item was asked for. */
export function Inspector() {
  const { inspected } = useStore();
  const item = useCell(inspected);
  if (!item) return null;
  return (
    <Dialog title={item.title} onClose={() => inspected.set(undefined)}>
      <Actions item={item} />
    </Dialog>
  );
}
