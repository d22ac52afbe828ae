import { useState } from 'preact/hooks';
import { call, download } from '../client.ts';
import { capitalised, matches, plural } from '../format.ts';
import { Badge } from '../parts/badge.tsx';
import { Button } from '../parts/buttons.tsx';
import { Card, Empty, Loaded } from '../parts/card.tsx';
import { EventLog } from '../parts/event-log.tsx';
import { Form, Search } from '../parts/form.tsx';
import { useBench, useLocked, useResource, useStore, useTopic } from '../state/hooks.ts';
import { ScenarioRun } from './scenario-run.tsx';

function Chooser() {
  const files = useResource(() => call('GET /api/scenarios'), []);
  const run = useTopic('scenario');
  const running = run?.state === 'running';
  const locked = useLocked();
  const [search, setSearch] = useState('');
  const [chosen, setChosen] = useState<string>();
  const listed = files.data?.filter(({ file, name }) => matches(search, file, name)) ?? [];
  const file = (listed.find((each) => each.file === (chosen ?? run?.file)) ?? listed[0])?.file;
  return (
    <Card title="Scenarios" fill tools={<Search label="Search scenarios" value={search} onValue={setSearch} />}>
      <Loaded of={files}>
        {(all) => (
          <div class="choices" role="radiogroup" aria-label="Scenario">
            {listed.map((each) => (
              <label key={each.file}>
                <input
                  type="radio"
                  name="scenario"
                  checked={each.file === file}
                  onChange={() => setChosen(each.file)}
                />
                <span>
                  <b>{each.name}</b>
                  {each.description && <span class="muted">{each.description}</span>}
                  <span class="mono faint">{each.file}</span>
                </span>
              </label>
            ))}
            {all.length === 0 && <Empty title="The project has no scenario">Record one below, or write one.</Empty>}
            {all.length > 0 && listed.length === 0 && <Empty title="No scenario matches" />}
          </div>
        )}
      </Loaded>
      <Form
        class="action"
        disabled={locked || running || !file}
        onSubmit={() => call('POST /api/scenario/start', { body: { file: file! } })}
      >
        <Button kind="primary" icon="play">
          Start
        </Button>
      </Form>
    </Card>
  );
}

function Recorder() {
  const store = useStore();
  const locked = useLocked();
  const { state = 'none', actions = 0, checks = 0, notes = [] } = useTopic('recording') ?? {};
  const recording = state === 'recording';
  const running = useTopic('scenario')?.state === 'running';
  const toggle = () => store.attempt(call(recording ? 'POST /api/recording/stop' : 'POST /api/recording/start'));
  return (
    <Card title="Record" tools={recording && <Badge tone="busy">Recording</Badge>}>
      <div class="fields">
        <p class="whole muted">
          {state === 'none'
            ? 'What you do by hand, and how the PLC answers, becomes a scenario.'
            : `${plural(actions, 'action')} and ${plural(checks, 'check')} recorded. Save the file in the project's folder.`}
          {!recording && ' Starting restarts the plant and the built-in PLC, and drops forces and faults.'}
        </p>
        {notes.map((note) => (
          <p key={note} class="whole">
            {capitalised(note)}
          </p>
        ))}
        <div class="buttons">
          <Button icon={recording ? 'stop' : 'dot'} disabled={locked || running} onClick={toggle}>
            {recording ? 'Stop recording' : 'Start recording'}
          </Button>
          <Button
            icon="download"
            disabled={state === 'none'}
            onClick={() => store.attempt(download('GET /api/recording/scenario'))}
          >
            Download scenario
          </Button>
        </div>
      </div>
    </Card>
  );
}

export const ScenarioPage = () => (
  <div class="columns">
    {useBench().mode === 'serve' && (
      <div class="stack narrow">
        <Chooser />
        <Recorder />
      </div>
    )}
    <div class="stack major-first">
      <ScenarioRun />
      <EventLog />
    </div>
  </div>
);
