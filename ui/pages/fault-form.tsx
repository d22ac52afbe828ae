import { useState } from 'preact/hooks';
import type { FaultKind, FaultRequest } from '../../src/web/api.ts';
import { call } from '../client.ts';
import { capitalised, parseValue } from '../format.ts';
import { Button } from '../parts/buttons.tsx';
import { Card, Loaded } from '../parts/card.tsx';
import { Field, Form, type Typed } from '../parts/form.tsx';
import { SignalField } from '../signals/picker.tsx';
import { useLocked, useNode, useResource } from '../state/hooks.ts';

const spaced = (name: string): string => name.replaceAll('_', ' ');

function requestFor({ type, target, fields }: FaultKind, node: string | undefined, typed: Typed): FaultRequest {
  const request: FaultRequest = target === 'node' ? { type, node } : { type, signal: typed('signal').trim() };
  for (const { name, kind } of fields) {
    const text = typed(name).trim();
    if (text !== '') request[name] = kind === 'number' || kind === 'value' ? parseValue(text) : text;
  }
  return request;
}

function Fields({ kinds }: { kinds: FaultKind[] }) {
  const node = useNode()?.name;
  const [type, setType] = useState('');
  const kind = kinds.find((each) => each.type === type) ?? kinds[0]!;
  const inject = async (typed: Typed) =>
    call('POST /api/diagnostics/inject-fault', { node, body: requestFor(kind, node, typed) });
  const choices = kinds.map(({ type, group }) => [type, `${capitalised(group)}: ${spaced(type)}`] as const);
  return (
    <Form disabled={useLocked()} onSubmit={inject}>
      <Field label="Fault" name="type" choices={choices} onValue={setType} />
      {kind.target === 'signal' && <SignalField only={({ input }) => input} />}
      <p class={kind.target === 'signal' ? 'whole muted' : 'beside muted'}>{capitalised(kind.description)}</p>
      {kind.fields.map(({ name, kind: what, description, required, choices }) => (
        <Field
          key={`${kind.type}.${name}`}
          label={capitalised(spaced(name)) + (required ? '' : ' (optional)')}
          name={name}
          hint={description}
          placeholder={what === 'duration' ? 'such as 500ms or 2s' : undefined}
          required={required}
          choices={choices && (required ? choices : [['', 'not given'], ...choices])}
        />
      ))}
      <div class="buttons">
        <Button kind="primary">{kind.target === 'node' ? `Inject on ${node}` : 'Inject'}</Button>
      </div>
    </Form>
  );
}

/** The server describes its faults, so a new one needs no change here. */
export function FaultForm() {
  const kinds = useResource(() => call('GET /api/faults'), []);
  return (
    <Card title="Inject a fault">
      <Loaded of={kinds}>{(data) => <Fields kinds={data} />}</Loaded>
    </Card>
  );
}
