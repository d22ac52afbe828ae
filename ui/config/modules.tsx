import { END_MODULES } from '../../src/io/end-modules.ts';
import type { ModuleEntry, ModulesView } from '../../src/web/api.ts';
import { call } from '../client.ts';
import { formatClock, parseNumber, plural } from '../format.ts';
import { Button } from '../parts/buttons.tsx';
import { Card, Empty, Facts, Loaded, Problem } from '../parts/card.tsx';
import { Field, Form, type Typed } from '../parts/form.tsx';
import { useEdited } from '../state/edited.ts';
import { useLayout, useLocked, useNode, useResource, useStore } from '../state/hooks.ts';
import { ModuleTable } from './module-table.tsx';

interface AddProps {
  node: string;
  modules: ModuleEntry[];
  onChange(modules: ModuleEntry[]): Promise<unknown>;
}

function AddModule({ node, modules, onChange }: AddProps) {
  const catalogue = useResource(() => call('GET /api/config/catalogue', { node }), [node]).data ?? [];
  const hasUnits = useNode()!.device.startsWith('adam');
  const add = async (typed: Typed) => {
    const entry = { article: typed('article'), ...(hasUnits && { unit_id: parseNumber(typed('unit')) }) };
    return onChange(modules.toSpliced(Number(typed('slot') || modules.length), 0, entry));
  };
  const articles = catalogue
    .map(({ article, description }) => [article, `${article}: ${description}`] as const)
    .sort(([a], [b]) => a.localeCompare(b, 'en', { numeric: true }));
  const places = modules.map(({ article }, slot) => [String(slot), `Before slot ${slot} (${article})`] as const);
  const ended = END_MODULES.includes(modules.at(-1)?.article ?? '');
  return (
    <Form class="action" disabled={useLocked()} onSubmit={add}>
      <Field label="Module" name="article" choices={articles} />
      <Field
        label="Place"
        name="slot"
        value={ended ? modules.length - 1 : ''}
        choices={[['', 'At the end'], ...places]}
      />
      {hasUnits && <Field label="Unit ID" name="unit" required />}
      <Button icon="plus">Insert</Button>
    </Form>
  );
}

function Log({ log }: Pick<ModulesView, 'log'>) {
  return (
    <Card title="Reconfiguration log" fill>
      {log.length === 0 && <Empty title="No change since the start" />}
      <ol class="log">
        {log.toReversed().map(({ timeMs, description, sizes }, index) => (
          <li key={index}>
            <span class="mono muted">{formatClock(timeMs)}</span>
            <span>
              {description}
              <small>
                Bits: AO {sizes.analogOut}, AI {sizes.analogIn}, DO {sizes.digitalOut}, DI {sizes.digitalIn}
              </small>
            </span>
          </li>
        ))}
      </ol>
    </Card>
  );
}

export function ModulesSection({ node }: { node: string }) {
  const store = useStore();
  const views = useLayout().nodes.find(({ name }) => name === node)?.modules ?? [];
  const isWago = useNode()!.device.startsWith('wago');
  const [rail, edit] = useEdited(useResource(() => call('GET /api/config/modules', { node }), [node]));
  const put = (modules: ModuleEntry[]) => {
    const origins = modules.map((module) => rail.data!.modules.indexOf(module)).map((slot) => (slot < 0 ? null : slot));
    return edit(() => call('PUT /api/config/modules', { node, body: { modules, origins } }));
  };
  const register = (address: string) => (isWago ? address : undefined);
  return (
    <Loaded of={rail}>
      {({ modules, sizes, errors, log }) => (
        <div class="columns">
          <Card
            title="Modules"
            fill
            tools={<span class="muted">{plural(modules.length, 'module')}. Drag a row to move it.</span>}
          >
            {errors.map((error) => (
              <Problem key={error}>{error}</Problem>
            ))}
            <ModuleTable modules={modules} views={views} onChange={(changed) => store.attempt(put(changed))} />
            <AddModule node={node} modules={modules} onChange={put} />
          </Card>
          <div class="stack narrow">
            <Card title="Process image">
              <Facts
                of={[
                  ['Analog outputs', plural(sizes.analogOut, 'bit'), register('0x1022')],
                  ['Analog inputs', plural(sizes.analogIn, 'bit'), register('0x1023')],
                  ['Digital outputs', plural(sizes.digitalOut, 'bit'), register('0x1024')],
                  ['Digital inputs', plural(sizes.digitalIn, 'bit'), register('0x1025')],
                ]}
              />
            </Card>
            <Log log={log} />
          </div>
        </div>
      )}
    </Loaded>
  );
}
