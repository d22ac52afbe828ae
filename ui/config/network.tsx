import type { NetworkView, PortSettings } from '../../src/web/api.ts';
import { call } from '../client.ts';
import { Badge } from '../parts/badge.tsx';
import { Button } from '../parts/buttons.tsx';
import { Card, Facts, Loaded } from '../parts/card.tsx';
import { ConfirmedButton } from '../parts/dialog.tsx';
import { Field, Form, type Typed } from '../parts/form.tsx';
import { useEdited } from '../state/edited.ts';
import { useLocked, useResource, useStore } from '../state/hooks.ts';
import { DipSwitch } from './dip-switch.tsx';

const SOURCES = [
  ['static', 'Static (EEPROM)'],
  ['dhcp', 'DHCP'],
  ['bootp', 'BootP'],
] as const;

const ADDRESSES = [
  ['address', 'IP address', undefined],
  ['subnet', 'Subnet mask', undefined],
  ['gateway', 'Gateway', undefined],
  ['baseNetwork', 'Base network', 'The DIP switch adds its number to this'],
  ['dhcpAddress', 'DHCP address', 'What DHCP and BootP give'],
] as const;

const meaningOf = (dip: number): string => (dip === 0 ? 'stored port settings' : dip === 255 ? 'DHCP' : 'host number');

function AddressFacts({ network }: { network: NetworkView }) {
  const { dip, address, addressAfterRestart, restartRequired, dedicated } = network;
  return (
    <Facts
      of={[
        ['Switch value', `${dip} (${meaningOf(dip)})`],
        ['Address in effect', address],
        ['Address after a restart', restartRequired ? <b>{addressAfterRestart}</b> : addressAfterRestart],
        ['Address mode', dedicated ? 'dedicated: the node listens on it' : 'shared: shown, not bound'],
      ]}
    />
  );
}

export function NetworkSection({ node }: { node: string }) {
  const store = useStore();
  const locked = useLocked();
  const [resource, edit] = useEdited(useResource(() => call('GET /api/config/network', { node }), [node]));
  const put = (body: { dip?: number; port?: Partial<PortSettings> }) =>
    edit(() => call('PUT /api/config/network', { node, body }));
  const storePort = async (typed: Typed): Promise<void> => {
    const addresses = Object.fromEntries(ADDRESSES.map(([name]) => [name, typed(name).trim()]));
    await put({ port: { source: typed('source') as PortSettings['source'], ...addresses } });
    store.notices.show('done', 'Port settings stored');
  };
  const restart = (
    <ConfirmedButton
      label="Restart node"
      consequence="The node takes its new address, its outputs go to zero and its connections close."
      disabled={locked}
      action={() => call('POST /api/config/restart', { node })}
    />
  );
  return (
    <Loaded of={resource}>
      {(network) => (
        <div class="columns settings">
          <Card
            title="Address selection switch"
            tools={
              <>
                <span role="status">{network.restartRequired && <Badge tone="doubt">Restart required</Badge>}</span>
                {restart}
              </>
            }
          >
            <DipSwitch
              value={network.dip}
              locked={locked}
              onFlip={(weight) => store.attempt(put({ dip: network.dip ^ weight }))}
            />
            <AddressFacts network={network} />
          </Card>
          <Card title="Stored port settings">
            <Form disabled={locked} onSubmit={storePort}>
              <Field
                label="Source"
                name="source"
                choices={SOURCES}
                value={network.port.source}
                hint="Used when the switch is at 0"
              />
              {ADDRESSES.map(([name, label, hint]) => (
                <Field key={name} label={label} name={name} hint={hint} value={network.port[name]} required />
              ))}
              <div class="buttons">
                <Button kind="primary">Apply</Button>
              </div>
            </Form>
          </Card>
        </div>
      )}
    </Loaded>
  );
}
