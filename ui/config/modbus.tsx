import { hex } from '../../src/io/hex.ts';
import type { CouplerSettings, Routes } from '../../src/web/api.ts';
import { call } from '../client.ts';
import { parseNumber } from '../format.ts';
import { Button } from '../parts/buttons.tsx';
import { Card, Loaded } from '../parts/card.tsx';
import { Field, Form, type Typed } from '../parts/form.tsx';
import { WatchdogBadge } from '../shell/node-badges.tsx';
import { useLocked, useResource, useStore, useTopic } from '../state/hooks.ts';

const TYPES = [
  ['standard', 'Standard'],
  ['alternative', 'Alternative'],
] as const;
const ON_TIMEOUT = [
  ['keep', 'Keep the socket open'],
  ['close', 'Close the socket'],
] as const;
// A master can write these registers at any time.
const REFRESH_MS = 1000;

/** Only what differs is written: a register may refuse even its own value, and writing a mask starts the watchdog. */
function changes<Settings extends object>(old: Settings, wanted: Partial<Settings>): Partial<Settings> {
  const differing = Object.entries(wanted).filter(
    ([key, value]) => String(value) !== String(old[key as keyof Settings]),
  );
  return Object.fromEntries(differing) as Partial<Settings>;
}

const typedWatchdog = (typed: Typed): CouplerSettings['watchdog'] => ({
  type: typed('type') as CouplerSettings['watchdog']['type'],
  timeMs: parseNumber(typed('time')),
  masks: [parseNumber(typed('low')), parseNumber(typed('high'))],
  closeOnTimeout: typed('socket') === 'close',
});

const typedConnection = (typed: Typed): Partial<CouplerSettings> => ({
  idleTimeoutMs: parseNumber(typed('idle')),
  responseDelayMs: parseNumber(typed('delay')),
  mac: typed('mac').trim(),
});

function Forms({ node, settings }: { node: string; settings: CouplerSettings }) {
  const { notices } = useStore();
  const locked = useLocked();
  const state = useTopic('diagnostics')?.[node]?.watchdog;
  const { watchdog } = settings;
  const put = async (body: Routes['PUT /api/config/coupler']['body']): Promise<void> => {
    await call('PUT /api/config/coupler', { node, body });
    notices.show('done', 'Modbus settings applied');
  };
  const apply = (
    <div class="buttons">
      <Button kind="primary">Apply</Button>
    </div>
  );
  return (
    <div class="columns settings">
      <Card title="Modbus watchdog" tools={state && <WatchdogBadge {...state} />}>
        <Form disabled={locked} onSubmit={async (typed) => put({ watchdog: changes(watchdog, typedWatchdog(typed)) })}>
          <Field label="Type" name="type" choices={TYPES} value={watchdog.type} hint="0x100A" />
          <Field label="Timeout (ms)" name="time" value={watchdog.timeMs} hint="0x1000, in steps of 100 ms" />
          <Field label="Trigger mask, FC1 to 16" name="low" value={hex(watchdog.masks[0])} hint="0x1001" />
          <Field label="Trigger mask, FC17 to 32" name="high" value={hex(watchdog.masks[1])} hint="0x1002" />
          <Field
            label="On expiry"
            name="socket"
            choices={ON_TIMEOUT}
            value={watchdog.closeOnTimeout ? 'close' : 'keep'}
            hint="0x1009"
          />
          {apply}
        </Form>
      </Card>
      <Card title="Connections">
        <Form disabled={locked} onSubmit={async (typed) => put(changes(settings, typedConnection(typed)))}>
          <Field
            label="Idle time limit (ms)"
            name="idle"
            value={settings.idleTimeoutMs}
            hint="0x1030; 0 turns it off"
          />
          <Field label="Response delay (ms)" name="delay" value={settings.responseDelayMs} hint="0x1037" />
          <Field label="MAC ID" name="mac" value={settings.mac} hint="0x1031" />
          {apply}
        </Form>
      </Card>
    </div>
  );
}

export function ModbusSection({ node }: { node: string }) {
  const settings = useResource(() => call('GET /api/config/coupler', { node }), [node], REFRESH_MS);
  return <Loaded of={settings}>{(data) => <Forms node={node} settings={data} />}</Loaded>;
}
